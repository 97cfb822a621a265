"""The first of the two doors through which a reader may run the rules: what would happen if nobody acted."""

from ledger import commands
from ledger.dice import Cup
from ledger.facts import Doom
from ledger.gametime import DAY
from ledger.rules import spans, strain
from ledger.rules.clock import Clock
from ledger.rules.scene import Scene
from ledger.state import World

HORIZON = 365 * DAY
_IS_ACTIVE = spans.exertion(commands.Wait("365d"))


def forecast(world: World, name: str) -> Doom | None:
    """The death that would come within 365 days if `wait` ran on, nobody acted, and every save succeeded."""
    if name not in world.playing:
        return None
    scene = Scene(world, entry=0, cup=Cup())
    scene.saves_succeed = True
    character, end = scene.take(name), world.clock + HORIZON
    clock = Clock(scene, [character])
    while not (death := character.death) and scene.now < end:
        scene.record(clock.pace(_IS_ACTIVE))
        # One who lies unconscious with a severe wound is in no danger yet, but will get up when he wakes.
        if not clock.threatened and not (character.activity == "active" and strain.at_risk(character)):
            return None
        clock.jump(end)
        scene.record(clock.catch_up())
        scene.events.clear()
    return Doom(death.cause, death.at) if death else None
