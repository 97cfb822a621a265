"""A world's own months, for the house rule `calendar`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ledger.errors import Invalid
from ledger.model import names

_MONTH = re.compile(r"([^\W\d_][^\d:=]*?)\s*[:= ]\s*([0-9]{1,3})")
_DAY, _YEAR = r"(?P<day>[0-9]{1,3})(?:st|nd|rd|th)?", r",? (?P<year>[0-9]{1,7})"
_DATES = (
    re.compile(rf"{_DAY} (?:of )?(?P<month>\D+?){_YEAR}"),
    re.compile(rf"(?P<month>\D+?) {_DAY}{_YEAR}"),
    re.compile(r"(?P<year>[0-9]{1,7})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,3})"),
)


class Month(NamedTuple):
    name: str
    days: int


@lru_cache(16)
def read_months(text: str) -> tuple[Month, ...]:
    """Parse a list such as `Frostmoon:30, Harvestmoon:31`."""
    months: dict[str, Month] = {}
    for part in map(names.one_line, text.strip(", ").split(",")):
        if not (found := _MONTH.fullmatch(part)) or not int(found[2]):
            raise Invalid(f"give each month with its 1 to 999 days, as in Frostmoon:30,Harvestmoon:31; not {part!r}")
        if months.setdefault(names.fold(found[1]), month := Month(found[1], int(found[2]))) is not month:
            raise Invalid(f"{found[1]} is listed twice")
    return tuple(months.values())


def format_date(months: tuple[Month, ...], days: int) -> str:
    """Write the date that is so many days after the first of the year 1, as in `12 Harvestmoon 1241`."""
    year, day = divmod(days, sum(month.days for month in months))
    for month in months:
        if day < month.days:
            break
        day -= month.days
    return f"{day + 1} {month.name} {year + 1}"


def parse_date(months: tuple[Month, ...], text: str) -> int | None:
    """Return the days from the first of the year 1 to a date, or None if the text is no date."""
    if not (found := next(filter(None, (each.fullmatch(names.fold(text)) for each in _DATES)), None)):
        return None
    known, typed = [names.fold(month.name) for month in months], found["month"]
    place = known.index(typed) if typed in known else int(typed) - 1 if typed.isdecimal() else -1
    if not 0 <= place < len(months):
        raise Invalid(f"{typed!r} is not a month of the calendar{names.hint(typed, [it.name for it in months])}")
    if not 1 <= int(found["day"]) <= months[place].days or not int(found["year"]):
        raise Invalid(
            f"{text!r} is no date: {months[place].name} has {months[place].days} days, and years count from 1"
        )
    before = sum(month.days for month in months[:place])
    return (int(found["year"]) - 1) * sum(month.days for month in months) + before + int(found["day"]) - 1
