"""Normalisation and matching of typed names."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from ledger.errors import Invalid, NotFound
from ledger.model.bodies import WHOLE_BODY

# Control characters, line separators, direction overrides and lone surrogates, which are unsafe to display.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SEPARATORS = re.compile(r"[\s_-]+")
_WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not decompose into a base letter and an accent.
_BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"})
_MOST_LISTED = 12
# The names that stand for several characters, with whom each means.
GROUPS = {
    "party": "the living heroes and their allies",
    "npcs": "the living NPCs who are neither hidden nor allies",
    "hidden": "the living NPCs who are hidden",
}
PARTY, NPCS = "party", "npcs"  # also the sides of the heroes, and of the NPCs who have no other
REFEREE = "referee"  # the author of an entry that no player wrote
FILLER = frozenset({"a", "an", "the", "of", "s", "and", "from"})  # words that name nobody


def printable(text: str, what: str) -> str:
    if found := UNPRINTABLE.search(text):
        raise Invalid(f"{what} holds the control character U+{ord(found[0]):04X}: use plain text")
    return text


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(1024)  # each death, retirement and look-up asks
def fold(name: str) -> str:
    """Normalise a character's name for comparison, ignoring letter case, extra spaces and curly apostrophes."""
    return one_line(name).casefold().replace("\u2019", "'")  # spreadsheets turn apostrophes into curly ones


@lru_cache(256)  # each hit looks up the same few names several times
def slug(name: str) -> str:
    """Normalise a name so that `Left Arm`, `left_arm` and `left-arm` all become `left-arm`."""
    return _SEPARATORS.sub("-", fold(name)).strip("-")


def plain(name: str) -> str:
    """Turn a slug into words: `left-arm` becomes `left arm`."""
    return name.replace("-", " ")


def part(who: str, location: str | None) -> str:
    """Name a location as in `Ann's chest`. The location `body`, like none, is the character."""
    return f"{who}'s {plain(location)}" if location and location != WHOLE_BODY else who


def match_slug(typed: str, choices: Collection[str], what: str) -> str:
    """Return the choice that was typed in full, or the only one that starts with the text. Raises `NotFound`."""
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
    """Match a location as `match_slug` does or, failing that, by its initials (such as `la`) or one of its words."""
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
    """Split a name into words, without letter case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", fold(name).translate(_BARE_LETTERS))
    return tuple(_WORD.findall("".join(letter for letter in decomposed if not unicodedata.combining(letter))))


def loose_matches(typed: str, choices: Iterable[str]) -> list[str]:
    """Return the best matches, ignoring accents: equal choices, else by whole words, else by the start of a word."""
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
    from difflib import get_close_matches  # imported late, since only a failed match needs it

    by_fold = {fold(choice): choice for choice in choices}
    return [by_fold[name] for name in get_close_matches(fold(typed), by_fold, n=3, cutoff=0.6)]


def hint(typed: str, choices: Collection[str]) -> str:
    """Return the end of an error message, which suggests the nearest choices or else lists the choices."""
    if near := nearest(typed, choices):
        return f": did you mean {listing(near, 'or')}?"
    return f": choose from {listing(list(choices), 'or')}" if choices else ""


def listing(items: Sequence[str], word: str = "and") -> str:
    """Join items as `a, b and c`. A long list is cut short, and ends with how many more there are."""
    if len(items) > _MOST_LISTED:
        items = [*items[: _MOST_LISTED - 1], f"{len(items) - _MOST_LISTED + 1} more"]
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def label(field: str) -> str:
    """Return a field's name as a sheet prints it: `ST`, or `Medic Skill`."""
    return field.upper() if len(field) < 4 else field.replace("_", " ").replace("-", " ").title()
