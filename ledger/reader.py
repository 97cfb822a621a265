"""The read-only half of the library's API. Projections get only this."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from ledger.engine.entries import Entry, Passage, Step
from ledger.engine.fishing import require_first_throw, require_no_blow_on_an_npc, require_no_dice
from ledger.engine.game import Game
from ledger.engine.masks import Overlay
from ledger.engine.notebook import Notebook
from ledger.engine.permission import as_meant, as_player
from ledger.engine.telling import Voice
from ledger.engine.world import World
from ledger.engine.wrapping import as_played
from ledger.errors import Invalid, NotFound, Option, Refused
from ledger.model import limits, names
from ledger.model.calendar import Calendar
from ledger.model.character import Character
from ledger.model.commands import Command
from ledger.model.commands.corrections import Undo
from ledger.model.gametime import Seconds
from ledger.model.progress import Task
from ledger.storage import transfer
from ledger.storage.chain import naming_file
from ledger.storage.risks import kept_risks
from ledger.storage.upkeep import CheckedStore
from ledger.timeline.changes import last_undone, newest_actions
from ledger.timeline.fellows import fellows_of
from ledger.timeline.looking_back import positions_of, world_before, world_then
from ledger.timeline.merging import Branch, branch_of
from ledger.timeline.what_if import WhatIf

_Item = TypeVar("_Item")
_FIRST_PAGE, _PAGE = 8, 256
_RANGE = re.compile(r"(-?[0-9]{1,16})(?:\s*(?:-|\u2013|\.\.)\s*([0-9]{1,16}))?")


class Reader:
    """Read-only access to a campaign: its log as it was written, and its story after undos and corrections."""

    def __init__(self, store: CheckedStore) -> None:
        self._store = store

    @property
    def path(self) -> Path:
        """The campaign's file."""
        return self._store.file.path

    @property
    def game(self) -> Game:
        """The game that is played now."""
        with self._reading():
            first = self._store.log.game
            return self._store.present()[0].game if first.definition else first  # only a file can be replaced

    def voice(self) -> Voice:
        """Return the `Voice` for writing sentences about events, with the current calendar."""
        with self._reading():
            return self._store.present()[0].voice

    def reading(self) -> AbstractContextManager[None]:
        """Open a read transaction: all reads inside it see the same data, whatever others write meanwhile."""
        return self._store.transaction(write=False, ours=False)

    @contextmanager
    def private_copy(self) -> Iterator["Reader"]:
        """Yield a reader of a temporary copy of the campaign, so that this object can write during a long read."""
        with closing(self._store.file.private_copy()) as file:
            yield Reader(CheckedStore(file))

    def newest(self) -> int:
        """Return the newest entry's number."""
        with self._reading():
            return self._store.log.head()[0]

    def hash_of(self, entry: int) -> str | None:
        """Return an entry's chained hash, which also covers all earlier entries, or None if there is no such entry."""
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
        """Return a copy of the world: now, just after entry `at`, at a `time`, or just after a `Passage`'s `position`.

        It leaves out the retired. `dead=False` leaves out the dead too, which is faster if there are many.
        `for_players` redacts the characters who are hidden now, secret names and the affliction definitions, but not
        the seed or the NPCs' numbers.
        """
        with self._reading():
            world = world_then(self._store, at, time, position).detached(dead=dead)
            if for_players:
                world.keep_secrets(self._store.present()[0])
            return world

    def state_to_follow(self, position: int) -> World:
        """Return the world just after a position, to apply later events to. Use it inside `reading()`.

        Unlike a copy from `state`, it has the dead and the retired, whom it reads from the file as they are needed.
        """
        with self._reading():
            return self._store.world_at(position)

    def as_players_mean(self, command: Command) -> Command:
        """Resolve a command's names and groups among only the characters that players know of. Raises `NotFound`."""
        with self._reading():
            return as_meant(self.state(for_players=True), self._store.present()[0], as_played(self.game, command))

    def as_player(self, player: str, command: Command) -> Command:
        """Return a player's command, ready to execute. Raises `Refused` if that player may not give it."""
        with self._reading():
            if not isinstance(command, Undo):
                today = self._store.present()[0]
                command = as_player(self.state(for_players=True), today, player, as_played(today.game, command))
                require_first_throw(today, player, command, lambda name: self.story(naming=name, since=today.clock))
                return command
            action = [self._store.log.entry(number) for number in self.undoable()]
            authors = {names.fold(entry.author or "") for entry in action} - {names.REFEREE}
            if command not in (Undo(), Undo(1)) or authors != {names.fold(player)} or action[0].entry != self.newest():
                raise Refused("a player can undo only their own action, while it is the newest")
            require_no_blow_on_an_npc(self.state(), action)
            require_no_dice(action)
            return command

    def character(
        self,
        name: str,
        *,
        at: int | None = None,
        time: Seconds | str | None = None,
        position: int | None = None,
        for_players: bool = False,
    ) -> Character:
        """Return a copy of a living, dead or retired character, matching the name as a command would.

        Any name that they have had works at any point. With `for_players`, anyone hidden now is not found, or
        is as the players last saw them.
        """
        with self._reading():
            now, then = self._store.present()[0], world_then(self._store, at, time, position)
            if not for_players:
                return self.game.codec.copy(then.character(then.name_now(now.first_name_of(name))))
            known = now.as_players_know(name)
            if known.last_seen and (found := then.counterpart(known)) and found.last_seen == known.last_seen:
                then = world_before(self._store, known.last_seen.entry)
            if not (found := then.counterpart(known)):
                raise NotFound(f"{known.public_names[-1]} was not in the story then")
            found, public = self.game.codec.copy(found), known.public_name(found.name)
            if public != found.name:
                found.former_names, found.name = found.names, public
            return found

    def ever_named(self, name: str) -> Character | None:
        """Return a copy of the current state of the character who has or had that name, or None if nobody has."""
        with self._reading():
            world = self._store.present()[0]
            found = world.ever_named(name)  # the dead and the retired come as copies
            return world.game.codec.copy(found) if found and found.name in world.playing else found

    def names(self) -> list[str]:
        """Return every name that any character has, or has had."""
        with self._reading():
            return self._store.present()[0].all_names()

    def everyone(self, *, position: int | None = None) -> list[Character]:
        """Return a copy of each character who has joined, the retired too: now, or just after a `position`."""
        with self._reading():
            world = world_then(self._store, None, None, position)
            found = {each.order: each for name in world.all_names() if (each := world.ever_named(name))}
            return [self.game.codec.copy(found[order]) for order in sorted(found)]

    def secret_names(self) -> list[str]:
        """Return every name that the players do not know."""
        with self._reading():
            now = self._store.present()[0]
            borne = [name for each in now.secretive() for name in each.names if name not in each.public_names]
            return list(dict.fromkeys([*borne, *(mask.name for mask in now.masks)]))

    def calendar(self) -> Calendar:
        """Return the calendar of the current house rules, which formats and parses game times."""
        return self.voice().calendar

    def recorded(self, entry: int) -> str:
        """Return the real-world time at which an entry was written."""
        with self._reading():
            if not 1 <= entry <= self.newest():
                raise NotFound(f"there is no entry {entry}")
            return self._store.log.recorded(entry)

    def action_of(self, entry: int) -> int | None:
        """Return the first entry of the action that an entry is part of, or None if it was written alone."""
        with self._reading():
            return self._store.log.action_of(entry)

    def fellows_of(self, entry: int) -> dict[str, int]:
        """Return the entry for each target of the command that wrote this one, if it had several."""
        with self._reading():
            return fellows_of(self._store, entry)

    def replay(self) -> World:
        """Rebuild the world from the story's first event, without using snapshots."""
        with self._reading():
            story = self._store.world_at(limits.ENTRY, from_start=True)
            return Overlay.of(self._store.present()[0].masks, story).over(story)

    def story(
        self,
        *,
        session: int | str | None = None,
        fight: int | str | None = None,
        naming: str | None = None,
        since: Seconds = 0,
        from_entry: int | None = None,
        positions: tuple[int, int] | None = None,
        until: int | None = None,
        last: int | None = None,
    ) -> Iterator[Passage]:
        """Yield the entries that are in effect, in story order.

        Each argument is a filter: a `session` such as 2, "last" or "1-2" (0 is before the first), steps `naming` a
        character by any of their names, steps that end at or after the time `since`, steps from `from_entry` on, an
        inclusive range of `positions`, steps `until` a position, or the `last` N steps. A `fight` is given like a
        session, and in place of one. A range of fights takes in what happened between them.
        """
        if session is not None and fight is not None:
            raise Invalid("give ", Option("session"), " or ", Option("fight"), ", but not both")
        with self._reading():
            timeline = self._store.timeline
            first, end = timeline.first("clock", since) if since else 1, timeline.end()
            if session is not None:
                numbers = self.session_numbers(session)
                first = max(first, timeline.first("session", numbers.start))
                end = timeline.first("session", numbers.stop) - 1
            if fight is not None:
                numbers = self.fight_numbers(fight)
                first, end = max(first, timeline.fight(numbers[0])[0]), timeline.fight(numbers[-1])[1]
            if from_entry is not None:
                first = max(first, positions_of(self._store, from_entry)[0])
            if positions is not None:
                first, end = max(first, positions[0]), min(end, positions[1])
            if until is not None:
                end = min(end, until)
            if last is not None:
                first = max(first, end - last + 1)
            named = self._store.present()[0].ever_named(naming) if naming else None
            called = named.names if named else [naming] if naming else []
        return self._paged(first, end, lambda start, stop: timeline.passages(start, stop, called))

    def entries(self, *, after: int = 0, limit: int | None = None) -> Iterator[Entry]:
        """Yield the log's entries in the order they were written, including those that were undone."""
        end = min(self.newest(), limits.ENTRY if limit is None else after + limit)
        log = self._store.log
        return self._paged(after + 1, end, lambda *page: (row.decode(log.game.codec) for row in log.rows(*page)))

    def jsonl(self) -> Iterator[bytes]:
        """Yield the log as jsonl, one line per entry. Raises `BadFile` if an entry or the story is damaged."""
        with naming_file(self.path):
            yield from transfer.checked_lines(self._paged(1, self.newest(), self._store.log.rows))
        self.replay()

    def entry_with_key(self, key: str) -> int | None:
        """Return the number of the entry that was written with this idempotency key, or None."""
        with self._reading():
            row = self._store.log.with_key(key)
            return row.entry if row else None

    def fingerprint(self) -> str:
        """Return a hash that identifies the campaign. Its forks and backups share it, and no other campaign does."""
        with self._reading():
            return sha256(transfer.line(next(self._store.log.rows(1, 1)))).hexdigest()

    def fork_from(self, other: "Reader") -> Branch:
        """Return what this copy of a campaign has since it parted from another. Raises `Refused` if it is no copy."""
        with self._reading(), other._reading():
            return branch_of(self._store, other._store)

    def session_numbers(self, session: int | str) -> range:
        """Return the sessions that a number, `last`, or a range such as `1-2` stands for. Raises `NotFound`."""
        with self._reading():
            return _numbers("session", session, 0, self._store.present()[0].session)

    def fight_numbers(self, fight: int | str | None = None) -> range:
        """Return the fights that a number, `last`, or a range stands for, or all of them. Raises `NotFound`."""
        with self._reading():
            newest = self._store.timeline.fights()
        return range(1, newest + 1) if fight is None else _numbers("fight", fight, 1, newest)

    def steps_of(self, entry: int) -> list[Passage]:
        """Return an entry's current steps: one, several for a split span, or none if it is not in the story."""
        with self._reading():
            return self._store.timeline.passages_of(entry)

    def undone_by(self, entry: int) -> int | None:
        """Return the number of the undo that took an entry back, or None if it is not undone."""
        with self._reading():
            return self._store.timeline.undone_by(entry)

    def corrections(self, *, after: int = 0, reaching: Iterable[int] | None = None) -> list[Entry]:
        """Return the amends, inserts and retracts in effect, oldest first.

        With `reaching`, return only those that inserted or replayed one of those entries.
        """
        with self._reading():
            timeline = self._store.timeline
            if reaching is None:
                numbers = timeline.corrections(after)
            else:
                numbers = sorted({each for entry in reaching for each in timeline.reaching(entry) if each > after})
            return [self._store.log.entry(number) for number in numbers]

    def replaced_by(self, correction: int) -> list[Step]:
        """Return the steps that a correction replayed, as they were before it."""
        with self._reading():
            return list(self._store.timeline.displaced_by(correction))

    def state_before(self, entry: int) -> World:
        """Return a copy of the world just before an entry."""
        with self._reading():
            return world_before(self._store, entry).detached(dead=True)

    def undoable(self) -> list[int]:
        """Return the entries that `undo` would take back, newest first."""
        with self._reading():
            return next(iter(newest_actions(self._store, 1)), [])

    def redoable(self) -> list[int]:
        """Return the entries that `redo` would restore, oldest first."""
        with self._reading():
            return last_undone(self._store)

    def steps(self) -> int:
        """Return the number of steps in the story, which is also the last step's position."""
        with self._reading():
            return self._store.timeline.end()

    def what_if(self, entry: int) -> WhatIf:
        """Return a `WhatIf` for trying corrections from an entry on. Use it inside `reading()`.

        If the entry was inserted into a span, it starts at the beginning of that span.
        """
        with self._reading():
            start = self._store.timeline.outside_spans(positions_of(self._store, entry)[0])
            steps = (passage.step for passage in self.story(positions=(start, limits.ENTRY)))
            return WhatIf(self._store.world_at(start - 1), steps, self.newest() + 1)

    def notebook(self) -> Notebook:
        """Return the risks that recent writes worked out. They are a cache, and change no result."""
        with self._reading():
            return Notebook(kept_risks(self._store.file) if self._store.log.game.definition else {})

    def _reading(self) -> AbstractContextManager[None]:
        return self._store.transaction(write=False)

    def _paged(self, first: int, last: int, read: Callable[[int, int], Iterator[_Item]]) -> Iterator[_Item]:
        """Yield items, reading a page at a time so that no transaction stays open while the caller's code runs."""
        with Task("Reading", last - first + 1) as task:
            size = _FIRST_PAGE  # many callers stop early
            while first <= last:
                with self._reading():
                    page = list(read(first, min(last, first + size - 1)))
                yield from page
                task.advance(size)
                first, size = first + size, min(2 * size, _PAGE)


def _numbers(kind: str, typed: int | str, lowest: int, newest: int) -> range:
    """Read which sessions or fights are meant."""
    if not (found := _RANGE.fullmatch(str(typed).strip().lower().replace("last", str(newest)))):
        raise Invalid(f"give a {kind} as a number, as `last`, or as a range such as 1-2, not {typed!r:.80}")
    first, last = int(found[1]), int(found[2] or found[1])
    for number in (first, last):
        if not lowest <= number <= newest:
            known = f"they run from 1 to {newest}" if newest else "none has been started"
            raise NotFound(f"there is no {kind}{f' {number}' if number or newest else ''}: {known}")
    return range(min(first, last), max(first, last) + 1)
