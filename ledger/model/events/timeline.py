"""Events about the log itself. They say which entries are in effect, and are not part of the story."""

from ledger.model.events.base import Event


class Undone(Event, frozen=True, tag="undone"):
    """Entries were taken back, the newest first."""

    entries: tuple[int, ...]


class Redone(Event, frozen=True, tag="redone"):
    """Undone entries were restored, the oldest first."""

    entries: tuple[int, ...]


class Amended(Event, frozen=True, tag="amended"):
    """An entry's command was replaced."""

    entry: int


class Inserted(Event, frozen=True, tag="inserted"):
    """A command was put into the past: after an `entry`, or at the moment `time`."""

    entry: int | None
    time: int | None


class Retracted(Event, frozen=True, tag="retracted"):
    """An entry was taken out of the story."""

    entry: int
