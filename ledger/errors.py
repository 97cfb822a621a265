"""Everything that the ledger raises on purpose. Each message names the cause, and nothing has been written."""


class LedgerError(Exception):
    """The base of the ledger's errors."""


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
