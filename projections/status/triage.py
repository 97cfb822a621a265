"""How everyone is: the triage screen's data."""

from typing import Any, Literal, TypeAlias, get_args, overload

from msgspec import structs

from ledger import Character, Reader, World, forecast, rulebook
from ledger.errors import NotFound, Refused
from ledger.state import Location
from ledger.values.facts import Severity
from ledger.values.gametime import Seconds, format_moment
from projections.lookahead.advice import advise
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
    for_players: Literal[False] = ...,
) -> Status: ...
@overload
def status(
    reader: Reader, name: str | None = ..., *, at: int | None = ..., time: _When = ..., for_players: bool
) -> Status | PlayersStatus: ...
def status(
    reader: Reader, name: str | None = None, *, at: int | None = None, time: _When = None, for_players: bool = False
) -> Status | PlayersStatus:
    """Everyone who has not retired, or one of them: now, just after entry `at`, or at a `time`."""
    if for_players:
        return _for_players(reader, name, at, time)
    with reader.reading():
        (world, cast), newest = _cast(reader, name, at, time), reader.newest()
    shown = {character.name: describe(world, character) for character in cast}
    order = sorted(shown, key=lambda each: _urgency(shown[each]))
    characters = {each: shown[each] for each in order}
    return Status(world.name, newest, world.session, world.clock, format_moment(world.clock), order, characters)


def _for_players(reader: Reader, name: str | None, at: int | None, time: _When) -> PlayersStatus:
    with reader.reading():
        if at is not None and not reader.steps_of(at):
            raise NotFound(f"entry {at} is not in the story")  # and players are not told why
        (world, cast), newest = _cast(reader, name, at, time), reader.newest()
        # One who is an NPC now was one then, whatever the sheet said.
        npcs = {each.name for each in cast if each.sheet.npc or reader.character(each.name).sheet.npc}
    shown = {each.name: as_npc(each) if each.name in npcs else numbers(world, each) for each in cast}
    return PlayersStatus(world.name, newest, world.session, world.clock, format_moment(world.clock), list(shown), shown)


def _cast(reader: Reader, name: str | None, at: int | None, time: _When) -> tuple[World, list[Character]]:
    world = reader.state(at=at, time=time)
    if name is None:
        return world, world.cast()
    character = reader.character(name, at=at, time=time)
    if character.retired_at is not None:
        raise Refused(f"{character.name} has retired, and has a `history` but no status")
    return world, [character]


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
        "dx": None if sheet.dx is None else sheet.dx + sum(held.dx for held in character.conditions),
        "ma": None if sheet.ma is None else max(0, sheet.ma + character.blood_ma),
        "fatigue": character.fatigue,
        "shock": stage,
        "stabilized": character.stabilized,
        "activity": character.activity,
        "rested": character.rest.at(now),
        "medic_skill": sheet.medic_skill,
        "blood_lost": round(rulebook.percent_lost(character, now), 2),
        "blood_liters": rulebook.liters_left(character, now),
        "broken_ribs": rulebook.broken_ribs(character),
        "body_damage": character.body_damage,
        "stages": {name: each.number for name, each in character.stages.items()},
        "penalties": penalties(character),
        "signs": of_the_body(character, stage, now),
        "locations": {
            name: LocationStatus(
                **_seen_location(character, at),
                damage=at.damage,
                base_hits=sheet.hits.get(name),
                peril=rulebook.peril(character, at),
                signs=of_a_location(character, at, now),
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
