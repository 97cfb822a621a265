"""G5 and L6: the rest count, and what a day of rest gives."""

from collections.abc import Iterator

from ledger import commands, events
from ledger.facts import Count
from ledger.gametime import DAY
from ledger.rules import blood, shock
from ledger.rules.book import Due, Events, Phase, decides, rule, timed
from ledger.rules.mending import awaits_graft, mend
from ledger.rules.scene import Scene
from ledger.state import Character
from ledger.state.character import MAJOR_OR_WORSE

rule(
    "G5",
    "Rest",
    """During rest everyone rests but those excepted. During wait everyone does their standing activity, which is
    active until set to resting. The unconscious rest either way, and being moved always counts as activity.""",
    """Each character has a count of the seconds rested. Activity pauses it. Staying up for over an hour
    (rest_grace) loses it all, and so does damage from any hit or hazard.""",
    "Whenever the count passes another multiple of 24 hours, a day of rest is complete.",
    "Commands themselves take no time.",
)
rule(
    "L6",
    "Natural healing",
    "A day of rest heals 1 (natural_healing), and half of that in a location that is major or worse.",
    "Each hurt location gets that much for itself.",
    """Daily care takes nature's place rather than adding to it: whatever nature gave the location within the last 24
    hours is taken off the halved roll, down to 0.""",
)


@decides(commands.SetActivity)
def set_activity(scene: Scene, command: commands.SetActivity) -> Events:
    yield events.ActivitySet(scene.now, "G5", scene.patient(command.name).name, command.activity)


def pace(scene: Scene, character: Character, *, active: bool) -> Events:
    """Run or pause the rest count for the time about to pass."""
    if active == bool(character.rest.rate):
        kind = events.RestPaused if active else events.RestBegan
        yield kind(scene.now, "G5", character.name, character.rest.running(int(not active), scene.now))


def break_rest(scene: Scene, character: Character, *, by_damage: bool) -> Events:
    count = Count(0, character.rest.rate, scene.now)
    yield events.RestBroken(scene.now, "G5", character.name, count, by_damage, origin=scene.entry if by_damage else 0)


@timed(Phase.EXPIRY)
def active_too_long(scene: Scene, character: Character) -> Iterator[Due]:
    rest = character.rest
    if rest.value and not rest.rate:
        yield Due(rest.since + scene.rules.rest_grace + 1, lambda: break_rest(scene, character, by_damage=False))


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
    return bool(hurt or drained or character.body_wounds or character.fatigue or character.strain)


def _end_day(scene: Scene, character: Character, day: int) -> Events:
    yield events.Rested(scene.now, "G5", character.name, day, character.fatigue)
    for location in character.locations.values():
        infected = location.infected_until is not None and location.infected_until >= scene.now
        if location.damage and scene.rules.natural_healing and not infected and not awaits_graft(character, location):
            halved = location.severity in MAJOR_OR_WORSE
            amount = scene.rules.natural_healing / (2 if halved else 1)
            yield events.HealedNaturally(
                scene.now, "L6", character.name, location.name, **mend(scene, character, location, amount),
                amount=amount, halved=halved, brought=location.carried,
            )  # fmt: skip
    yield from shock.recover(scene, character)
    yield from blood.recover(scene, character)
