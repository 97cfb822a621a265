"""The function that each family of sentences registers with."""

from functools import singledispatch

from ledger import events


@singledispatch
def sentence(event: events.Event) -> str:
    """An event as the referee reads it."""
    raise NotImplementedError(f"no sentence for {type(event).__name__}")
