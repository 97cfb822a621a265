"""How everyone is: the triage screen's data."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, overload

from msgspec import Struct, structs

from ledger import Character, Reader, World, forecast
from ledger.errors import NotFound, Refused
from ledger.facts import Doom, Sheet
from ledger.gametime import Seconds, format_duration, format_moment
from ledger.rules import bleeding, blood, clubs, conditions, infection, shock
from ledger.state import Death, Location
from projections.advice import Advice, advise
from projections.narration import words
from projections.narration.words import plain

_GRAVITY = ("healthy", "wounded", "minor", "major", "severe", "critical", "fatal")
_SHOCK_STAGES = (None, *shock.SIGNS)
_SHOCK_FROM_BLOOD = "clammy-skin"
_When: TypeAlias = Seconds | str | None


# Each audience has a struct of its own, which holds what it may see and so cannot hold more.
class SeenLocation(Struct, frozen=True):
    """What anyone can see of a location."""

    kind: str
    severity: str
    bleeding: str
    tourniquet: str
    conditions: list[str]


class LocationStatus(SeenLocation, frozen=True):
    """`peril` fills a bar: 1 is fatal damage or, with no base hits, full ST. `signs` is to be read aloud."""

    damage: int
    base_hits: int | None
    peril: float
    signs: list[str]


class Seen(Struct, frozen=True):
    """What anyone can see of a character."""

    npc: bool
    alive: bool
    conscious: bool
    incapacitated: bool
    death: Death | None
    conditions: list[str]


class NpcStatus(Seen, frozen=True):
    """An NPC, as players see it."""

    locations: dict[str, SeenLocation]


class OwnStatus(Seen, frozen=True):
    """A character with all their numbers. `penalties` explains each that is below the sheet's."""

    sheet: Sheet
    full_st: int | None
    st: int | None
    dx: int | None
    ma: int | None
    fatigue: int
    shock: str | None
    stabilized: bool
    activity: str
    rested: Seconds
    medic_skill: int | None
    blood_lost: float
    blood_liters: float | None
    broken_ribs: int
    body_damage: int
    stages: dict[str, int]
    penalties: list[str]
    signs: list[str]
    locations: dict[str, LocationStatus]


class CharacterStatus(OwnStatus, frozen=True):
    """A character as the referee sees them: also the death that is coming, and what would stop it."""

    doom: Doom | None
    advice: tuple[Advice, ...]


class Status(Struct, frozen=True):
    """`order` lists the characters by urgency; for players, as they were added. `entry` is the log's newest."""

    campaign: str
    entry: int
    session: int
    clock: Seconds
    time: str
    order: list[str]
    characters: dict[str, CharacterStatus]


class PlayersStatus(Struct, frozen=True):
    """The status without doom, its order, or NPCs' numbers: each character is an `OwnStatus` or an `NpcStatus`."""

    campaign: str
    entry: int
    session: int
    clock: Seconds
    time: str
    order: list[str]
    characters: Mapping[str, Seen]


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
    lost = min(float(character.blood.exactly(now)), 100.0)
    from_blood = _SHOCK_FROM_BLOOD if character.blood_sign == _SHOCK_FROM_BLOOD else None
    stage = max(character.shock, from_blood, key=_SHOCK_STAGES.index)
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
        "blood_lost": round(lost, 2),
        "blood_liters": None
        if sheet.st is None
        else round(float(sheet.st * blood.LITERS_PER_ST * (1 - lost / 100)), 2),
        "broken_ribs": clubs.broken_ribs(character),
        "body_damage": character.body_damage,
        "stages": {name: each.number for name, each in character.stages.items()},
        "penalties": _penalties(character),
        "signs": _signs(character, stage, now),
        "locations": {
            name: LocationStatus(
                **_seen_location(character, at),
                damage=at.damage,
                base_hits=sheet.hits.get(name),
                peril=_peril(character, at),
                signs=_location_signs(character, at, now),
            )
            for name, at in character.locations.items()
        },
    }


def _peril(character: Character, location: Location) -> float:
    sheet = character.sheet
    if base := sheet.hits.get(location.name):
        return round(min(1.0, location.damage / (base * (2 if location.kind == "head" else 4))), 3)
    return round(min(1.0, sheet.points(location.damage) / (sheet.st or location.damage or 1)), 3)


def _seen_location(character: Character, location: Location) -> dict[str, Any]:
    return {
        "kind": location.kind,
        "severity": location.severity,
        "bleeding": location.bleeding,
        "tourniquet": location.tourniquet,
        "conditions": _conditions(character, location.name, "infected" if location.infection != "clean" else None),
    }


def _conditions(character: Character, location: str | None, also: str | None) -> list[str]:
    listed = {it.name for it in character.conditions if it.location == location and not conditions.kind_of(it).part_of}
    return sorted(listed | {also} if also else listed)


def _penalties(character: Character) -> list[str]:
    """`DX 9 = 12, -2 reeling, -1 swollen left arm`."""
    sheet = character.sheet
    st = [(-character.cost(at), plain(at.name)) for at in character.locations.values() if at.damage]
    dx = [
        (
            held.dx,
            " ".join([conditions.kind_of(held).adjective or plain(held.name), plain(held.location or "")]).strip(),
        )
        for held in sorted(character.conditions, key=lambda held: held.dx)
    ]
    explained = []
    for label, full, costs in (
        ("ST", sheet.st, [*st, (-character.body_damage, "whole body")]),
        ("DX", sheet.dx, dx),
        ("MA", sheet.ma, [(character.blood_ma, "blood loss")]),
    ):
        if full is not None and (total := sum(cost for cost, _ in costs)):
            left = max(0, full + total) if label == "MA" else full + total
            explained.append(", ".join([f"{label} {left} = {full}", *(f"{cost} {why}" for cost, why in costs if cost)]))
    return explained


def _signs(character: Character, stage: str | None, now: Seconds) -> list[str]:
    signs = [f"shock, {plain(stage)}: {shock.SIGNS[stage]}"] if stage else []
    if character.blood_sign and character.blood_sign != stage:
        signs.append(f"{plain(character.blood_sign)}: {blood.SIGNS[character.blood_sign]}")
    signs += _condition_signs(character, None, now)
    signs += [words.stage(name, each.number) for name, each in character.stages.items()]
    if character.night:
        places = ", ".join(dict.fromkeys(plain(wound.location) for wound in character.night.wounds))
        signs.append(f"a night check is coming, for: {places}")
    return signs


def _location_signs(character: Character, location: Location, now: Seconds) -> list[str]:
    signs = []
    if location.bleeding != "none":
        held = location.tourniquet != "none"
        signs.append(f"{location.bleeding} bleeding" + (", held" if held else f": {bleeding.SIGNS[location.bleeding]}"))
    if location.tourniquet != "none":
        signs.append(f"tourniquet {location.tourniquet}, unadjusted for {format_duration(now - location.adjusted_at)}")
    if location.infection != "clean":
        signs.append(f"infected for {format_duration((location.infected_until or now) - now)} more: {infection.SIGNS}")
    return signs + _condition_signs(character, location.name, now) + (["no first aid yet"] if location.fresh else [])


def _condition_signs(character: Character, location: str | None, now: Seconds) -> list[str]:
    signs = []
    for held in character.conditions:
        if held.location == location:
            left = f" for {format_duration(held.until - now)}" if held.until else ""
            signs.append(f"{words.condition(held)}{left}: {words.signs(held)}")
    return signs
