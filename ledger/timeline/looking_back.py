"""The world as it was at an earlier point of the story."""

from ledger.engine.world import World
from ledger.errors import Invalid, NotFound
from ledger.model.gametime import Seconds
from ledger.storage.store import Store
from ledger.timeline.changes import positions_of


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
