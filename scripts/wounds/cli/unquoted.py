"""Rejoining of multi-word arguments that were typed without quotes."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise

from ledger.model import names
from ledger.model.bodies import KNOWN_LOCATIONS
from ledger.model.gametime import is_unit

_OPEN_MOMENT = re.compile(r"(--time|--until|start)[ =](day( [0-9]+)?|[0-9]+-[0-9]+-[0-9]+)", re.IGNORECASE)
_AMOUNT = re.compile(r"[0-9]+|[0-9]*[dD][0-9]+([+-][0-9]+)?")
_OWN_DATE = re.compile(r"((?:--time|--until|start)=)?[0-9]{1,3}[a-z]{0,2} [^\d=]+ [0-9]+( [0-9:]{4,8})?")
_MOST_JOINED = 8
_TIME = re.compile(r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?")


def with_whole_moments(words: list[str]) -> list[str]:
    """Join the words of each unquoted moment, as in `--time Day 2 14:00` and `start=2000-07-18 06:30`."""
    joined: list[str] = []
    for word in _joined_where(words, _is_an_own_date):
        found = joined and (_OPEN_MOMENT.fullmatch(joined[-1]) or _OPEN_MOMENT.fullmatch(" ".join(joined[-2:])))
        if found and (word.isdecimal() if found[2].lower() == "day" else _TIME.fullmatch(word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _is_an_own_date(text: str, before: str) -> bool:
    """Check for a moment in a world's own calendar, as in `--until 12 Harvestmoon 1241`."""
    return bool((found := _OWN_DATE.fullmatch(text)) and (found[1] or before in ("--time", "--until")))


def with_whole_names(words: list[str], known: Callable[[], Collection[str]]) -> list[str]:
    """Join the words of each unquoted name, as in `hit Sir Aldric la 1`. `known` gives such names, folded."""
    if len(words) < 3 or not (spaced := known()):
        return words

    def is_names(text: str, before: str) -> bool:
        return bool(before) and all(" " not in it or names.fold(it) in spaced for it in text.split(","))

    return _joined_where(words, is_names)


def _joined_where(words: list[str], fits: Callable[[str, str], bool]) -> list[str]:
    """Join each longest run of words whose text `fits`, which is also given the word before the run."""
    joined: list[str] = []
    at = 0
    while at < len(words):
        ends = range(min(len(words), at + _MOST_JOINED), at + 1, -1)
        end = next((end for end in ends if fits(" ".join(words[at:end]), joined[-1] if joined else "")), at + 1)
        joined.append(" ".join(words[at:end]))
        at = end
    return joined


def as_text(words: list[str]) -> list[str]:
    """Join a word such as `-3` to the one before it, so that it is not taken for an option."""
    joined = words[:1]
    for word in words[1:]:
        if re.match(r"-[0-9]", word) and not joined[-1].startswith("--"):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def rejoined(words: list[str], roles: Collection[str | None]) -> list[str]:
    """Join the words of each unquoted duration or location, such as `2 days`, `1d6 hours` and `left arm`."""
    joined = words[:1]
    for previous, word in pairwise(words):
        place = "location" in roles and joined[1:] and f"{previous}-{word}".lower() in KNOWN_LOCATIONS
        if place or ("duration" in roles and _AMOUNT.fullmatch(previous) and is_unit(word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
