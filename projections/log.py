"""The log's entries, with whether each was later undone, replaced, retracted or set aside."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from ledger import Entry, Passage, Reader, Step, spell
from ledger.model import names
from ledger.model.calendar import Calendar
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.corrections import Amend, Redo, Retract, Undo
from ledger.model.events.base import AnyEvent
from ledger.model.events.fights import FightEnded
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
    fight: int | str | None = None,
    everything: bool = False,
    after: int = 0,
    limit: int | None = None,
    author: str | None = None,
) -> Iterator[LogLine]:
    """Return the entries still in effect, in story order.

    With `everything`, return all entries in the order written. `after` and `limit` page through these, and are
    otherwise ignored. With `author`, return only what that player, or "referee", wrote.
    """
    story = reader.story(session=session, fight=fight)
    if not everything:
        lines = _standing(reader, story)
    elif fight is None:
        first, last = _written_during(reader, session)
        entries = reader.entries(after=max(after, first - 1), limit=limit)
        lines = _written(reader, takewhile(lambda entry: entry.entry <= last, entries), after)
    else:
        numbers = [number for number in _written_in(reader, story) if number > after][:limit]
        lines = _written(reader, (next(reader.entries(after=number - 1, limit=1)) for number in numbers), after)
    return lines if author is None else (it for it in lines if names.fold(it.author or "") == names.fold(author))


def _written(reader: Reader, entries: Iterable[Entry], after: int) -> Iterator[LogLine]:
    corrections: dict[int, list[Entry]] = {}
    for each in reader.corrections(after=after):
        if isinstance(each.command, Amend | Retract):
            corrections.setdefault(each.command.entry, []).append(each)
    calendar = reader.calendar()
    return (_as_written(entry, _fate(reader, entry, corrections), calendar) for entry in entries)


def _standing(reader: Reader, story: Iterable[Passage]) -> Iterator[LogLine]:
    calendar = reader.calendar()
    for passage in story:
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


def _written_in(reader: Reader, fight: Iterable[Passage]) -> list[int]:
    """Return a fight's entries, those written among them that are no step of the story, and their corrections."""
    found, newest = set[int](), reader.newest()
    for step in (passage.step for passage in fight):
        found.add(number := step.entry)
        is_the_end = any(isinstance(event, FightEnded) for event in step.events)
        while not is_the_end and (number := number + 1) <= newest and not reader.steps_of(number):
            found.add(number)
    for each in reader.corrections(after=min(found)):
        if isinstance(each.command, Amend | Retract) and each.command.entry in found:
            found.add(each.entry)
    return sorted(found)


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
