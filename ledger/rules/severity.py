"""L1 and L2: what a location's damage amounts to."""

from typing import TypedDict

from ledger import events
from ledger.machines import assess
from ledger.rules.book import Events, rule
from ledger.rules.scene import Scene
from ledger.state import Character, Location

rule(
    "L1",
    "Severity",
    """Each location totals its own damage D, which is measured against its base hits B. A hurt location that has no
    base hits is simply wounded, and heals like a minor wound.""",
    table=[
        ("D", "severity"),
        ("0", "healthy"),
        ("up to B", "minor"),
        ("over B, up to 2B", "major"),
        ("over 2B, up to 3B", "severe"),
        ("over 3B, under 4B", "critical"),
        ("4B or more", "fatal"),
    ],
)
rule(
    "L2",
    "The head",
    "A head is fatally hurt at more than twice its base hits.",
    "The source has both 'twice' and 'over twice'. Exactly twice is survived, unless head_dies_at_double is set.",
)


class Change(TypedDict):
    """The fields of `events.DamageChanged`."""

    before: int
    damage: int
    was: str
    severity: str


def change(scene: Scene, character: Character, location: Location, damage: int) -> Change:
    """Ask the severity machine where a new total of damage leads."""
    severity = assess(
        location.severity,
        damage,
        character.sheet.hits.get(location.name),
        head=location.kind == "head",
        head_dies_at_double=scene.rules.head_dies_at_double,
    )
    return Change(before=location.damage, damage=damage, was=location.severity, severity=severity)


def rule_for(location: Location) -> str:
    return "L2" if location.kind == "head" else "L1"


def reassess(scene: Scene, character: Character) -> Events:
    for location in character.locations.values():
        now = change(scene, character, location, location.damage)
        if now["severity"] != location.severity:
            yield events.SeverityReassessed(
                scene.now, rule_for(location), character.name, location.name, **now, origin=scene.entry
            )
