"""Phrases for times, rolls, chances and lists of names."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import ceil

from ledger.model.facts import Basis, Risk, Roll
from ledger.model.gametime import DAY, HOUR, MINUTE, duration_in_words, format_duration
from ledger.model.names import listing
from ledger.model.words import count, rolled

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
_SHORTEST_RUN = 4
_SOURCES = {"table": " at the table", "random": "", "low": " (dice set low)", "high": " (dice set high)"}


def roughly(seconds: int) -> str:
    """Format a duration in its largest unit, or in two if one would be too imprecise: `7m`, `1h 52m`."""
    parts = format_duration(seconds).split()
    return " ".join(parts[: 1 if int(parts[0][:-1]) >= 5 else 2])


def in_round_figures(seconds: int) -> str:
    """Say a duration in words, in the largest unit that it has at least two of."""
    unit = next((it for it in (DAY, HOUR, MINUTE) if seconds >= 2 * it), 1)
    return duration_in_words(round(seconds / unit) * unit)


def thrown(roll: Roll) -> str:
    """Describe a roll and its source, such as `rolled 7 on 2d6 at the table`."""
    return rolled(roll) + _SOURCES[roll.source]


def about(basis: Basis) -> str:
    """Return the words that go before a chance to say that it is not exact."""
    return {"exact": "", "sampled": "about ", "cut-short": "very roughly ", "unfinished": "at least "}[basis]


def to_die(risk: Risk) -> str:
    """Say a risk in a few words, as `about 40% to die`."""
    return f"{about(risk.basis)}{share_of(risk)}% to die" if is_known(risk) else "may die"


def is_known(risk: Risk) -> bool:
    """Return whether enough of a risk was worked out to give a figure."""
    return risk.basis != "unfinished" or risk.percent >= 1


def share_of(risk: Risk) -> str:
    """Return a risk as a whole percentage. Only an exact one is said to be under 1, or over 99."""
    if risk.basis == "exact" and not 1 <= risk.percent <= 99:
        return "under 1" if risk.percent < 1 else "100" if risk.percent == 100 else "over 99"
    return str(min(99, int(risk.percent) if risk.basis == "unfinished" else max(1, ceil(risk.percent - 0.5))))


def times_in(percent: int) -> str:
    """Say a chance as at a table: `6 times in 10` or, near either end, `97 times in 100`."""
    return f"{count(round(percent / 10), 'time')} in 10" if 10 <= percent <= 90 else f"{count(percent, 'time')} in 100"


def roll_call(called: Iterable[str]) -> list[str]:
    """Return names with each long run of numbers shortened, as in `Orc1 to Orc6`."""

    def run(placed: tuple[int, str]) -> object:
        found = _NUMBERED.fullmatch(placed[1])
        return (found[1], int(found[2]) - placed[0]) if found else placed

    runs = ([name for _, name in each] for _, each in groupby(enumerate(called), run))
    return [name for it in runs for name in ([f"{it[0]} to {it[-1]}"] if len(it) >= _SHORTEST_RUN else it)]


def named_together(called: Sequence[str]) -> str:
    """List names, or one location of each of many, as in `the chests of Orc1 to Orc6`."""
    if len(called) < _SHORTEST_RUN:
        return listing(called)
    owners, _, places = zip(*(it.rpartition("'s ") for it in called), strict=True)
    if all(owners) and len(set(places)) == 1 and places[0].islower():
        return f"the {places[0]}s of {listing(roll_call(owners))}"
    return listing(roll_call(called))
