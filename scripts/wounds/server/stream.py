"""Server-sent events: one for each entry, whoever wrote it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from itertools import count

import msgspec
from anyio import to_thread
from msgspec import Struct

from ledger import LedgerError, Reader, events, spell
from ledger.vocabulary import AnyEvent
from projections.narration import Line, Narrator

_POLL = 0.2  # seconds; the command line writes from another process, so only the file can tell of it
_POLLS_TO_A_HEARTBEAT = 75
_BATCH = 100


class Update(Struct, frozen=True, omit_defaults=True):
    """`rewrites`: it changed the past, so read the status again. Players get no `command` or `events`."""

    entry: int
    rewrites: bool
    lines: list[Line]
    command: str | None = None
    events: tuple[AnyEvent, ...] | None = None


async def follow(reader: Reader, after: int, *, for_players: bool, stays: Callable[[], bool]) -> AsyncIterator[bytes]:
    """`stays` is asked before anything is sent: the server may be stopping, or the token revoked."""
    yield b"retry: 1000\nid: %d\n\n" % after
    for poll in count(1):
        try:
            if not stays():
                return
            newest, updates = await to_thread.run_sync(_since, reader, after, for_players)
        except LedgerError:
            return
        for update in updates:
            yield b"id: %d\ndata: %s\n\n" % (update.entry, msgspec.json.encode(update))
        if newest == after:
            await asyncio.sleep(_POLL)
        if not poll % _POLLS_TO_A_HEARTBEAT:
            yield b": still here\n\n"
        after = newest


def _since(reader: Reader, after: int, for_players: bool) -> tuple[int, list[Update]]:
    updates = []
    with reader.reading():
        narrator = Narrator(reader, for_players=for_players)
        for entry in reader.entries(after=after, limit=_BATCH):
            after = entry.entry
            rewrites = bool(entry.rewrite) or isinstance(entry.events[0], events.Undone | events.Redone)
            if for_players:
                # As the entry stands now, not as it was written: it may have been undone or amended since.
                lines = [line for step in reader.steps_of(after) for line in narrator.lines(step) if line.in_story]
                updates += [Update(after, rewrites, lines)] if lines or rewrites else []
            else:
                lines = [line for event in entry.events if (line := narrator.line(event, after, entry.recorded))]
                updates.append(
                    Update(after, rewrites, [it for it in lines if it.in_story], spell(entry.command), entry.events)
                )
    return after, updates
