"""Formatting and parsing of game times: counted from Day 1, or as dates by the house rules `start` and `calendar`."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ledger.errors import Invalid
from ledger.model.gametime import DAY, HOUR, MINUTE, Seconds, format_moment, format_time_of_day, parse_moment
from ledger.model.months import Month, format_date, parse_date, read_months

_TIME = r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?"
_TIME_OF_DAY = re.compile(_TIME)
_DATED = re.compile(rf"([0-9]{{1,7}})-([0-9]{{1,2}})-([0-9]{{1,2}})(?:[\s,t]+{_TIME})?")
_COUNTED = re.compile(r"\s*day\s*[0-9]+\s*($|[,\s]\s*[0-9]+:)", re.IGNORECASE)
_TIME_AT_THE_END = re.compile(rf"\s{_TIME}$")
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097  # the calendar repeats, which allows years past `date`'s limit of 9999


class Calendar(NamedTuple):
    """A campaign's calendar. `start` is the clock's zero in seconds since the year 1 began, or None for no dates.

    Without `months` of its own, it has ours.
    """

    start: Seconds | None = None
    months: tuple[Month, ...] = ()

    @classmethod
    def starting(cls, text: str | None, months: str | None = None) -> "Calendar":
        """Return the calendar of these two house rules. With months and no start, the clock begins with the year 1."""
        own = read_months(months) if months else ()
        if text is None:
            return cls(0, own) if own else cls()
        if (start := _dated(text, own)) is None:
            example = f"1 {own[0].name} 1241" if own else "2000-07-18"
            raise Invalid(f'give a date and an hour, such as "{example} 06:30", or none; not {text!r}')
        return cls(start, own)

    def format(self, at: Seconds) -> str:
        if self.start is None:
            return format_moment(at)
        days, seconds = divmod(self.start + at, DAY)
        if self.months:
            return f"{format_date(self.months, days)} {format_time_of_day(seconds)}"
        cycles, days = divmod(days, _CYCLE_DAYS)
        day = date.fromordinal(days + 1)
        return f"{day.year + cycles * _CYCLE_YEARS:04}-{day.month:02}-{day.day:02} {format_time_of_day(seconds)}"

    def parse(self, text: str) -> Seconds:
        """Parse a date, or a time such as `Day 2 14:00`. Days count from the clock's zero, so they never shift."""
        if _COUNTED.match(text):
            return parse_moment(text)
        moment = _dated(text, self.months)
        if self.start is None:
            if moment is not None:
                raise Invalid(f"{text!r} is a date, and this campaign has none: set the house rule `start`")
            return parse_moment(text)
        if moment is None:
            raise Invalid(f'{text!r} is not a moment: write it as "{self.format(0)}"')
        if moment < self.start:
            raise Invalid(f"{text!r} is before the campaign began, at {self.format(0)}")
        return moment - self.start

    def from_zero(self, text: str) -> str:
        """Rewrite a moment in the form `Day 2 14:00`, which does not depend on the calendar."""
        return text if _COUNTED.match(text) else format_moment(self.parse(text))

    def next(self, text: str, now: Seconds) -> Seconds:
        """Parse a full moment, or return the first moment after `now` with a time of day such as `07:00`."""
        if not (found := _TIME_OF_DAY.fullmatch(text.strip())):
            if not (self.months or re.match(r"\s*(day|[0-9]+-)", text, re.IGNORECASE)):
                raise Invalid(
                    f'{text!r} is not a moment: write a time of day as 07:00, or all of it as "{self.format(now)}"'
                )
            return self.parse(text)
        return now + ((_seconds(*found.groups()) - (self.start or 0) - now) % DAY or DAY)


UNDATED = Calendar()


def _dated(text: str, months: tuple[Month, ...]) -> Seconds | None:
    if months:
        time = _TIME_AT_THE_END.search(text := text.strip())
        days = parse_date(months, text[: time.start()].rstrip(", ") if time else text)
        return None if days is None else days * DAY + (_seconds(*time.groups()) if time else 0)
    if found := _DATED.fullmatch(text.strip().lower()):
        year, month, day = map(int, found.groups()[:3])
        cycles, years = divmod(year - 1, _CYCLE_YEARS)
        with suppress(ValueError):
            days = cycles * _CYCLE_DAYS + date(years + 1, month, day).toordinal() - 1
            return days * DAY + _seconds(*found.groups()[3:]) if year else None
    return None


def _seconds(hours: str | None, minutes: str | None, seconds: str | None) -> Seconds:
    return int(hours or 0) * HOUR + int(minutes or 0) * MINUTE + int(seconds or 0)
