"""How typed names are cleaned and matched."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from ledger.errors import Invalid, NotFound

# Controls, line separators, direction overrides and lone surrogates: each lets text do more than be read.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SEPARATORS = re.compile(r"[\s_-]+")
_WORD = re.compile(r"[^\W_]+")
# Letters whose mark Unicode does not set apart from them.
_BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"})
_MOST_LISTED = 12
# The names that stand for several characters, with whom each means.
GROUPS = {
    "party": "the living who are not NPCs",
    "npcs": "the living NPCs who are not hidden",
    "hidden": "the living NPCs who are hidden",
}
FILLER = frozenset({"a", "an", "the", "of", "s", "and", "from"})  # words that name nobody


def printable(text: str, what: str) -> str:
    if found := UNPRINTABLE.search(text):
        raise Invalid(f"{what} holds the control character U+{ord(found[0]):04X}: use plain text")
    return text


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(name: str) -> str:
    """The form in which two spellings of one character's name are equal."""
    return one_line(name).casefold().replace("\u2019", "'")  # as a spreadsheet curls an apostrophe


@lru_cache(256)  # a blow asks for the same few, several times each
def slug(name: str) -> str:
    """The form in which `Left Arm`, `left_arm` and `left-arm` are equal."""
    return _SEPARATORS.sub("-", fold(name)).strip("-")


def plain(name: str) -> str:
    """`left-arm` as `left arm`."""
    return name.replace("-", " ")


def match_slug(typed: str, choices: Collection[str], what: str) -> str:
    """The choice that was typed in full, or the only one that begins so."""
    if typed in choices:
        return typed
    wanted = slug(typed)
    if wanted in choices:
        return wanted
    found = [choice for choice in choices if wanted and choice.startswith(wanted)]
    if len(found) == 1:
        return found[0]
    raise ambiguous(typed, found) if found else unknown(typed, choices, what)


def match_location(typed: str, body: Collection[str], owner: str) -> str:
    """As `match_slug`; failing that, by its initials, such as `la`, or by any one of its words."""
    wanted = slug(typed)
    if typed not in body and not any(name.startswith(wanted) for name in body):
        by_initials = [name for name in body if "-" in name and wanted == "".join(word[0] for word in name.split("-"))]
        if found := by_initials or loose_matches(typed, body):
            if len(found) > 1:
                raise ambiguous(typed, found)
            return found[0]
    return match_slug(typed, body, f"a location of {owner}")


@lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", fold(name).translate(_BARE_LETTERS))
    return tuple(_WORD.findall("".join(letter for letter in decomposed if not unicodedata.combining(letter))))


def loose_matches(typed: str, choices: Iterable[str]) -> list[str]:
    """Those that hold what was typed as whole words or, if none does, as the start of a word. Accents do not count."""
    if not (wanted := " ".join(words_of(typed))):
        return []
    spaced = {choice: f" {' '.join(words_of(choice))} " for choice in choices}
    same = [choice for choice, words in spaced.items() if words == f" {wanted} "]
    whole = [choice for choice, words in spaced.items() if f" {wanted} " in words]
    return same or whole or [choice for choice, words in spaced.items() if f" {wanted}" in words]


def ambiguous(typed: str, found: Sequence[str]) -> NotFound:
    return NotFound(f"{typed!r} could be {listing(found, 'or')}: type more of it")


def unknown(typed: str, choices: Collection[str], what: str) -> NotFound:
    return NotFound(f"{typed[:80]!r} is not {what}{hint(typed[:80], choices)}")


def nearest(typed: str, choices: Iterable[str]) -> list[str]:
    from difflib import get_close_matches  # only a miss pays for the import

    by_fold = {fold(choice): choice for choice in choices}
    return [by_fold[name] for name in get_close_matches(fold(typed), by_fold, n=3, cutoff=0.6)]


def hint(typed: str, choices: Collection[str]) -> str:
    """The end of a refusal: the nearest choices, or else what there is."""
    if near := nearest(typed, choices):
        return f": did you mean {listing(near, 'or')}?"
    return f": choose from {listing(list(choices), 'or')}" if choices else ""


def listing(items: Sequence[str], word: str = "and") -> str:
    """`a, b and c`, cut short where it would not be read."""
    if len(items) > _MOST_LISTED:
        items = [*items[: _MOST_LISTED - 1], f"{len(items) - _MOST_LISTED + 1} more"]
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)
