"""An in-memory simulation of how patients recover with rest and care."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec import Struct

from ledger.engine.dice import FreshCup, with_other_dice
from ledger.engine.forecast import HORIZON, safe_for_good
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common.passing import let_pass, prepare
from ledger.model import commands, events
from ledger.model.gametime import Seconds


class Recovery(NamedTuple):
    """A patient's outcome: the seconds until they stay `able` to act, and until they stay `healed`; None for never."""

    dies: bool
    able: Seconds | None
    healed: Seconds | None


class Convalescence(Struct, frozen=True):
    patients: dict[str, Recovery]
    rolled: bool
    events: int


def convalesce(world: World, names: Collection[str], options: Mapping[str, str], replay: int) -> Convalescence:
    """Simulate up to a year of `rest` with these options, and return each patient's recovery. Raises `Refused`."""
    span = world.game.commands["rest"](**{"duration": f"{HORIZON}s", **options})
    assert isinstance(span, commands.Rest)
    company = [*names, *span.attending]
    if (medic := span.medic) and world.playing[medic].sheet.care_is_limited:  # all their side have a share of it
        company += [name for name, each in world.playing.items() if each.sheet.team == world.playing[medic].sheet.team]
    scene = Scene(with_other_dice(world.only(*company), replay), entry=0, cup=FreshCup())
    prepare(scene, span)
    patients = {name: scene.take(name) for name in names}
    able: dict[str, Seconds | None] = dict.fromkeys(names)
    healed = able.copy()
    for _ in let_pass(scene, span):
        passed = scene.now - world.clock
        for name, patient in patients.items():
            able[name] = _since(able[name], passed, holds=not patient.incapacitated)
            healed[name] = _since(healed[name], passed, holds=not (patient.hurt or patient.incapacitated))
        living = [name for name, patient in patients.items() if not patient.death]
        if all(None not in (able[name], healed[name]) and safe_for_good(scene.world, name) for name in living):
            break
    recoveries = {name: Recovery(bool(each.death), able[name], healed[name]) for name, each in patients.items()}
    rolled = any(isinstance(event, events.CharacterEvent) and event.rolls() for event in scene.events)
    return Convalescence(recoveries, rolled, len(scene.events))


def _since(earlier: Seconds | None, now: Seconds, *, holds: bool) -> Seconds | None:
    return None if not holds else now if earlier is None else earlier
