"""Game time: whole seconds from 0, and how people write it."""

import re
from functools import lru_cache
from typing import TypeAlias

from ledger.errors import Invalid
from ledger.model import limits
from ledger.model.dice import Dice
from ledger.model.notation import parse_dice

Seconds: TypeAlias = int

TURN = 5  # unless the house rules say otherwise
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST_SPAN = limits.SPAN_DAYS * DAY

_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        7 * DAY: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_TWO_DIGITS = [f"{number:02}" for number in range(60)]  # a format takes longer, and an export has a time on each line
_TURNS = ("t", "turn", "turns", "round", "rounds")
_AMOUNT = re.compile(r"([0-9]{1,12})\s*([a-z]+)[\s,]*")
_TYPED_DICE = re.compile(r"(?<![\w(])([0-9]{0,9}d[0-9]{1,9}(?:\s?[+-]\s?[0-9]{1,9})?)\s+([a-z]+)", re.IGNORECASE)
_ROLLED = re.compile(r"\(([^()]{1,40})\)\s*([a-z]+)")
_MOMENT = re.compile(r"day\s*([0-9]{1,9})(?:[\s,]+([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?)?")


@lru_cache(1024)  # every span that is replayed asks several times
def parse_duration(text: str, *, least: Seconds = 1, turn: Seconds = TURN) -> Seconds:
    """Parse a duration such as `90s`, `1h30m`, `2 days` or `3 turns` into seconds."""
    spelled = text.strip().lower()
    if _ROLLED.search(spelled):
        raise Invalid(f"this length of time cannot be rolled: give a number in the place of the dice in {text!r}")
    parts = _AMOUNT.findall(spelled)
    if not parts or _AMOUNT.sub("", spelled) or not all(is_unit(unit) for _, unit in parts):
        raise Invalid(f"{text!r} is not a duration: give whole numbers with units, as in 90s, 1h30m, 7d or 3 turns")
    seconds = sum(int(amount) * _UNITS.get(unit, turn) for amount, unit in parts)
    if not least <= seconds <= LONGEST_SPAN:
        raise Invalid(f"a duration runs from 1s to {limits.SPAN_DAYS}d, not {text!r}")
    return seconds


def with_dice_marked(typed: str) -> str:
    """Rewrite `1d6 hours` as `(1d6) hours`, the form that the log stores.

    In the log, the form without brackets means a day and six hours, and older entries rely on that.
    """
    return _TYPED_DICE.sub(lambda found: f"({found[1]}) {found[2]}" if is_unit(found[2]) else found[0], typed)


def parse_rolled(text: str, turn: Seconds = TURN) -> tuple[Dice, Seconds] | None:
    """Parse `(1d6) hours` into the dice and their unit in seconds. Return None for a duration without dice."""
    found = _ROLLED.fullmatch(text.strip().lower())
    if not found or not is_unit(found[2]):
        return None
    dice, unit = parse_dice(found[1], "the number"), _UNITS.get(found[2], turn)
    if dice.high * unit > LONGEST_SPAN:
        raise Invalid(f"a duration runs from 1s to {limits.SPAN_DAYS}d, and {text!r} could be longer")
    return dice, unit


def is_unit(word: str) -> bool:
    return word.lower() in _UNITS or word.lower() in _TURNS


@lru_cache(1024)
def format_duration(seconds: Seconds, gap: str = " ") -> str:
    """Write a length of time so that `parse_duration` reads it back: `1h 30m`."""
    parts = []
    for unit, length in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        amount, seconds = divmod(seconds, length)
        if amount:
            parts.append(f"{amount}{unit}")
    return gap.join(parts) or "0s"


def duration_in_words(seconds: Seconds) -> str:
    """Format a duration in words, such as `an hour`, `24 hours` or `90 minutes`."""
    for one, many, length in (("", "days", DAY), ("an hour", "hours", HOUR), ("a minute", "minutes", MINUTE)):
        amount, left = divmod(seconds, length)
        if not left and (amount > 1 or one):
            return one if amount == 1 else f"{amount} {many}"
    return "a second" if seconds == 1 else f"{seconds} seconds"


def parse_moment(text: str) -> Seconds:
    """Parse `Day 2 14:00` or `Day 2 14:00:30` into seconds on the game clock."""
    found = _MOMENT.fullmatch(text.strip().lower())
    if not found or int(found[1]) < 1:
        raise Invalid(f'{text!r} is not a moment: write it as "Day 2 14:00" or "Day 2 14:00:30", counting from Day 1')
    day, hour, minute, second = (int(part or 0) for part in found.groups())
    return (day - 1) * DAY + hour * HOUR + minute * MINUTE + second


def format_moment(at: Seconds) -> str:
    """Format a time as `Day 2 14:00:00`. For text shown to users, use `Calendar.format` instead."""
    return f"Day {at // DAY + 1} {format_time_of_day(at % DAY)}"


def format_time_of_day(seconds: Seconds) -> str:
    return f"{_TWO_DIGITS[seconds // HOUR]}:{_TWO_DIGITS[seconds % HOUR // MINUTE]}:{_TWO_DIGITS[seconds % MINUTE]}"
