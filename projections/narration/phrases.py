"""Phrases for times, rolls and chances, which the autopsy uses."""

from math import ceil

from ledger.model.facts import Basis, Risk, Roll
from ledger.model.gametime import DAY, HOUR, MINUTE, duration_in_words, format_duration
from ledger.model.words import count, rolled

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
