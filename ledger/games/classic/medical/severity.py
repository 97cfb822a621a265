"""L1 and L2: the severity of a location's damage."""

from collections.abc import Iterable
from typing import TypedDict, get_args

from ledger.engine.machine import REFITTED
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.medical.ladder import SEVERITY, load, rule_for
from ledger.games.classic.values import Severity
from ledger.games.common.bookkeeping import set_house_rules


def _bounds(rules: HouseRules) -> list[tuple[str, str]]:
    minor, major, severe, fatal = ("B" if each == 1 else f"{each:g}B" for each in rules.severity_multiples)
    return [
        ("D", "severity"),
        ("0", "healthy"),
        (f"up to {minor}", "minor"),
        (f"over {minor}, up to {major}", "major"),
        (f"over {major}, up to {severe}", "severe"),
        (f"over {severe}, under {fatal}", "critical"),
        (f"{fatal} or more", "fatal"),
    ]


classic.rulebook.rule(
    "L1",
    "Severity",
    """Each location totals its own damage D, which is measured against its base hits B. A hurt location that has no
    base hits is simply wounded, and heals like a minor wound.""",
    table=_bounds,
    leads_to=("wound",),
)
classic.rulebook.rule(
    "L2",
    "The head",
    """A head is fatally hurt where any other location would be severe: at more than twice its base hits, by default.
    The bounds in force are {severity_multiples} times base hits (severity_multiples), and this is the second.""",
    rulings={
        "double": """The source has both 'twice' and 'over twice'. Damage exactly at the bound is survived, unless
        {head_dies_at_double:key} is set.""",
    },
    leads_to=("wound",),
)


class NewDamage(TypedDict):
    """A change in a location's damage and severity, as keyword arguments for `events.DamageChanged`."""

    before: int
    damage: int
    was: Severity
    severity: Severity


def change(scene: Scene, character: Character, location: Location, damage: int, trigger: str) -> NewDamage:
    """Return a location's damage and severity before and after its damage becomes `damage`, without applying it."""
    severity = SEVERITY.climb(location.severity, trigger, load(scene.rules, character, location, damage))
    return NewDamage(before=location.damage, damage=damage, was=location.severity, severity=severity)


def reassess(scene: Scene, character: Character) -> None:
    for location in character.locations.values():
        now = change(scene, character, location, location.damage, REFITTED)
        if now["severity"] != location.severity:
            scene.record(
                events.SeverityReassessed(
                    scene.now, rule_for(location), character.name, location.name, **now, origin=scene.entry
                )
            )


@classic.play.decides(commands.SetHouseRules, instead=True)
def _set_house_rules(scene: Scene, command: commands.SetHouseRules) -> None:
    set_house_rules(scene, command)
    for character in scene.everyone():
        reassess(scene, character)


def worst_hurt(locations: Iterable[Location]) -> Location | None:
    """Return the worst-hurt location by severity, then damage, or None if none is hurt. Ties go to body order."""
    hurt = (location for location in locations if location.damage)
    return max(hurt, key=lambda at: (get_args(Severity).index(at.severity), at.damage), default=None)


def peril(character: Character, location: Location, rules: HouseRules) -> float:
    """Return a location's damage on a scale of 0 to 1, where 1 is fatal damage or, with no base hits, full ST."""
    sheet = character.sheet
    if base := sheet.hits.get(location.name):
        return round(
            min(1.0, location.damage / (base * rules.severity_multiples[1 if location.kind == "head" else 3])), 3
        )
    return round(min(1.0, sheet.points(location.damage) / (sheet.st or location.damage or 1)), 3)


def shade(location: Location, peril: float) -> Severity:
    """Return the severity that sets a location's display colour.

    A hurt location without base hits is only ever `wounded`, so its colour follows `peril` instead.
    """
    if location.severity != "wounded" or peril < 0.4:
        return location.severity
    return "major" if peril < 0.7 else "severe" if peril < 1 else "critical"


@classic.rulebook.relied_on("L2.double")
def _by_the_head(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.Died) and event.rule == "L2"
