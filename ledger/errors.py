"""The errors that the ledger raises on purpose. Each message names the cause, and means that nothing was written."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self


class Option(NamedTuple):
    """A command's field, named in an error message. Each interface shows it its own way: `--medic`, or "Medic"."""

    field: str

    def __str__(self) -> str:
        return "--" + self.field.replace("_", "-")


class LedgerError(Exception):
    """The base of the ledger's errors. Its message is made of `parts`, each of which is text or an `Option`.

    `field` is the key of the command's field that is at fault, where one is: by default, the first that is named.
    A message that tells a character's numbers, or something that follows from them, names whose it `reveals`.
    """

    def __init__(self, *parts: str | Option, field: str | None = None, reveals: Collection[str] = ()) -> None:
        super().__init__("".join(map(str, parts)))
        self.parts, self.reveals = parts, reveals
        self.field = field or next((part.field for part in parts if isinstance(part, Option)), None)

    def reworded(self, *parts: str | Option) -> Self:
        """Return the same error with another message."""
        error = type(self)(*parts)
        vars(error).update(vars(self), parts=parts)
        return error

    def within(self, before: str, after: str = "") -> Self:
        """Return the same error with text around its message, to say where it arose."""
        return self.reworded(before, *self.parts, after)


class Refused(LedgerError):
    """The rules do not allow the command, or it does not fit the story."""


class Invalid(Refused):
    """A value is malformed or past a limit, whatever the state of the campaign."""


class Unaffected(Refused):
    """The command cannot touch this character, who is passed over if it has several targets."""


class SeveralFaults(Invalid):
    """A file has faults in several places. The message has a line for each."""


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
    """Attribute any `Refused` raised inside the block to this field of the command."""
    try:
        yield
    except Refused as refusal:
        refusal.field = field
        raise


@contextmanager
def revealing(*names: str) -> Iterator[None]:
    """Say of any `Refused` raised inside the block that it may tell the numbers of these characters, and no others."""
    try:
        yield
    except Refused as refusal:
        refusal.reveals = names
        raise
