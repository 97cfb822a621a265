"""L1 and L2: what a location's damage amounts to."""

from collections.abc import Iterable, Iterator
from typing import TypedDict, get_args

from ledger import events
from ledger.engine.declarations import Cause, can_kill, relied_on, rule
from ledger.engine.registry import Due, timed
from ledger.engine.scene import Scene
from ledger.machines import assess
from ledger.rules.general.death import blows, death_at, greatest_first
from ledger.rules.phases import Phase
from ledger.state import Character, Location
from ledger.values.facts import Severity
from ledger.values.house_rules import HouseRules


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


rule(
    "L1",
    "Severity",
    """Each location totals its own damage D, which is measured against its base hits B. A hurt location that has no
    base hits is simply wounded, and heals like a minor wound.""",
    table=_bounds,
    leads_to=("wound",),
)
rule(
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
WOUND = can_kill(Cause("wound", "a fatal wound", local=True))


class Change(TypedDict):
    """The fields of `events.DamageChanged`."""

    before: int
    damage: int
    was: Severity
    severity: Severity


def change(scene: Scene, character: Character, location: Location, damage: int) -> Change:
    """Ask the severity machine where a new total of damage leads."""
    severity = assess(
        location.severity,
        damage,
        character.sheet.hits.get(location.name),
        head=location.kind == "head",
        head_dies_at_double=scene.rules.head_dies_at_double,
        multiples=scene.rules.severity_multiples,
    )
    return Change(before=location.damage, damage=damage, was=location.severity, severity=severity)


def rule_for(location: Location) -> str:
    return "L2" if location.kind == "head" else "L1"


def reassess(scene: Scene, character: Character) -> None:
    for location in character.locations.values():
        now = change(scene, character, location, location.damage)
        if now["severity"] != location.severity:
            scene.record(
                events.SeverityReassessed(
                    scene.now, rule_for(location), character.name, location.name, **now, origin=scene.entry
                )
            )


@timed(Phase.DEATH, threat=True)
def fatal_wound(scene: Scene, character: Character) -> Iterator[Due]:
    for location in character.locations.values():
        if location.severity == "fatal":
            blame = greatest_first(blows(location))
            yield death_at(scene.now, scene, character, WOUND, rule_for(location), blame, location.name)


def worst_hurt(locations: Iterable[Location]) -> Location | None:
    """By severity, then by damage; of equals, the first in body order."""
    hurt = (location for location in locations if location.damage)
    return max(hurt, key=lambda at: (get_args(Severity).index(at.severity), at.damage), default=None)


def peril(character: Character, location: Location, rules: HouseRules) -> float:
    """How near a location is to the worst: 1 is fatal damage or, with no base hits, full ST."""
    sheet = character.sheet
    if base := sheet.hits.get(location.name):
        return round(
            min(1.0, location.damage / (base * rules.severity_multiples[1 if location.kind == "head" else 3])), 3
        )
    return round(min(1.0, sheet.points(location.damage) / (sheet.st or location.damage or 1)), 3)


def shade(location: Location, peril: float) -> Severity:
    """Without base hits a location is only ever `wounded`, so its colour follows how near it is to the worst."""
    if location.severity != "wounded" or peril < 0.4:
        return location.severity
    return "major" if peril < 0.7 else "severe" if peril < 1 else "critical"


@relied_on("L2.double")
def _by_the_head(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.Died) and event.rule == "L2"
