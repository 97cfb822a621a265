"""Rule G5: counting each character's seconds of rest, and completing days of rest."""

from collections.abc import Iterator

from ledger.engine.machine import Due, Phase
from ledger.engine.rulebook import Rulebook
from ledger.engine.scene import Scene
from ledger.games.common import conditions
from ledger.games.common.game import common
from ledger.model import commands, events
from ledger.model.character import Character
from ledger.model.facts import Count
from ledger.model.gametime import DAY


def describe(rulebook: Rulebook, *, damage_breaks_it: bool) -> None:
    damage = "and so does damage from any hit or hazard" if damage_breaks_it else "but damage does not"
    rulebook.rule(
        "G5",
        "Rest",
        """During rest everyone rests but those excepted. During wait everyone does their standing activity, which is
        active until set to resting. The unconscious rest either way, and being moved always counts as activity.""",
        rulings={
            "count": f"""Each character has a count of the seconds rested. Activity pauses it. Staying up for over
            {{rest_grace}} (rest_grace) loses it all, {damage}.""",
            "day": "Whenever the count passes another multiple of 24 hours, a day of rest is complete.",
            "no-time": "Commands themselves take no time.",
        },
        instead=True,
    )


describe(common.rulebook, damage_breaks_it=True)


@common.play.decides(commands.SetActivity)
def set_activity(scene: Scene, command: commands.SetActivity) -> None:
    scene.record(events.ActivitySet(scene.now, "G5", scene.patient(command.name).name, command.activity))


@common.play.pacers.append
def _pace(scene: Scene, character: Character, active: bool) -> None:
    """Run or pause the rest count for the time about to pass."""
    active = active or not scene.game.vitality.can_rest(character)
    if active == bool(character.rest.rate):
        kind = events.RestPaused if active else events.RestBegan
        scene.record(kind(scene.now, "G5", character.name, character.rest.running(int(not active), scene.now)))


def break_rest(scene: Scene, character: Character, *, damage_from: int = 0) -> None:
    count = Count(0, character.rest.rate, scene.now)
    scene.record(events.RestBroken(scene.now, "G5", character.name, count, bool(damage_from), origin=damage_from))


@common.play.timed(Phase.EXPIRY, rank=5)
def active_too_long(scene: Scene, character: Character) -> Iterator[Due]:
    rest = character.rest
    if rest.value and not rest.rate:
        yield Due(rest.since + scene.rules.rest_grace + 1, lambda: break_rest(scene, character))


@common.play.timed(Phase.HEALING)
def day_of_rest(scene: Scene, character: Character) -> Iterator[Due]:
    rest = character.rest
    if rest.rate and character.needs_rest:
        # Days with nothing to mend pass without an event, so the next one is found from the count.
        day = max(character.rest_days + 1, rest.value // DAY + 1, -(-rest.at(scene.now) // DAY))
        yield Due(rest.reaches(day * DAY), lambda: _end_day(scene, character, day))


def _end_day(scene: Scene, character: Character, day: int) -> None:
    scene.record(events.Rested(scene.now, "G5", character.name, day, scene.game.vitality.fatigue(character)))
    scene.game.vitality.rest(scene, character)
    conditions.end(scene, character, character.ended_by("rest"), "rest")
