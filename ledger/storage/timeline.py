"""The timeline: a cache of the entries in effect, in story order, and of what undo and redo would do next."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, starmap
from typing import NamedTuple

from msgspec import structs

from ledger.engine.entries import Entry, Passage, Rewrite, Step
from ledger.model import events, limits
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.fights import SetOrder
from ledger.model.gametime import Seconds
from ledger.model.progress import counted
from ledger.storage.database import CampaignFile
from ledger.storage.log import Log, encode

# `revision` and `events` are null for a step that is as its entry recorded it.
_STEP = """
    entry INTEGER NOT NULL, part INTEGER, clock INTEGER, session INTEGER, edges INTEGER, revision TEXT, events TEXT
"""
_COLUMNS = "position, entry, part, clock, session, edges, revision, events"
TABLES = {
    "timeline": f"(position INTEGER PRIMARY KEY, {_STEP})",
    "corrections": "(entry INTEGER PRIMARY KEY, start INTEGER NOT NULL)",  # those in effect
    # The tail of the timeline that each correction replaced: to undo it, and to repeat its receipt.
    "displaced": f"(correction INTEGER, position INTEGER, {_STEP}, PRIMARY KEY (correction, position))",
    "undone": "(entry INTEGER PRIMARY KEY, undo INTEGER NOT NULL)",
}
INDEXES = {
    "timeline_by_entry": "timeline (entry)",
    "displaced_by_entry": "displaced (entry)",
    "undone_by_undo": "undone (undo)",
}
_PAGE = 256  # steps
_ADD = f"INSERT INTO timeline ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_JOINED = "timeline AS t CROSS JOIN entries AS e ON e.entry = t.entry"
_EVENTS = "coalesce(t.events, e.events)"
EVENTS_VIEW = f"""
SELECT t.position, t.entry, t.session, e.recorded, json_extract(j.value, '$.at') AS at,
    json_extract(j.value, '$.event') AS event, json_extract(j.value, '$.rule') AS rule,
    json_extract(j.value, '$.who') AS who, json_extract(j.value, '$.location') AS location, j.value AS data
