"""Finding an entry in the story, and the world as it was at an earlier point."""

from ledger.engine.world import World
from ledger.errors import Invalid, NotFound
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.fields import name_of
from ledger.model.gametime import Seconds
from ledger.storage.store import Store


def positions_of(store: Store, entry: int) -> list[int]:
    """Return an entry's positions in the story. Raises `NotFound`, with the reason, if it has none."""
    head, _ = store.log.head()
    if not 1 <= entry <= head:
        raise NotFound(f"there is no entry {entry}: the log runs from 1 to {head}")
    if positions := store.timeline.positions(entry):
        return positions
    if undo := store.timeline.undone_by(entry):
        raise NotFound(f"entry {entry} is not in the story: entry {undo} undid it")
    command = store.log.entry(entry).command
    if isinstance(command, Amend):
        raise NotFound(f"entry {entry} is an amend, and what it put in the story is known as entry {command.entry}")
    if isinstance(command, Undo | Redo | Retract) or (isinstance(command, Insert) and command.alongside):
        raise NotFound(f"entry {entry} is no part of the story: it is `{name_of(command)}`")
    raise NotFound(f"entry {entry} is not in the story: it has been retracted")


def world_before(store: Store, entry: int) -> World:
    return store.world_at(positions_of(store, entry)[0] - 1)


def world_then(store: Store, at: int | None, time: Seconds | str | None, position: int | None = None) -> World:
    """Return the world just after an entry, at a time, or just after a position. With none, return the present."""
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
        raise NotFound(f"{calendar.format(moment)} is not in the story: the clock is at {calendar.format(now.clock)}")
    across = store.timeline.first("clock", moment + 1)
    world = store.world_at(across - 1)
    for happened in store.timeline.events(across, across):
        world.fold(event for event in happened if event.at <= moment)
    world.clock = moment
    return world
