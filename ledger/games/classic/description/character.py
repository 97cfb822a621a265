"""The status description of a whole character: gauges, marks and suggested actions."""

from collections.abc import Iterator

from ledger.games.classic import stages
from ledger.games.classic.character import Character
from ledger.games.classic.description.keys import NpcKeys, OwnKeys
from ledger.games.classic.description.locations import describe_location, glimpse_location
from ledger.games.classic.game import World, kind_of
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.trauma import blood, shock
from ledger.games.classic.trauma.clubs import FRACTURE, broken_ribs
from ledger.games.classic.trauma.massive_blow import LOST
from ledger.games.classic.trauma.stun import STUNNED
from ledger.games.common.description import condition_marks, condition_names, likely_actions
from ledger.model import names, words
from ledger.model.description import Gauge, Mark


def describe(world: World, character: Character) -> OwnKeys:
    sheet, now = character.sheet, character.own_time(world.clock)
    lost, liters = blood.lost_and_left(character, now)
    gauges, marks = [*_scores(character, world.rules), *_counts(character, lost, liters)], _marks(world, character)
    return OwnKeys(
        gauges=gauges,
        marks=sorted(marks, key=lambda mark: mark.name != STUNNED.name),  # stun first, since it prevents acting
        tags=list(_tags(character)),
        conditions=condition_names(world, character, None, character.blood_sign),
        actions=likely_actions(character, ("treat", "stabilize", "cpr", "edit")),
        locations={name: describe_location(world, character, at) for name, at in character.locations.items()},
        full_st=sheet.st,
        st=character.st,
        dx=character.dx,
        ma=_ma_left(character, world.rules),
        fatigue=character.fatigue,
        shock=shock.shown_stage(character),
        stabilized=character.stabilized,
        medic_skill=sheet.medic_skill,
        supplies=sheet.supplies,
        blood_lost=lost,
        blood_liters=liters,
        broken_ribs=broken_ribs(character),
        body_damage=character.body_damage,
        stages={name: each.number for name, each in character.stages.items()},
        penalties=[gauge.why for gauge in gauges if gauge.why],
        signs=[mark.signs for mark in marks if mark.signs],
    )


def glimpse(world: World, character: Character) -> NpcKeys:
    listed = condition_names(world, character, None, character.blood_sign)
    locations = {name: glimpse_location(world, character, at) for name, at in character.locations.items()}
    return NpcKeys(conditions=listed, marks=[Mark(names.plain(name)) for name in listed], locations=locations)


def _scores(character: Character, rules: HouseRules) -> Iterator[Gauge]:
    """Yield gauges for ST, DX and MA, each explaining its penalties: `DX 9 = 12, -2 reeling, -1 swollen left arm`."""
    sheet = character.sheet
    st = [(-character.cost(at), names.plain(at.name)) for at in character.locations.values() if at.damage]
    dx = [
        (held.dx, names.plain(f"{kind_of(held).adjective or held.name} {held.location or ''}").strip())
        for held in sorted(character.conditions, key=lambda held: held.dx)
    ]
    for name, left, full, costs in (
        ("ST", character.st, sheet.st, [*st, (-character.body_damage, "whole body")]),
        ("DX", character.dx, sheet.dx, dx),
        ("MA", _ma_left(character, rules), sheet.ma, _ma_penalties(character, rules)),
    ):
        if left is not None:
            reasons = [f"{cost} {why}" for cost, why in costs if cost and not character.death]
            why = ", ".join([f"{name} {left} = {full}", *reasons]) if reasons else ""
            brief = f"ST {left}/{full}" if name == "ST" else f"{name} {left}" if left != full else ""
            yield Gauge(name, left, full, brief, why)


def _counts(character: Character, lost: float, liters: float | None) -> Iterator[Gauge]:
    if lost:
        percent = words.percent(lost)
        reading = f"{percent}, {liters:g} litres left"
        yield Gauge("blood lost", lost, blood.LETHAL, f"{percent} blood lost", "", lost / blood.LETHAL, reading, "%")
    if character.fatigue:
        yield Gauge("fatigue", character.fatigue)
    if (supplies := character.sheet.supplies) is not None:
        yield Gauge("supplies", supplies, brief=f"supplies {supplies}")


def _marks(world: World, character: Character) -> list[Mark]:
    marks = []
    if stage := shock.shown_stage(character):
        name = f"shock, {names.plain(stage)}"
        marks.append(Mark(name, f"{name}: {shock.SIGNS[stage]}"))
    if (sign := character.blood_sign) and sign != stage:
        marks.append(Mark(names.plain(sign), f"{names.plain(sign)}: {blood.SIGNS[sign]}"))
    marks += condition_marks(world, character, None)
    marks += (Mark(f"{name} {it.number}", stages.in_words(name, it.number)) for name, it in character.stages.items())
    if character.night:
        places = ", ".join(dict.fromkeys(names.plain(wound.location) for wound in character.night.wounds))
        marks.append(Mark("", f"a night check is coming, for: {places}"))
    return [Mark(mark.name) for mark in marks if mark.name] if character.death else marks


def _tags(character: Character) -> Iterator[str]:
    if character.sheet.medic_skill:
        yield f"medic {character.sheet.medic_skill}"
    if character.stabilized and character.hurt:
        yield "stabilised"


def _ma_penalties(character: Character, rules: HouseRules) -> list[tuple[int, str]]:
    """Return each penalty to MA, with its cause in words."""
    broken = dict.fromkeys(held.location for held in character.conditions if kind_of(held) in (FRACTURE, LOST))
    each_leg = int((character.sheet.ma or 0) * rules.useless_leg_costs / 100)
    return [
        (character.blood_ma, "blood loss"),
        *((-each_leg, f"useless {names.plain(limb)}") for limb in broken if limb and "leg" in limb),
        *((kind_of(held).ma, names.plain(held.name)) for held in character.conditions),
    ]


def _ma_left(character: Character, rules: HouseRules) -> int | None:
    full = character.sheet.ma
    return None if full is None else max(0, full + sum(cost for cost, _ in _ma_penalties(character, rules)))
