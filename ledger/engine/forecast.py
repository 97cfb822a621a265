"""Forecasts of whether a character would die if nobody acted."""

from ledger.engine.clock import Clock
from ledger.engine.dice import Cup
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.model import limits
from ledger.model.facts import UNKNOWN, Doom
from ledger.model.gametime import DAY

HORIZON = 365 * DAY


def forecast(world: World, name: str) -> Doom | None:
    """Return the death that would come within 365 days of `wait` if nobody acted and every save succeeded, or None.

    If the simulation reaches its step limit first, the cause of the returned `Doom` is "unknown".
    """
    if name not in world.playing:
        return None
    scene = Scene(world, entry=0, cup=Cup())
    scene.saves_succeed = True
    character, end = scene.take(name), world.clock + HORIZON
    clock = Clock(scene, [character])
    for _ in range(limits.FORECAST_STEPS):  # harm and healing may balance each other for ever
        if character.death or scene.now >= end:
            break
        clock.pace(lambda character: character.up_and_about)
        # An unconscious character is in no danger from activity yet, but will be active again on waking.
        if not clock.threatened and not (character.activity == "active" and character.harmed_by_activity):
            return None
        clock.jump(end)
        clock.catch_up()
        scene.events.clear()
    if death := character.death:
        return Doom(death.cause, death.at)
    return None if scene.now >= end else Doom(UNKNOWN, scene.now)


def safe_for_good(world: World, name: str) -> bool:
    """Return whether a character in play would survive any length of time, active or resting."""
    character = world.playing[name]
    return not (Clock(Scene(world, 0, Cup()), [character]).threatened or character.harmed_by_activity)
