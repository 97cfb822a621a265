"""The reading half of the library's door. Projections are given no more than this."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from ledger.engine.entries import Entry, Passage, Step
from ledger.engine.game import Game
from ledger.engine.targets import among
from ledger.engine.telling import Voice
from ledger.engine.world import World
from ledger.errors import Invalid, NotFound
from ledger.model import limits
from ledger.model.calendar import Calendar
from ledger.model.character import Character
from ledger.model.commands import Command
from ledger.model.gametime import Seconds
from ledger.storage import transfer
from ledger.storage.chain import naming_file
from ledger.storage.upkeep import CheckedStore
from ledger.timeline.changes import last_undone, newest_actions, positions_of
from ledger.timeline.what_if import WhatIf

_Item = TypeVar("_Item")
_PAGE = 64


class Reader:
    """Reads a campaign: its log as it was written, and its story as it now stands."""

    def __init__(self, store: CheckedStore) -> None:
        self._store = store

    @property
    def path(self) -> Path:
        return self._store.file.path

    @property
    def game(self) -> Game:
        with self._reading():
            return self._store.log.game

    def voice(self) -> Voice:
        """Return the game's words, with today's way of writing moments."""
        with self._reading():
            return self._store.present()[0].voice

    def reading(self) -> AbstractContextManager[None]:
        """Reads within it all see one moment of the file, whatever others write meanwhile."""
        return self._store.transaction(write=False, ours=False)

    @contextmanager
    def private_copy(self) -> Iterator["Reader"]:
        """Copy the campaign to a temporary file, for a long read during which this very object goes on writing."""
        with closing(self._store.file.private_copy()) as file:
            yield Reader(CheckedStore(file))

    def newest(self) -> int:
        """The newest entry's number."""
        with self._reading():
            return self._store.log.head()[0]

    def hash_of(self, entry: int) -> str | None:
        """Return an entry's link in the hash chain, which vouches for all entries up to it; None if there is none."""
        with self._reading():
            return self._store.log.hash_of(entry)

    def state(
        self,
        *,
        at: int | None = None,
        time: Seconds | str | None = None,
        position: int | None = None,
        dead: bool = True,
        for_players: bool = False,
    ) -> World:
        """A copy of the world: now, just after entry `at`, at a `time`, or just after a `Passage`'s `position`.

        It leaves out the retired. `dead=False` leaves out the dead too, which saves time where they are many.
        `for_players` leaves out whoever is hidden today, their secret names and the afflictions, but not the seed or
        the NPCs' numbers.
        """
        with self._reading():
            world = self._world(at, time, position).detached(dead=dead)
            if for_players:
                world.keep_secrets(self._store.present()[0])
            return world

    def as_players_mean(self, command: Command) -> Command:
        """The command with its names and groups spelled out among those whom players know of. Raises `NotFound`."""
        with self._reading():
            return among(self.state(for_players=True), self._store.present()[0], command)

    def character(
        self,
        name: str,
        *,
        at: int | None = None,
        time: Seconds | str | None = None,
        position: int | None = None,
        for_players: bool = False,
    ) -> Character:
        """A copy of one character, living, dead or retired, found as a command would find them.

        In the past, their name of today will do. `for_players`, whoever is hidden today does not exist.
        """
        with self._reading():
            now, then = self._store.present()[0], self._world(at, time, position)
            if not for_players:
                return self.game.codec.copy(
                    then.character(name if then is now else then.name_now(now.first_name_of(name)))
                )
            known = now.character(name, for_players=True)
            if found := then.ever_named(known.names[0]):
                (found := self.game.codec.copy(found)).name = known.public_name(found.name)
                return found
            raise NotFound(f"{known.name} was not in the story then")

    def ever_named(self, name: str) -> Character | None:
        """A copy of the character whom an event calls by that name, as they are now; None for a stranger."""
        with self._reading():
            found = self._store.present()[0].ever_named(name)
            return found and self.game.codec.copy(found)

    def names(self) -> list[str]:
        """Every name that a character has, or has had."""
        with self._reading():
            return self._store.present()[0].all_names()

    def calendar(self) -> Calendar:
        """How moments are written and read, by today's house rules."""
        with self._reading():
            return self._store.present()[0].rules.calendar

    def recorded(self, entry: int) -> str:
        """The real time at which an entry was written."""
        with self._reading():
            if not 1 <= entry <= self.newest():
                raise NotFound(f"there is no entry {entry}")
            return self._store.log.recorded(entry)

    def action_of(self, entry: int) -> int | None:
        """The first entry of the action that an entry is part of, or None for one by itself."""
        with self._reading():
            return self._store.log.action_of(entry)

    def replay(self) -> World:
        """The world rebuilt from the story's first event, with no help from a snapshot."""
        with self._reading():
            return self._store.world_at(limits.ENTRY, from_start=True)

    def story(
        self,
        *,
        session: int | None = None,
        naming: str | None = None,
        since: Seconds = 0,
        from_entry: int | None = None,
        positions: tuple[int, int] | None = None,
        last: int | None = None,
    ) -> Iterator[Passage]:
        """The standing entries in story order.

        Each argument narrows it: to one `session` (0 is before the first), to events `naming` a character by any name
        of theirs, to what ends at or after the moment `since`, to what comes `from_entry` on, to a first and a last of
        the `positions`, or to the `last` so many steps.
        """
        with self._reading():
            timeline = self._store.timeline
            first, end = timeline.first("clock", since) if since else 1, timeline.end()
            if session is not None:
                sessions = self._store.present()[0].session
                if not 0 <= session <= sessions:
                    known = f"they run from 1 to {sessions}" if sessions else "none has been started"
                    raise NotFound(f"there is no session {session}: {known}")
                first, end = max(first, timeline.first("session", session)), timeline.first("session", session + 1) - 1
            if from_entry is not None:
                first = max(first, positions_of(self._store, from_entry)[0])
            if positions is not None:
                first, end = max(first, positions[0]), min(end, positions[1])
            if last is not None:
                first = max(first, end - last + 1)
            named = self._store.present()[0].ever_named(naming) if naming else None
            called = named.names if named else [naming] if naming else []
        return self._paged(first, end, lambda start, stop: timeline.passages(start, stop, called))

    def entries(self, *, after: int = 0, limit: int | None = None) -> Iterator[Entry]:
        """The log as it was written, undone entries too."""
        end = min(self.newest(), limits.ENTRY if limit is None else after + limit)
        return self._paged(
            after + 1,
            end,
            lambda start, stop: (row.decode(self._store.log.game.codec) for row in self._store.log.rows(start, stop)),
        )

    def jsonl(self) -> Iterator[bytes]:
        """The log's stored bytes, a line an entry. Raises `BadFile` at the first that import would refuse."""
        with naming_file(self.path):
            yield from transfer.restorable_lines(self._paged(1, self.newest(), self._store.log.rows))

    def entry_with_key(self, key: str) -> int | None:
        """The entry that was written with this idempotency key, if any was."""
        with self._reading():
            row = self._store.log.with_key(key)
            return row.entry if row else None

    def fingerprint(self) -> str:
        """The same for a campaign and for any fork or backup of it, and different for any other."""
        with self._reading():
            return sha256(transfer.line(next(self._store.log.rows(1, 1)))).hexdigest()

    def steps_of(self, entry: int) -> list[Passage]:
        """An entry as it now stands: one step, the parts of a span that was cut, or nothing."""
        with self._reading():
            timeline = self._store.timeline
            return [passage for at in timeline.positions(entry) for passage in timeline.passages(at, at)]

    def undone_by(self, entry: int) -> int | None:
        """The undo that took an entry back, if it is undone."""
        with self._reading():
            return self._store.timeline.undone_by(entry)

    def corrections(self, *, after: int = 0, reaching: Iterable[int] | None = None) -> list[Entry]:
        """The amends, inserts and retracts that stand, oldest first; or only those `reaching` back to some entries."""
        with self._reading():
            timeline = self._store.timeline
            if reaching is None:
                numbers = timeline.corrections(after)
            else:
                numbers = sorted({each for entry in reaching for each in timeline.reaching(entry) if each > after})
            return [self._store.log.entry(number) for number in numbers]

    def replaced_by(self, correction: int) -> list[Step]:
        """Return the steps that a correction decided again, as they were before it."""
        with self._reading():
            return list(self._store.timeline.displaced_by(correction))

    def state_before(self, entry: int) -> World:
        """A copy of the world just before an entry."""
        with self._reading():
            return self._store.world_at(positions_of(self._store, entry)[0] - 1).detached(dead=True)

    def undoable(self) -> list[int]:
        """The entries that `undo` would take back, newest first."""
        with self._reading():
            return next(iter(newest_actions(self._store, 1)), [])

    def redoable(self) -> list[int]:
        """The entries that `redo` would bring back, oldest first."""
        with self._reading():
            return last_undone(self._store)

    def steps(self) -> int:
        """How many the story has, which is the last one's position."""
        with self._reading():
            return self._store.timeline.end()

    def what_if(self, entry: int) -> WhatIf:
        """The story from an entry, or from the span that it is in, to try corrections on. Use it within `reading()`."""
        with self._reading():
            start = self._store.timeline.outside_spans(positions_of(self._store, entry)[0])
            steps = (passage.step for passage in self.story(positions=(start, limits.ENTRY)))
            return WhatIf(self._store.world_at(start - 1), steps, self.newest() + 1)

    def _reading(self) -> AbstractContextManager[None]:
        return self._store.transaction(write=False)

    def _world(self, at: int | None, time: Seconds | str | None, position: int | None = None) -> World:
        store = self._store
        if [at, time, position].count(None) < 2:
            raise Invalid("ask for the state at an entry or at a time, but not both")
        if position is not None:
            if not 1 <= position <= store.timeline.end():
                raise NotFound(f"there is no position {position}: the story has {store.timeline.end()} steps")
            return store.world_at(position)
        if at is not None:
            return store.world_at(positions_of(store, at)[-1])
        now = store.present()[0]
        if time is None:
            return now
        calendar = now.rules.calendar
        moment = calendar.parse(time) if isinstance(time, str) else time
        if not 0 <= moment <= now.clock:
            raise NotFound(
                f"{calendar.format(moment)} is not in the story: the clock is at {calendar.format(now.clock)}"
            )
        across = store.timeline.first("clock", moment + 1)
        world = store.world_at(across - 1)
        for happened in store.timeline.events(across, across):
            world.fold(event for event in happened if event.at <= moment)
        world.clock = moment
        return world

    def _paged(self, first: int, last: int, read: Callable[[int, int], Iterator[_Item]]) -> Iterator[_Item]:
        """A page at a time, so that no transaction stays open while the caller does as it likes."""
        for start in range(first, last + 1, _PAGE):
            with self._reading():
                page = list(read(start, min(last, start + _PAGE - 1)))
            yield from page
