"""Formatting helpers for the sentences that describe events."""

from collections.abc import Iterable
from functools import lru_cache

from ledger.model import events
from ledger.model.facts import DamagePart, Roll
from ledger.model.names import listing
from ledger.model.names import plain as plain

_EIGHTHS = ("", "⅛", "¼", "⅜", "½", "⅝", "¾", "⅞")


def part(event: events.LocationEvent) -> str:
    return f"{event.who}'s {plain(event.location)}"


def opening(doer: str) -> str:
    return doer[:1].upper() + doer[1:]


@lru_cache(256)
def amount(value: float) -> str:
    """Format a number to the nearest eighth, such as `1½`."""
    whole, eighths = divmod(round(value * 8), 8)
    return f"{whole if whole or not eighths else ''}{_EIGHTHS[eighths]}"


def percent(value: float) -> str:
    return "under 0.1%" if 0 < value < 0.1 else f"{round(value, 1):g}%"


def share(value: float) -> str:
    """Say a percentage of something that has been named already."""
    return "almost none" if 0 < value < 0.1 else percent(value)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def rolled(roll: Roll) -> str:
    faces = f": {', '.join(map(str, roll.faces))}" if roll.faces and len(roll.faces) > 1 else ""
    return f"rolled {roll.value} on {roll.dice}{faces}"


def parts(blow: Iterable[DamagePart], *, arithmetic: bool) -> str:
    """Say the parts of a blow, as in `7 piercing and 10 necrotic`."""
    told = (
        [str(it.amount), it.type and plain(it.type), arithmetic and it.roll and f"({rolled(it.roll)})"] for it in blow
    )
    return listing([" ".join(word for word in each if word) for each in told])
