"""Forecasts of whether a character would die if nobody acted."""

from collections import Counter
from contextlib import suppress

from ledger.engine.clock import Clock
from ledger.engine.dice import Cup, LoadedCup, with_other_dice
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.errors import Refused
from ledger.model import limits
from ledger.model.character import Character
from ledger.model.facts import UNKNOWN, Doom
from ledger.model.gametime import DAY, Seconds

HORIZON = 365 * DAY
_MOST_ROUNDS = 100


def forecast(world: World, name: str) -> Doom | None:
    """Return the death that would come within 365 days of `wait` if nobody acted and every check went well, or None.

    If the simulation cannot get that far, the cause of the returned `Doom` is "unknown".
    """
    if name not in world.playing:
        return None
    return _fate(world, name, LoadedCup(max), HORIZON, saves_succeed=True)


def at_worst(world: World, name: str) -> Doom | None:
    """Return the death that would come within a day if nobody acted and every check went badly, or None."""
    if name not in world.playing:
        return None
    return _fate(with_other_dice(world, 0), name, LoadedCup(min), DAY, saves_succeed=False)


def _fate(world: World, name: str, cup: LoadedCup, length: Seconds, *, saves_succeed: bool) -> Doom | None:
    scene, end, seen = Scene(world, entry=0, cup=cup), world.clock + length, Counter[object]()
    scene.saves_succeed = saves_succeed
    character = scene.take(name)
    clock = Clock(scene, [character])
    with suppress(Refused):  # the clock could not go on from here
        for _ in range(limits.FORECAST_STEPS):  # harm and healing may balance each other for ever
            if death := character.death:
                return Doom(death.cause, death.at)
            if scene.now >= end or not in_danger(clock, character):
                return None
            if (phase := scene.game.phase(scene.world, character)) is not None:
                seen.update([phase, (phase, cup.free_rolls)])
                # Things have come round: with no die to make the next time differ, or so often that it is up to dice.
                if seen[phase, cup.free_rolls] > 1 or seen[phase] > _MOST_ROUNDS:
                    return None
            clock.jump(end)
            clock.catch_up()
            scene.events.clear()
    return Doom(UNKNOWN, scene.now)


def in_danger(clock: Clock, character: Character) -> bool:
    """Set a character's counts going as in a plain `wait`, and return whether anything to come could harm them."""
    clock.pace(lambda each: each.up_and_about)
    # An unconscious character is in no danger from activity yet, but will be active again on waking.
    return bool(clock.threatened or (character.activity == "active" and character.harmed_by_activity))


def safe_for_good(world: World, name: str) -> bool:
    """Return whether a character in play would survive any length of time, active or resting."""
    character = world.playing[name]
    return not (Clock(Scene(world, 0, Cup()), [character]).threatened or character.harmed_by_activity)
