"""The little English that it takes to put a game's own names and phrases into a sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ADVERBS = ("no", "longer", "now", "still", "also", "never")  # which may stand before a verb
_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}
_VERB_ENDING = re.compile(r"(?<=\w\w)ies$|(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=x))es$|(?<=[^\Ws])s$")
# The ending of a plural: of `injuries`, `stitches` or `points`, but not of `stress` or `status`.
_PLURAL = re.compile(r"ies\b|(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=x))es\b|(?<=[a-z][^\Wsui])s\b")
_ADJECTIVE = re.compile(
    r"(?:not|in|on|out|at|under|unable|awaiting) .*|\w+ly \w+ed|\w\w+[^\We]ed|(?!bless|lightn)\w{3,}ing|dying"
    r"|\w{3,}(?:ous|ible|able|less|ful)|prone|lost|blind|deaf|mute|asleep|afraid|slow|weak|sick|drunk|frozen|shaken"
)
_COUNTED_NOUN = re.compile(r"(?:.* )?(?:wound|injury|fracture|bruise|burn|scar|fever|concussion|infection|disease)")
_OTHER_NOUN = re.compile(r"(?:.* )?(?:\w+(?:tion|sion|ness|ment|itis|wounds|injuries)|shock|trauma|pain|fatigue)")
_NOT_A_NAME = re.compile(r"(?:The|An?|It|Its|In|On|At|By|That|This|There|Their|One|No|Nothing|Every|Each|For) ")


def small(number: int) -> str:
    """Say a number as a word, if it is from 0 to 10."""
    return _SMALL_NUMBERS[number] if 0 <= number <= 10 else str(number)


def with_article(noun: str) -> str:
    """Put `a` or `an` before a noun, or before a number as it is spoken: `an axe`, `a 4`, `an 18`."""
    return f"{'an' if re.match(r'(?i)[aeiou8]|1[18]$', noun) else 'a'} {noun}"


def singular(noun: str) -> str:
    """Take the ending off the first plural in a phrase: `levels of exhaustion` becomes `level of exhaustion`."""
    return _PLURAL.sub(lambda it: "y" * (it[0] == "ies"), noun, count=1)


def is_an_adjective(name: str) -> bool:
    return _ADJECTIVE.fullmatch(name) is not None


@lru_cache(512)
def having(name: str, *, ended: bool = False, verb: str = "has") -> str:
    """Say that someone has a condition, as in `is stunned` or `has a major wound`, or that it has ended.

    `verb` is for a name that looks like neither an adjective nor a noun.
    """
    if name.startswith("needs "):
        return f"{'has had' if ended else 'needs'} {with_article(name.removeprefix('needs '))}"
    if ended and name.startswith("not "):
        return f"is {name.removeprefix('not ')} again"
    if name == "shock":
        verb, name = "is", "in shock"
    elif is_an_adjective(name):
        verb = "is"
    elif _COUNTED_NOUN.fullmatch(name):
        verb, name = "has", name if name.startswith(("a ", "an ", "the ")) else with_article(name)
    elif _OTHER_NOUN.fullmatch(name):
        verb = "has"
    return f"{verb} {name}" if not ended else f"is no longer {name}" if verb == "is" else f"no longer has {name}"


@lru_cache(512)
def plural(predicate: str) -> str:
    """Return what is said of one person as it is said of several: `takes half` becomes `take half`."""
    words = predicate.replace(" as an NPC", " as NPCs").split(" ")
    at = next((n for n, word in enumerate(words) if word not in _ADVERBS), 0)
    verb = words[at].rstrip(",:")
    changed = _PLURAL_VERBS.get(verb) or _VERB_ENDING.sub(lambda it: "y" * (it[0] == "ies"), verb)
    return " ".join([*words[:at], changed + words[at][len(verb) :], *words[at + 1 :]])


def all_of(phrases: Sequence[str]) -> str:
    """Join phrases as `a, b and c`, with a comma before the `and` if they have commas or an `and` of their own."""
    if len(phrases) < 2:
        return "".join(phrases)
    first = ", ".join(phrases[:-1])
    is_busy = " and " in first or " and " in phrases[-1] or "," in phrases[-2]
    return f"{first}{',' * is_busy} and {phrases[-1]}"


def inside_a_sentence(sentence: str) -> str:
    """Take the capital off a sentence, unless its first word may be a name."""
    return sentence[0].lower() + sentence[1:] if _NOT_A_NAME.match(sentence) else sentence
