"""Rejoining of multi-word arguments that were typed without quotes."""

import re
from collections.abc import Collection
from itertools import pairwise

from ledger.model.bodies import KNOWN_LOCATIONS
from ledger.model.gametime import is_unit

_OPEN_MOMENT = re.compile(r"(--time|--until|start)[ =](day( [0-9]+)?|[0-9]+-[0-9]+-[0-9]+)", re.IGNORECASE)
_AMOUNT = re.compile(r"[0-9]+|[0-9]*[dD][0-9]+([+-][0-9]+)?")
_TIME = re.compile(r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?")


def with_whole_moments(words: list[str]) -> list[str]:
    """Join the words of each unquoted moment, as in `--time Day 2 14:00` and `start=2000-07-18 06:30`."""
    joined: list[str] = []
    for word in words:
        found = joined and (_OPEN_MOMENT.fullmatch(joined[-1]) or _OPEN_MOMENT.fullmatch(" ".join(joined[-2:])))
        if found and (word.isdecimal() if found[2].lower() == "day" else _TIME.fullmatch(word)):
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
