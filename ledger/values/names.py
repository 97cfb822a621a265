"""How typed names are cleaned and matched."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from ledger.errors import Invalid, NotFound

# Controls, line separators, direction overrides and lone surrogates: each lets text do more than be read.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SEPARATORS = re.compile(r"[\s_-]+")
_MOST_LISTED = 12


def printable(text: str, what: str) -> str:
    if found := UNPRINTABLE.search(text):
        raise Invalid(f"{what} holds the control character U+{ord(found[0]):04X}: use plain text")
    return text


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(name: str) -> str:
    """The form in which two spellings of one character's name are equal."""
    return one_line(name).casefold().replace("\u2019", "'")  # as a spreadsheet curls an apostrophe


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


def ambiguous(typed: str, found: Sequence[str]) -> NotFound:
    return NotFound(f"{typed!r} could be {listing(found, 'or')}: type more of it")


def unknown(typed: str, choices: Collection[str], what: str) -> NotFound:
    return NotFound(f"{typed!r} is not {what}{hint(typed, choices)}")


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
