"""How everyone is: the triage screen's data."""

from typing import Any, Literal, TypeAlias, get_args, overload

from msgspec import structs

from ledger import Character, Reader, World, forecast, rulebook
from ledger.errors import NotFound, Refused
from ledger.state import Location
from ledger.values.facts import Severity
from ledger.values.gametime import Seconds
from projections.lookahead.advice import advise
from projections.narration import Narrator
from projections.status.signs import of_a_location, of_the_body, penalties
from projections.status.views import (
    CharacterStatus,
    LocationStatus,
    NpcStatus,
    OwnStatus,
    PlayersStatus,
    SeenLocation,
    Status,
)

_GRAVITY = get_args(Severity)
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
    """Everyone who has not retired, or one of them: now, just after entry `at`, at a `time`, or at a `position`."""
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
        if for_players:
            known = (narrator.character(each) for each in cast if narrator.knows_of(each.name))
            seen = {each.name: _as_seen(world, each, narrator) for each in known}
            return PlayersStatus(*heading, list(seen), seen, start, list(seen), steps)
    shown = {character.name: describe(world, character) for character in cast}
    order = sorted(shown, key=lambda each: _urgency(shown[each]))
    return Status(*heading, order, {each: shown[each] for each in order}, start, list(shown), steps)


def _as_seen(world: World, character: Character, narrator: Narrator) -> NpcStatus | OwnStatus:
    """One who is an NPC now was one then, whatever the sheet said."""
    return as_npc(character) if character.sheet.npc or narrator.is_npc(character.name) else numbers(world, character)


def numbers(world: World, character: Character) -> OwnStatus:
    """One character without any forecast."""
    return OwnStatus(**_own(world, character))


def describe(world: World, character: Character) -> CharacterStatus:
    doom = forecast(world, character.name)
    return CharacterStatus(**_own(world, character), doom=doom, advice=advise(world, character, doom) if doom else ())


def _urgency(shown: CharacterStatus) -> tuple[bool, float, bool, int]:
    worst = max(_GRAVITY.index(location.severity) for location in shown.locations.values())
    return not shown.alive, shown.doom.at if shown.doom else float("inf"), not shown.incapacitated, -worst


def as_npc(character: Character) -> NpcStatus:
    locations = {name: SeenLocation(**_seen_location(character, at)) for name, at in character.locations.items()}
    return structs.replace(NpcStatus(**_seen(character), locations=locations), npc=True)


def _seen(character: Character) -> dict[str, Any]:
    return {
        "npc": character.sheet.npc,
        "alive": character.life != "dead",
        "conscious": character.life == "conscious",
        "incapacitated": character.incapacitated,
        "death": character.death,
        "conditions": _conditions(character, None, character.blood_sign),
    }


def _own(world: World, character: Character) -> dict[str, Any]:
    sheet, now = character.sheet, character.own_time(world.clock)
    stage = rulebook.shown_stage(character)
    return _seen(character) | {
        "sheet": sheet,
        "full_st": sheet.st,
        "st": character.st,
        "dx": character.dx,
        "ma": rulebook.ma_left(character, world.rules),
        "fatigue": character.fatigue,
        "shock": stage,
        "stabilized": character.stabilized,
        "activity": character.activity,
        "rested": character.rest.at(now),
        "medic_skill": sheet.medic_skill,
        "supplies": sheet.supplies,
        "blood_lost": round(rulebook.percent_lost(character, now), 2),
        "blood_liters": rulebook.liters_left(character, now),
        "broken_ribs": rulebook.broken_ribs(character),
        "body_damage": character.body_damage,
        "stages": {name: each.number for name, each in character.stages.items()},
        "penalties": penalties(character, world.rules),
        "signs": of_the_body(character, stage, now, world.rules),
        "locations": {
            name: LocationStatus(
                **_seen_location(character, at),
                damage=at.damage,
                base_hits=sheet.hits.get(name),
                peril=(peril := rulebook.peril(character, at, world.rules)),
                shade=rulebook.shade(at, peril),
                signs=of_a_location(character, at, now, world.rules),
            )
            for name, at in character.locations.items()
        },
    }


def _seen_location(character: Character, location: Location) -> dict[str, Any]:
    return {
        "kind": location.kind,
        "severity": location.severity,
        "bleeding": location.bleeding,
        "tourniquet": location.tourniquet,
        "conditions": _conditions(character, location.name, "infected" if location.infection != "clean" else None),
    }


def _conditions(character: Character, location: str | None, also: str | None) -> list[str]:
    listed = {it.name for it in character.conditions if it.location == location and not rulebook.kind_of(it).part_of}
    return sorted(listed | {also} if also else listed)
