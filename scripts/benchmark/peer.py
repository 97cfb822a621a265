"""The peer to compare against: the `eventsourcing` package on SQLite, with our events and our code to apply them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import Mapper, StoredEvent
from eventsourcing.utils import get_topic

from ledger import World
from ledger.events import Event
from ledger.games.classic import classic

_CAMPAIGN = UUID(int=1)
_encode, _decode = (
    msgspec.json.Encoder().encode,
    msgspec.json.Decoder(classic.codec.any_event, dec_hook=classic.codec.fill).decode,
)


class Recorded(msgspec.Struct, frozen=True, gc=False):
    originator_id: UUID
    originator_version: int
    event: Event


class MsgspecMapper(Mapper[UUID]):
    """A mapper that is faster than the default one: it builds its decoder once and looks up no topics."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return StoredEvent(_CAMPAIGN, domain_event.originator_version, "event", _encode(domain_event.event))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return Recorded(_CAMPAIGN, stored_event.originator_version, _decode(stored_event.state))


class Peer:
    """An `eventsourcing` application with the same durability as ours: a rollback journal and synchronous EXTRA."""

    def __init__(self, path: Path) -> None:
        settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
        self._application: Application[UUID] = Application(settings | {"MAPPER_TOPIC": get_topic(MsgspecMapper)})
        self._version = 0
        recorder: Any = self._application.recorder
        with recorder.datastore.get_connection(commit=True) as connection, connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode = DELETE")  # its pool has just this one connection
            cursor.execute("PRAGMA synchronous = EXTRA")

    def save(self, events: Iterable[Event]) -> None:
        """Save the events in one durable transaction."""
        recorded = [Recorded(_CAMPAIGN, version, event) for version, event in enumerate(events, self._version + 1)]
        self._application.save(*recorded)
        self._version += len(recorded)

    def replay(self) -> World:
        project: Any = _project
        world: Any = self._application.repository.get(_CAMPAIGN, projector_func=project)
        assert isinstance(world, World)
        return world

    def close(self) -> None:
        self._application.close()


def _project(nothing: None, recorded: Iterable[Recorded]) -> World:
    world = World(classic)
    appliers = world.game.replay.appliers
    for each in recorded:
        appliers[type(each.event)](world, each.event)
    return world