FROM {_JOINED}, json_each({_EVENTS}) AS j
ORDER BY t.position, j.key
"""


class _Counts(NamedTuple):
    """Where the story stands after a step. None of these ever decreases, so each can be searched by halves."""

    clock: Seconds
    session: int
    edges: int  # how often a fight has begun or ended: 2N - 1 while fight N runs, and 2N after it

    def after(self, happened: tuple[events.Event, ...]) -> "_Counts":
        if not happened:
            return self
        edges = self.edges + sum(type(it) in (events.FightBegan, events.FightEnded) for it in happened)
        return _Counts(happened[-1].at, self.session + isinstance(happened[0], events.SessionStarted), edges)


class Timeline:
    """The story's steps by position. Positions run from 1 without gaps."""

    def __init__(self, file: CampaignFile, log: Log) -> None:
        self._file = file
        self._log = log

    def apply(self, entry: Entry) -> int:
        """Apply the log's next entry, and return the last position that it left unchanged."""
        match entry.events:
            case (events.Undone(entries=numbers),):
                return min(self._undo(number, entry.entry) for number in numbers)
            case (events.Redone(entries=numbers),):
                return min(self._redo(number) for number in numbers)
        if entry.rewrite:
            return self._rewrite(entry.entry, entry.rewrite)
        end, counts = self._last()
        self._file.execute(_ADD, (end + 1, entry.entry, 0, *counts.after(entry.events), None, None))
        return end

    def end(self) -> int:
        return self._last()[0]

    def positions(self, entry: int) -> list[int]:
        return self._file.values("SELECT position FROM timeline WHERE entry = ? ORDER BY position", entry)

    def passages_of(self, entry: int) -> list[Passage]:
        return [passage for at in self.positions(entry) for passage in self.passages(at, at)]

    def entries(self) -> list[int]:
        """Return the entry of each step, in story order."""
        return self._file.values("SELECT entry FROM timeline ORDER BY position")

    def outside_spans(self, position: int) -> int:
        """Return `position` or, if it falls inside a span that was split, the position where that span begins."""
        resumed = "SELECT entry FROM timeline WHERE position >= ? AND part"
        query = f"SELECT min(position) FROM timeline WHERE entry IN ({resumed})"
        while 0 < (start := self._file.value(query, position)) < position:
            position = start
        return position

    def name(self, position: int) -> tuple[int, Seconds]:
        """Return the entry number and offset that identify the step at a position."""
        entry, part = self._file.execute("SELECT entry, part FROM timeline WHERE position = ?", (position,)).fetchone()
        return entry, part

    def first(self, column: str, least: int) -> int:
        """Return the first position whose `clock`, `session` or `edges` is at least `least`, or one past the end."""
        query = f"SELECT {column} FROM timeline WHERE position = ?"
        return bisect_left(range(self.end() + 1), least, lo=1, key=lambda position: self._file.value(query, position))

    def fights(self) -> int:
        """Return how many fights have begun."""
        return (self._last()[1].edges + 1) // 2

    def fight(self, number: int) -> tuple[int, int]:
        """Return the first and last position of a fight that has begun."""
        ending = self.first("edges", 2 * number)
        is_part_of_it = any(passage.fight for passage in self.passages(ending, ending))
        return self.first("edges", 2 * number - 1), ending if is_part_of_it else ending - 1

    def events(self, first: int, last: int = limits.ENTRY) -> Iterator[tuple[events.Event, ...]]:
        """Yield the events of each step in a range. Nothing else is decoded, so it is the fast way to build a state."""
        query = f"SELECT CAST({_EVENTS} AS BLOB) FROM {_JOINED} WHERE position BETWEEN ? AND ? ORDER BY position"
        found, decode = self._file.execute(query, (first, last)), self._log.game.codec.events
        # Reading, decoding and applying each go faster for doing many steps in a row.
        pages = iter(lambda: list(starmap(decode, found.fetchmany(_PAGE))), [])
        return chain.from_iterable(counted("Replaying", pages, (min(last, self.end()) - first) // _PAGE + 1))

    def count_events(self, first: int) -> int:
        """Return the number of events from a position on, without decoding any."""
        return self._file.value(f"SELECT sum(json_array_length({_EVENTS})) FROM {_JOINED} WHERE position >= ?", first)

    def passages(self, first: int, last: int, naming: Sequence[str] = ()) -> Iterator[Passage]:
        """Yield the passages in a range. With `naming`, skip without decoding those that mention none of the names."""
        named = " OR ".join(f"instr({_EVENTS}, ?)" for _ in naming) or "true"
        query = f"""
            SELECT t.entry, t.revision, e.command, {_EVENTS}, t.position, t.clock, t.session, e.recorded, e.note,
                {self._log.author_and_action}, t.edges
            FROM {_JOINED}
            WHERE position BETWEEN ? AND ? AND ({named}) ORDER BY position
        """
        needles = (encode(name).decode() for name in naming)
        found = self._file.execute(query, (first, last, *needles))
        step_of = self._step_maker()
        for entry, revision, command, stored, position, clock, session, recorded, note, author, action, edges in found:
            step = step_of(entry, revision, command, stored)
            fight = (edges + 1) // 2 if edges % 2 or (type(step.command) is SetOrder and step.events) else None
            note, author = step.note or note, step.author or author
            yield Passage(step, position, clock, session, recorded, note, author, fight, action)

    def displaced_by(self, correction: int) -> Iterator[Step]:
        """Yield the steps that a correction replaced, as they were before it, even if it has since been undone."""
        query = f"""
            SELECT t.entry, t.revision, e.command, {_EVENTS}
            FROM displaced AS t CROSS JOIN entries AS e ON e.entry = t.entry WHERE correction = ? ORDER BY position
        """
        return starmap(self._step_maker(), self._file.execute(query, (correction,)))

    def undoable(self, after: int, most: int) -> list[int]:
        """Return up to `most` entries numbered above `after`, in the order that undo would take them: newest first."""
        found: set[int] = set()
        for table in ("timeline", "corrections"):
            query = f"SELECT DISTINCT entry FROM {table} WHERE entry > ? ORDER BY entry DESC LIMIT ?"
            found.update(self._file.values(query, after, most))
        # No entry at or below the floor can be among the newest `most`.
        floor = sorted(found)[-most] - 1 if len(found) >= most else after
        for correction in self.corrections(floor):
            # Undoing a retract brings its entry back, to be undone in its turn.
            query = "SELECT DISTINCT entry FROM displaced WHERE correction = ? AND entry > ?"
            found.update(self._file.values(query, correction, after))
        return sorted(found, reverse=True)[:most]

    def redoable(self) -> list[tuple[int, int]]:
        """Return (entry, undo) for each entry undone since the last write other than an undo or redo, oldest first."""
        written = max(self._newest("timeline"), self._newest("corrections"), self._newest("undone"))
        found = self._file.execute("SELECT entry, undo FROM undone WHERE undo > ?", (written,))
        return sorted(found)

    def undone_by(self, entry: int) -> int | None:
        return self._file.value("SELECT undo FROM undone WHERE entry = ?", entry) or None

    def corrections(self, after: int) -> list[int]:
        return self._file.values("SELECT entry FROM corrections WHERE entry > ? ORDER BY entry", after)

    def reaching(self, entry: int) -> list[int]:
        """Return the corrections in effect that inserted or replayed an entry."""
        query = """
            SELECT entry FROM corrections
            WHERE entry IN (SELECT correction FROM displaced WHERE entry = ?1 UNION SELECT ?1)
        """
        return self._file.values(query, entry)

    def _newest(self, table: str) -> int:
        return self._file.value(f"SELECT max(entry) FROM {table}")

    def _last(self) -> tuple[int, _Counts]:
        query = "SELECT position, clock, session, edges FROM timeline ORDER BY position DESC LIMIT 1"
        position, *counts = self._file.execute(query).fetchone() or (0, 0, 0, 0)
        return position, _Counts(*counts)

    def _step_maker(self) -> Callable[[int, str | None, str, str], Step]:
        """Return the function that makes a step of its entry's number, its revision, its command and its events."""
        codec = self._log.game.codec
        events_in, command_in = codec.events, codec.decoder(AnyCommand).decode

        def step(entry: int, revision: str | None, command: str, stored: str) -> Step:
            if revision:
                revised: Step = codec.decode(revision, Step)
                return structs.replace(revised, events=events_in(stored))
            return Step(entry, command_in(command), events_in(stored))

        return step

    def _undo(self, number: int, undo: int) -> int:
        if self._newest("corrections") > number == self._newest("timeline") == self.name(self.end())[0]:
            # A log of format 1 may hold such an undo, written on an emptied cache. Those corrections stay for good.
            self._file.execute("DELETE FROM corrections WHERE entry > ?", (number,))
        if number == 1 or number != max(self._newest("timeline"), self._newest("corrections")):
            raise ValueError(f"entry {number} is not the next to undo")
        start = self._file.value("SELECT start FROM corrections WHERE entry = ?", number) or self.end()
        self._file.execute("DELETE FROM timeline WHERE position >= ?", (start,))
        self._file.execute(f"INSERT INTO timeline SELECT {_COLUMNS} FROM displaced WHERE correction = ?", (number,))
        self._file.execute("DELETE FROM corrections WHERE entry = ?", (number,))
        self._file.execute("INSERT INTO undone VALUES (?, ?)", (number, undo))
        return start - 1

    def _redo(self, number: int) -> int:
        if not self._file.execute("DELETE FROM undone WHERE entry = ?", (number,)).rowcount:
            raise ValueError(f"entry {number} is not undone")
        return self.apply(self._log.entry(number))

    def _rewrite(self, correction: int, rewrite: Rewrite) -> int:
        execute = self._file.execute
        kept = self._file.value("SELECT position FROM timeline WHERE entry = ? AND part = ?", *rewrite.after)
        if not kept:
            raise ValueError(f"entry {rewrite.after[0]} is not in the story")
        execute("INSERT INTO corrections VALUES (?, ?)", (correction, kept + 1))
        query = f"INSERT OR IGNORE INTO displaced SELECT ?, {_COLUMNS} FROM timeline WHERE position > ?"
        execute(query, (correction, kept))  # one that is redone has its rows already
        query = f"SELECT t.entry, t.part, t.revision, t.events, {_EVENTS} FROM {_JOINED} WHERE position > ?"
        unchanged = {step for step in rewrite.steps if not isinstance(step, Step)}
        old = {(entry, part): stored for entry, part, *stored in execute(query, (kept,)) if (entry, part) in unchanged}
        execute("DELETE FROM timeline WHERE position > ?", (kept,))
        _, counts = self._last()
        for position, step in enumerate(counted("Rewriting the story", rewrite.steps), kept + 1):
            if isinstance(step, Step):
                name, happened = (step.entry, step.offset), step.events
                revision, revised = encode(structs.replace(step, events=())).decode(), encode(happened).decode()
            else:
                name, (revision, revised, stored) = step, old[step]
                happened = self._log.game.codec.events(stored)
            counts = counts.after(happened)
            execute(_ADD, (position, *name, *counts, revision, revised))
        return kept
