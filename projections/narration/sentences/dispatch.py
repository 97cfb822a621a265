"""The function that each family of sentences registers with."""

from functools import singledispatch

from ledger import events
from ledger.values.calendar import Calendar


@singledispatch
def sentence(event: events.Event) -> str:
    """An event as the referee reads it."""
    raise NotImplementedError(f"no sentence for {type(event).__name__}")


@singledispatch
def dated(event: events.Event, calendar: Calendar) -> str:
    """As `sentence`, with any moment in it written by the calendar."""
    return sentence(event)
