"""Everything that the ledger raises on purpose. Each message names the cause, and nothing has been written."""

from collections.abc import Iterator
from contextlib import contextmanager


class LedgerError(Exception):
    """The base of the ledger's errors. `field` is the key of the command's field that is at fault, where one is."""

    def __init__(self, *args: object, field: str | None = None) -> None:
        super().__init__(*args)
        self.field = field


class Refused(LedgerError):
    """The rules do not allow the command, or it does not fit the story."""


class Invalid(Refused):
    """A value is malformed or past a limit, whatever the state of the campaign."""


class NotFound(Refused):
    """No such character, location, entry, session or rule."""


class MissingPlugin(Refused):
    """A command would have to be decided by a plug-in that is not installed."""


class Stale(LedgerError):
    """The log has grown since the caller last read it."""


class BadFile(LedgerError):
    """A file is missing, damaged, of the wrong kind, or cannot be written."""


class KeyReused(LedgerError):
    """An idempotency key came with another command than the one that it was first used for."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """A refusal from within is about this field of the command."""
    try:
        yield
    except Refused as refusal:
        refusal.field = field
        raise
