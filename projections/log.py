"""The log's entries, with whether each was later undone, replaced, retracted or set aside."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from ledger import Entry, Reader, Step, spell
from ledger.model import names
from ledger.model.calendar import Calendar
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.corrections import Amend, Redo, Retract, Undo
from ledger.model.events.base import AnyEvent
from ledger.model.gametime import Seconds


class Fate(Struct, frozen=True):
    """What befell an entry: `by` which entry, and when that was `recorded`."""

    what: Literal["undone", "replaced", "retracted", "set-aside"]
    by: int
    recorded: str
    reason: str | None = None


class LogLine(Struct, frozen=True):
    """An entry. `command` is as typed and `data` the same as a struct. `fate` is null while it stands.

    Entries that one gesture wrote share an `action`, the number of the first of them.
    """

    entry: int
    recorded: str
    at: Seconds
    command: str
    data: AnyCommand
    events: tuple[AnyEvent, ...]
    note: str | None
    fate: Fate | None = None
    action: int | None = None
    author: str | None = None


def log(
    reader: Reader,
    *,
    session: int | str | None = None,
    everything: bool = False,
    after: int = 0,
    limit: int | None = None,
    author: str | None = None,
) -> Iterator[LogLine]:
    """Return the entries still in effect, in story order.

    With `everything`, return all entries in the order written. `after` and `limit` page through these, and are
    otherwise ignored. With `author`, return only what that player, or "referee", wrote.
    """
    lines = _written(reader, session, after, limit) if everything else _standing(reader, session)
    return lines if author is None else (it for it in lines if names.fold(it.author or "") == names.fold(author))


def _written(reader: Reader, session: int | str | None, after: int, limit: int | None) -> Iterator[LogLine]:
    first, last = _written_during(reader, session)
    entries = takewhile(lambda entry: entry.entry <= last, reader.entries(after=max(after, first - 1), limit=limit))
    corrections: dict[int, list[Entry]] = {}
    for each in reader.corrections(after=after):
        if isinstance(each.command, Amend | Retract):
            corrections.setdefault(each.command.entry, []).append(each)
    calendar = reader.calendar()
    return (_as_written(entry, _fate(reader, entry, corrections), calendar) for entry in entries)


def _standing(reader: Reader, session: int | str | None) -> Iterator[LogLine]:
    calendar = reader.calendar()
    for passage in reader.story(session=session):
        step = passage.step
        if not step.set_aside:
            told = step.entry, passage.recorded, passage.clock, spell(step.command, calendar), step.command, step.events
            yield LogLine(*told, passage.note, action=reader.action_of(step.entry), author=passage.author)


def _written_during(reader: Reader, session: int | str | None) -> tuple[int, int]:
    """Return the numbers of the first and last entries written while a session was the newest."""
    if session is None:
        return 1, reader.newest()
    first = next(reader.story(session=session)).step.entry
    # By log order: a session that was inserted afterwards did not end the one before it.
    later = range(reader.session_numbers(session).stop, reader.state(dead=False).session + 1)
    starts = (next(reader.story(session=number)).step.entry for number in later)
    return first, min((start for start in starts if start > first), default=reader.newest() + 1) - 1


def _as_written(entry: Entry, fate: Fate | None, calendar: Calendar) -> LogLine:
    told = entry.entry, entry.recorded, entry.events[-1].at, spell(entry.command, calendar), entry.command, entry.events
    return LogLine(*told, entry.note, fate, entry.action, entry.author)


def _fate(reader: Reader, entry: Entry, corrections: dict[int, list[Entry]]) -> Fate | None:
    if undo := reader.undone_by(entry.entry):
        return Fate("undone", undo, reader.recorded(undo))
    if isinstance(entry.command, Undo | Redo | Retract):
        return None
    known_as = entry.command.entry if isinstance(entry.command, Amend) else entry.entry
    for later in corrections.get(known_as, ()):
        if later.entry > entry.entry:
            return Fate("replaced" if isinstance(later.command, Amend) else "retracted", later.entry, later.recorded)
    step: Step | None = next((passage.step for passage in reader.steps_of(known_as)), None)
    if step and step.set_aside and step.revised_by:
        return Fate("set-aside", step.revised_by, reader.recorded(step.revised_by), step.set_aside)
    return None
