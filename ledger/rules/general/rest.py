"""G5 and L6: the rest count, and what a day of rest gives."""

from collections.abc import Iterator

from ledger import commands, events
from ledger.engine.declarations import rule
from ledger.engine.registry import Due, decides, paces, timed
from ledger.engine.scene import Scene
from ledger.rules import conditions
from ledger.rules.medical.mending import awaits_graft, mend
from ledger.rules.medical.severity import worst_hurt
from ledger.rules.phases import Phase
from ledger.rules.trauma import blood, shock
from ledger.state import Character, Location
from ledger.state.character import MAJOR_OR_WORSE
from ledger.values.facts import Count
from ledger.values.gametime import DAY

rule(
    "G5",
    "Rest",
    """During rest everyone rests but those excepted. During wait everyone does their standing activity, which is
    active until set to resting. The unconscious rest either way, and being moved always counts as activity.""",
    rulings={
        "count": """Each character has a count of the seconds rested. Activity pauses it. Staying up for over
        {rest_grace} (rest_grace) loses it all, and so does damage from any hit or hazard.""",
        "day": "Whenever the count passes another multiple of 24 hours, a day of rest is complete.",
        "no-time": "Commands themselves take no time.",
    },
)
rule(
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


@decides(commands.SetActivity)
def set_activity(scene: Scene, command: commands.SetActivity) -> None:
    scene.record(events.ActivitySet(scene.now, "G5", scene.patient(command.name).name, command.activity))


@paces(rank=1)
def _pace(scene: Scene, character: Character, active: bool) -> None:
    """Run or pause the rest count for the time about to pass."""
    if active == bool(character.rest.rate):
        kind = events.RestPaused if active else events.RestBegan
        scene.record(kind(scene.now, "G5", character.name, character.rest.running(int(not active), scene.now)))


def break_rest(scene: Scene, character: Character, *, damage_from: int = 0) -> None:
    count = Count(0, character.rest.rate, scene.now)
    scene.record(events.RestBroken(scene.now, "G5", character.name, count, bool(damage_from), origin=damage_from))


@timed(Phase.EXPIRY, rank=5)
def active_too_long(scene: Scene, character: Character) -> Iterator[Due]:
    rest = character.rest
    if rest.value and not rest.rate:
        yield Due(rest.since + scene.rules.rest_grace + 1, lambda: break_rest(scene, character))


@timed(Phase.HEALING)
def day_of_rest(scene: Scene, character: Character) -> Iterator[Due]:
    rest = character.rest
    if rest.rate and _has_something_to_mend(character):
        # Days with nothing to mend pass without an event, so the next one is found from the count.
        day = max(character.rest_days + 1, rest.value // DAY + 1, -(-rest.at(scene.now) // DAY))
        yield Due(rest.reaches(day * DAY), lambda: _end_day(scene, character, day))


def _has_something_to_mend(character: Character) -> bool:
    hurt = any(location.damage for location in character.locations.values())
    drained = character.blood.value or character.blood.rate
    tired = character.fatigue or character.strain
    return bool(hurt or drained or tired or character.body_wounds or conditions.ended_by(character, "rest"))


def _can_heal(scene: Scene, character: Character, location: Location) -> bool:
    infected = location.infected_until is not None and location.infected_until >= scene.now
    return bool(location.damage) and not infected and not awaits_graft(character, location)


def _end_day(scene: Scene, character: Character, day: int) -> None:
    scene.record(events.Rested(scene.now, "G5", character.name, day, character.fatigue))
    healing = [
        at for at in character.locations.values() if scene.rules.natural_healing and _can_heal(scene, character, at)
    ]
    if scene.rules.natural_healing_per == "body":
        healing = [at for at in healing if at is worst_hurt(healing)]
    for location in healing:
        halved = location.severity in MAJOR_OR_WORSE
        amount = scene.rules.natural_healing / (2 if halved else 1)
        scene.record(events.HealedNaturally(
            scene.now, "L6", character.name, location.name, **mend(scene, character, location, amount),
            amount=amount, halved=halved, brought=location.carried,
        ))  # fmt: skip
    conditions.end(scene, character, conditions.ended_by(character, "rest"), "rest")
    shock.recover(scene, character)
    blood.recover(scene, character)
