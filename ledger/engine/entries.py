"""The records of a campaign: entries, in the order written, and steps, in story order after corrections."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from ledger.engine.dice import KeptRoll
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.corrections import Amend
from ledger.model.commands.spans import Span, Turn, as_span, length
from ledger.model.events.base import AnyEvent
from ledger.model.events.fights import RoundBegan
from ledger.model.events.story import TimePassed
from ledger.model.gametime import Seconds


class Step(Struct, frozen=True, gc=False):
    """A standing entry, or one part of a span that was cut: the part that begins `offset` seconds in.

    `cut`: another part follows. `set_aside`: why the command no longer fits. `spare_rolls`: dice once rolled for it
    and not needed now, kept in case they are again. `revised_by`: the correction that last changed it. `note` and
    `author`: those of an amend, which replace the entry's own.
    """

    entry: int
    command: AnyCommand
    events: tuple[AnyEvent, ...]
    offset: Seconds = 0
    cut: bool = False
    set_aside: str | None = None
    spare_rolls: tuple[KeptRoll, ...] = ()
    revised_by: int | None = None
    note: str | None = None
    author: str | None = None

    @property
    def span(self) -> Span | None:
        """Its command as a `wait` or a `rest`, if it is one. A `turn` is, unless it passed the rounds of a fight."""
        is_in_rounds = isinstance(self.command, Turn) and not any(type(it) is TimePassed for it in self.events)
        return None if is_in_rounds else as_span(self.command)

    @property
    def seconds(self) -> Seconds:
        """How far it moves the clock."""
        return length(span) if (span := self.span) else sum(it.seconds for it in self.events if type(it) is RoundBegan)


class Rewrite(Struct, frozen=True):
    """What a correction did to the timeline: after the step `after`, it is now `steps`.

    A step that stayed as it was is given as just its entry and offset, as `after` is.
    """

    after: tuple[int, Seconds]
    steps: tuple[Step | tuple[int, Seconds], ...]

    @property
    def added(self) -> tuple[Step, ...]:
        """The steps that are new, or that came out differently."""
        return tuple(step for step in self.steps if isinstance(step, Step))

    def removed_of(self, displaced: Iterable[Step]) -> Iterator[Step]:
        """Yield each `displaced` step, which is one that the correction replayed, if it was changed or dropped."""
        same = {step for step in self.steps if not isinstance(step, Step)}
        return (step for step in displaced if (step.entry, step.offset) not in same)


class Entry(Struct, frozen=True):
    """One row of the log. `recorded` is the real time, in UTC.

    Entries that one gesture wrote share an `action`, which is the number of the first. It is None for one by itself.
    `author` is a player's name or "referee", and None in an entry from before authors were kept.
    """

    entry: int
    recorded: str
    command: AnyCommand
    note: str | None
    events: tuple[AnyEvent, ...]
    rewrite: Rewrite | None = None
    action: int | None = None
    author: str | None = None

    def own_step(self) -> Step | None:
        """Return the step that it put into the story: its own, or that of the command that it inserted or amended."""
        if self.rewrite is None:
            return Step(self.entry, self.command, self.events)
        own = self.command.entry if isinstance(self.command, Amend) else self.entry
        return next((step for step in self.rewrite.added if step.entry == own), None)


class Stamp(NamedTuple):
    """What an entry records besides its command and events. See `StoredEntry`."""

    note: str | None = None
    author: str | None = None
    action: int | None = None
    key: str | None = None
    request: str | None = None


class Passage(Struct, frozen=True, gc=False):
    """A step with its position, the clock after it, its session, and its entry's real time, author and action.

    `fight` is the number of the fight that it is part of. A `wait` or a `rest` that ends a fight comes after it.
    """

    step: Step
    position: int
    clock: Seconds
    session: int
    recorded: str
    note: str | None
    author: str | None = None
    fight: int | None = None
    action: int | None = None


class Receipt(Struct, frozen=True):
    """What came of a command. `entry` is None after a dry run.

    For a correction, `removed` and `added` hold the steps that it changed, as they were and as they are. `repeated`:
    the idempotency key was known, and this is what happened the first time. A command for several targets has a receipt
    for each in `parts`, and here the last `entry` and all their events. `skipped` has the reason for each member of a
    group or a range whom the command could not touch.
    """

    entry: int | None
    command: AnyCommand
    events: tuple[AnyEvent, ...]
    removed: tuple[Step, ...] = ()
    added: tuple[Step, ...] = ()
    repeated: bool = False
    parts: tuple["Receipt", ...] = ()
    skipped: dict[str, str] = {}
