"""The status description of one body location: a gauge, marks and suggested actions."""

from typing import Any, get_args

from msgspec import structs

from ledger.games.classic.character import Character, Location
from ledger.games.classic.description.keys import LocationStatus, SeenLocation
from ledger.games.classic.game import World
from ledger.games.classic.medical.severity import peril, shade
from ledger.games.classic.trauma import bleeding, infection
from ledger.games.classic.values import Severity
from ledger.games.common.description import condition_marks, condition_names
from ledger.model.description import Gauge, Mark
from ledger.model.gametime import format_duration

_GRAVITY = get_args(Severity)
_URGENCY = {"venous": 1, "arterial": 2, "overdue": 3}


def describe_location(world: World, character: Character, at: Location) -> LocationStatus:
    base, share = character.sheet.hits.get(at.name), peril(character, at, world.rules)
    marks = _marks(world, character, at)
    reading = f"{at.damage}/{base}" if base else str(at.damage)
    brief = reading if at.severity == "wounded" else f"{reading} {at.severity}"
    return LocationStatus(
        **_seen(world, character, at),
        shade=shade(at, share),
        gauge=Gauge("damage", at.damage, base, brief, share=share, reading=reading),
        marks=marks,
        actions=_actions(at),
        tags=[f"armour {armor}"] if (armor := character.sheet.armor.get(at.name)) else [],
        damage=at.damage,
        base_hits=base,
        peril=share,
        signs=[mark.signs for mark in marks if mark.signs],
    )


def glimpse_location(world: World, character: Character, at: Location) -> SeenLocation:
    marks = [structs.replace(mark, signs="") for mark in _marks(world, character, at) if mark.name]
    return SeenLocation(**_seen(world, character, at), shade=at.severity, marks=marks)


def _seen(world: World, character: Character, at: Location) -> dict[str, Any]:
    return {
        "kind": at.kind,
        "state": at.severity,
        "gravity": _GRAVITY.index(at.severity),
        "conditions": condition_names(world, character, at.name, "infected" if at.infection != "clean" else None),
        "severity": at.severity,
        "bleeding": at.bleeding,
        "tourniquet": at.tourniquet,
    }


def _marks(world: World, character: Character, at: Location) -> list[Mark]:
    marks, now = [], character.own_time(world.clock)
    if at.bleeding != "none":
        name, flows = f"{at.bleeding} bleeding", at.open_bleeding != "none"
        signs = f"{name}: {bleeding.SIGNS[at.bleeding]}" if flows else f"{name}, held"
        alarm = f"● {at.bleeding}" if flows and at.bleeding != "capillary" else ""
        marks.append(Mark(name, signs, "●", alarm, urgency=_URGENCY[at.bleeding] if alarm else 0, outlined=flows))
    if at.tourniquet != "none":
        signs = f"tourniquet {at.tourniquet}, unadjusted for {format_duration(now - at.adjusted_at)}"
        alarm = "═ tourniquet" if at.tourniquet == "on" else "tourniquet overdue"
        marks.append(Mark("tourniquet", signs, "═", alarm, urgency=_URGENCY.get(at.tourniquet, 0)))
    if at.infection != "clean":
        left = format_duration((at.infected_until or now) - now)
        marks.append(Mark("infected", f"infected for {left} more: {infection.SIGNS}", "✱"))
    if character.death:
        marks = [Mark(mark.name, mark.name, mark.symbol, outlined=mark.outlined) for mark in marks]
    waiting = [Mark("", "no first aid yet", aside=True)] if at.fresh and not character.death else []
    return [*marks, *condition_marks(world, character, at.name), *waiting]


def _actions(at: Location) -> tuple[str, ...]:
    """Return the commands likely to be useful on a location. Each command's own rule decides whether it is allowed."""
    bleeds = () if at.bleeding == "none" else ("pressure", "cauterize", "tourniquet apply")
    tied = () if at.tourniquet == "none" else ("tourniquet adjust", "tourniquet remove")
    return "hit", "treat", *bleeds, *tied, "heal", "infect"
