"""Server-sent events: one for each entry, whoever wrote it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import count

import msgspec
from anyio import to_thread
from msgspec import Struct, structs

from ledger import Campaign, Entry, LedgerError, Reader, World
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.corrections import Redo, Undo
from ledger.model.events.base import AnyEvent, Event
from projections.changes import Change, outcomes
from projections.lookahead.dangers import Danger, dangers
from projections.narration import EntryEvents, Line, Narrator, sentences
from projections.narration.sentences import together
from wounds.server.shelf import Served

_POLL = 0.2  # seconds; the command line writes from another process, so the file has to be polled
_POLLS_TO_A_HEARTBEAT = 75
_BATCH = 100


class Update(Struct, frozen=True, omit_defaults=True):
    """An entry. `rewrites`: it changed the past, so read the status again. Players get that, and the sentences.

    `lines` tell each event, and the last entry of an action has its `summary`.
    `changes` and `warnings` are as a write's answer has them. Entries that come at once share those of the last.
    """

    entry: int
    rewrites: bool
    lines: list[Line]
    command: str | None = None
    data: AnyCommand | None = None
    events: tuple[AnyEvent, ...] | None = None
    changes: list[Change] | None = None
    warnings: list[Danger] | None = None
    action: int | None = None
    summary: list[Line] = []


async def follow(served: Served, after: int, *, for_players: bool, stays: Callable[[], bool]) -> AsyncIterator[bytes]:
    """Yield a server-sent event for each entry after `after`, including new ones as they are written.

    The stream ends once `stays`, checked before each poll, returns false: the server is stopping or the token revoked.
    """
    follower = _Follower(served, after, for_players)
    for poll in count():
        try:
            if not stays():
                return
            updates = await to_thread.run_sync(follower.news)
        except LedgerError:
            return
        if not poll:  # sent after the first read, so that a client that waits for it misses no change
            yield b"retry: 1000\nid: %d\n\n" % after
        for update in updates:
            yield b"id: %d\ndata: %s\n\n" % (update.entry, msgspec.json.encode(update))
        if follower.caught_up:
            await asyncio.sleep(_POLL)
        if poll and not poll % _POLLS_TO_A_HEARTBEAT:
            yield b": still here\n\n"


class _Follower:
    def __init__(self, served: Served, after: int, for_players: bool) -> None:
        self._served = served
        self._after = after
        self._for_players = for_players
        self._stamp: object = None
        self._last: Entry | None = None  # entry `after`, as it was read
        self._seen: World | None = None  # the world when it last caught up
        self.caught_up = False

    def news(self) -> list[Update]:
        stamp, self._stamp = self._stamp, self._served.stamp()
        if self.caught_up and self._stamp == stamp:
            return []
        with Campaign.open(self._served.path) as reader, reader.reading():
            updates = self._updates(reader)
            self._after = updates[-1].entry if updates else self._after
            self._last = self._last_told(reader)
            self.caught_up = self._after >= reader.newest()
            if self._for_players:
                return [update for update in updates if update.lines or update.rewrites]
            if self._seen and not updates:
                return []
            before, self._seen = self._seen, reader.state() if self.caught_up else None
        if before and (now := self._seen):
            changes = list(outcomes(before, now)) if any(update.rewrites for update in updates) else []
            updates[-1] = structs.replace(updates[-1], changes=changes, warnings=dangers(before, now))
        return updates

    def _last_told(self, reader: Reader) -> Entry | None:
        return next(reader.entries(after=self._after - 1, limit=1), None)

    def _updates(self, reader: Reader) -> list[Update]:
        # The file was replaced by one with a different or shorter log, so the client must reload.
        if self._after > reader.newest() or (self._last and self._last != self._last_told(reader)):
            return [Update(reader.newest(), True, [])]
        narrator = Narrator(reader, for_players=self._for_players)
        updates: list[Update] = []
        for entries in together(reader.entries(after=self._after), lambda it: it.command):
            updates += self._of_an_action(reader, entries, narrator)
            if len(updates) >= _BATCH:
                break
        return updates

    def _of_an_action(self, reader: Reader, entries: list[Entry], narrator: Narrator) -> list[Update]:
        parts = [EntryEvents(it.entry, self._events(reader, it)) for it in entries]
        updates = [self._update(entry, part, narrator) for entry, part in zip(entries, parts, strict=True)]
        last = max((n for n, it in enumerate(updates) if it.lines), default=0)
        summary = sentences(narrator, parts, entries[0].recorded, now=True)
        updates[last] = structs.replace(updates[last], summary=summary)
        return updates

    def _events(self, reader: Reader, entry: Entry) -> Sequence[Event]:
        """Players hear of an entry as it stands now, not as it was written: it may have been undone or amended."""
        if self._for_players:
            return [event for passage in reader.steps_of(entry.entry) for event in passage.step.events]
        return entry.events

    def _update(self, entry: Entry, part: EntryEvents, narrator: Narrator) -> Update:
        number, rewrites = entry.entry, bool(entry.rewrite) or isinstance(entry.command, Undo | Redo)
        told = narrator.lines(part.events, number, entry.recorded)
        if self._for_players:
            return Update(number, rewrites, told)
        return Update(
            number, rewrites, told, narrator.spell(entry.command), entry.command, entry.events, action=entry.action
        )
