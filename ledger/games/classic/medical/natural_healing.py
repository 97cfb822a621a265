"""L6: natural healing from a day of rest."""

from ledger.engine.machine import RESTED
from ledger.games.classic import events
from ledger.games.classic.character import MAJOR_OR_WORSE, Character, Location
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.medical.mending import awaits_graft, mend
from ledger.games.classic.medical.severity import worst_hurt
from ledger.games.classic.trauma import blood, shock

classic.rulebook.rule(
    "L6",
    "Natural healing",
    "A day of rest heals {natural_healing} (natural_healing), and half of that in a location that is major or worse.",
    rulings={
        "each-location": """Each hurt location gets that much for itself, unless {natural_healing_per:key} is body: then
        the worst hurt of those that can heal gets it alone.""",
        "care-replaces": """Daily care takes nature's place rather than adding to it: whatever nature gave the location
        within the last 24 hours is taken off the halved roll, down to 0.""",
    },
    leads_to=("wound", "shock"),
)


def _can_heal(scene: Scene, character: Character, location: Location) -> bool:
    infected = location.infected_until is not None and location.infected_until >= scene.now
    return bool(location.damage) and not infected and not awaits_graft(character, location)


def mend_by_a_day(scene: Scene, character: Character) -> None:
    healing = [
        at for at in character.locations.values() if scene.rules.natural_healing and _can_heal(scene, character, at)
    ]
    if scene.rules.natural_healing_per == "body":
        healing = [at for at in healing if at is worst_hurt(healing)]
    for location in healing:
        halved = location.severity in MAJOR_OR_WORSE
        amount = scene.rules.natural_healing / (2 if halved else 1)
        scene.record(events.HealedNaturally(
            scene.now, "L6", character.name, location.name, **mend(scene, character, location, amount, RESTED),
            amount=amount, halved=halved, brought=location.carried,
        ))  # fmt: skip
    shock.recover(scene, character)
    blood.recover(scene, character)
