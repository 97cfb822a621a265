"""Each machine's path through the story."""

from msgspec import Struct, field

from ledger import Reader, World, events
from ledger.evolve import evolve
from ledger.machines.moves import move_of
from ledger.values import names
from ledger.values.gametime import Seconds

# Those whose states the players' status shows of an NPC.
_SEEN_FROM_OUTSIDE = ("severity", "bleeding", "tourniquet", "infection", "life")


class Move(Struct, frozen=True):
    """A change of state, by the `event` of that kind. `location` is null for the whole body.

    One move of a ladder, such as severity, may pass several rungs.
    """

    entry: int
    at: Seconds
    location: str | None
    machine: str
    from_: str = field(name="from")
    to: str
    event: str


class States(Struct, frozen=True):
    moves: list[Move]


def states(reader: Reader, name: str, location: str | None = None, *, for_players: bool = False) -> States:
    """Every change in the state of a character's machines, or of one location's, as the story now stands."""
    with reader.reading():
        character, world, found = reader.character(name, for_players=for_players), World(), []
        if location is not None:
            location = names.match_location(location, character.locations, character.name)
        from_outside = for_players and character.sheet.npc
        for passage in reader.story(naming=character.name, since=character.joined_at):
            for event in passage.step.events:
                if not (isinstance(event, events.CharacterEvent) and event.who in character.names):
                    continue
                if (move := move_of(world, event)) and move.source != move.dest:
                    entry, tag = passage.step.entry, str(event.__struct_config__.tag)
                    found.append(Move(entry, event.at, move.location, move.machine, move.source, move.dest, tag))
                evolve(world, event)
    wanted = (move for move in found if location in (None, move.location))
    return States([move for move in wanted if not from_outside or move.machine in _SEEN_FROM_OUTSIDE])
