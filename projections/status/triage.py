"""The data for the status screen: each character's condition, ordered by urgency for the referee."""

from math import inf
from typing import Any, Literal, TypeAlias, overload

from msgspec import structs

from ledger import Character, Reader, World, forecast
from ledger.engine.risk import risk
from ledger.errors import NotFound, Refused
from ledger.model.gametime import Seconds
from projections.lookahead.advice import advise
from projections.narration import Narrator
from projections.status.views import CharacterStatus, NpcStatus, OwnStatus, PlayersStatus, Status, with_keys_of

_When: TypeAlias = Seconds | str | None


@overload
def status(
    reader: Reader,
    name: str | None = ...,
    *,
    at: int | None = ...,
    time: _When = ...,
    position: int | None = ...,
    for_players: Literal[False] = ...,
) -> Status: ...
@overload
def status(
    reader: Reader,
    name: str | None = ...,
    *,
    at: int | None = ...,
    time: _When = ...,
    position: int | None = ...,
    for_players: bool,
) -> Status | PlayersStatus: ...
def status(
    reader: Reader,
    name: str | None = None,
    *,
    at: int | None = None,
    time: _When = None,
    position: int | None = None,
    for_players: bool = False,
) -> Status | PlayersStatus:
    """Return the status of every character who has not retired, or of the one named.

    It is the current status, or the one just after entry `at`, at game time `time`, or at story position `position`.
    """
    with reader.reading():
        if for_players and at is not None and not reader.steps_of(at):
            raise NotFound(f"entry {at} is not in the story")  # and players are not told why
        world, narrator = reader.state(at=at, time=time, position=position), Narrator(reader, for_players=for_players)
        if name is None:
            cast = world.cast()
        else:
            cast = [reader.character(name, at=at, time=time, position=position, for_players=for_players)]
        if name is not None and cast[0].retired_at is not None:
            raise Refused(f"{cast[0].name} has retired, and has a `history` but no status")
        calendar, steps = narrator.calendar, reader.steps()
        heading = narrator.text(world.name), reader.newest(), world.session, world.clock, calendar.format(world.clock)
        start = None if calendar.start is None else calendar.format(0)
        about = steps, world.game.name, {name: it.words for name, it in world.game.causes.items() if it.words}
        if for_players:
            known = (narrator.character(each) for each in cast if narrator.knows_of(each.name))
            seen = {each.name: _as_seen(world, each, narrator) for each in known}
            return PlayersStatus(*heading, list(seen), seen, start, list(seen), *about)
    shown = {character.name: _with_doom(world, character) for character in cast}
    order = sorted(shown, key=lambda each: _urgency(shown[each]))
    return Status(*heading, order, {each: shown[each] for each in order}, start, list(shown), *about)


def _as_seen(world: World, character: Character, narrator: Narrator) -> NpcStatus | OwnStatus:
    """Return the players' view of a character. One who is now an NPC is shown as an NPC at earlier times too."""
    return (
        as_npc(world, character)
        if character.sheet.npc or narrator.is_npc(character.name)
        else numbers(world, character)
    )


def as_npc(world: World, character: Character) -> NpcStatus:
    glimpsed = structs.asdict(world.game.glimpse(world, character)) | _seen(character)
    return structs.replace(with_keys_of(world.game.glimpsed, NpcStatus)(**glimpsed), npc=True)


def numbers(world: World, character: Character) -> OwnStatus:
    """Describe one character without any forecast."""
    return with_keys_of(world.game.description, OwnStatus)(**_own(world, character))


def _with_doom(world: World, character: Character) -> CharacterStatus:
    doom, chance = forecast(world, character.name), risk(world, character.name)
    own: dict[str, Any] = {
        "doom": doom,
        "risk": chance,
        "advice": advise(world, character, doom) if doom or chance else (),
    }
    return with_keys_of(world.game.description, CharacterStatus)(**_own(world, character), **own)


def _urgency(shown: CharacterStatus) -> tuple[bool, float, float, bool, int]:
    """Put first whoever could die soonest, and of those the likeliest to."""
    soonest = min(shown.doom.at if shown.doom else inf, shown.risk.soonest if shown.risk else inf)
    worst = max((location.gravity for location in shown.locations.values()), default=0)
    return not shown.alive, soonest, -shown.risk.percent if shown.risk else 0, not shown.incapacitated, -worst


def _seen(character: Character) -> dict[str, Any]:
    return {
        "npc": character.sheet.npc,
        "alive": character.life != "dead",
        "conscious": character.life == "conscious",
        "incapacitated": character.incapacitated,
        "death": character.death,
    }


def _own(world: World, character: Character) -> dict[str, Any]:
    rested = character.rest.at(character.own_time(world.clock))
    own = {"sheet": character.sheet, "activity": character.activity, "rested": rested}
    return structs.asdict(world.game.describe(world, character)) | _seen(character) | own
