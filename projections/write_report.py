"""What a write came to, in plain words: what happened, what it changed in the past, and who is now in danger."""

from msgspec import Struct

from ledger import Reader, Receipt, World, events, spell
from ledger.values.gametime import Seconds
from ledger.vocabulary import AnyEvent
from projections.changes import Change, outcomes, revised_entries, taken_or_restored
from projections.lookahead.dangers import Danger, dangers
from projections.narration import Line, Narrator


class Account(Struct, frozen=True):
    """The answer to a write. `entry` is null after a dry run."""

    entry: int | None
    events: tuple[AnyEvent, ...]
    command: str
    clock: Seconds
    lines: list[Line]
    changes: list[Change]
    warnings: list[Danger]


class Batch(Account, frozen=True):
    """The answer to `run`: its last `entry`, all its events and lines, and its net changes; then each entry's own."""

    entries: list[Account]


def report_write(reader: Reader, receipt: Receipt, before: World | None, *, warn: bool = True) -> Account:
    """Call it while the write is still the log's newest entry.

    `before` is the world before the write, with its dead if the write changed the past. Without it, there are no
    changes or warnings to tell.
    """
    narrator, entry = Narrator(reader), next(reader.entries(after=reader.newest() - 1))
    lines = [line for event in receipt.events if (line := narrator.line(event, entry.entry, entry.recorded))]
    first, clock = receipt.events[0], receipt.events[-1].at
    changes: list[Change] = []
    warnings: list[Danger] = []
    if before:
        undoing = isinstance(first, events.Undone | events.Redone)
        after = reader.state(dead=undoing or bool(entry.rewrite))
        if isinstance(first, events.Undone | events.Redone):
            changes = [*outcomes(before, after), *taken_or_restored(reader, first)]
        elif entry.rewrite:
            changes = [*outcomes(before, after), *revised_entries(narrator, receipt)]
        personal = [event.who for event in receipt.events if isinstance(event, events.CharacterEvent)]
        concerned = dict.fromkeys(personal) if len(personal) == len(receipt.events) else after.playing
        clock, warnings = after.clock, dangers(before, after, concerned if warn else ())
    told = [line for line in lines if line.in_story]
    return Account(receipt.entry, receipt.events, spell(receipt.command), clock, told, changes, warnings)
