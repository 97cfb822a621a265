"""The recovery outlook: rest and care, simulated many times with different dice."""

from collections.abc import Callable, Sequence
from math import ceil, inf

from msgspec import Struct

from ledger import Reader, Refused, World, forecast
from ledger.model.facts import BEST_KIT, Kit
from ledger.model.gametime import DAY, Seconds
from ledger.model.names import PARTY
from ledger.timeline.convalescence import Convalescence, convalesce

REPLAYS = 200
_BUDGET = 40_000  # events, for each plan


class Spread(Struct, frozen=True):
    """The 10th, 50th and 90th percentiles, in days. Null is never, or not within a year."""

    low: float | None
    median: float | None
    high: float | None


class Prospect(Struct, frozen=True):
    """The share of replays in which a patient `dies`, and when they can act and have no damage."""

    dies: float
    able_days: Spread
    healed_days: Spread


class Plan(Struct, frozen=True):
    """Rest with this `medic`, or none, and this `kit`. One replay is enough where no die is thrown."""

    medic: str | None
    kit: Kit | None
    replays: int
    characters: dict[str, Prospect]


class Outlook(Plan, frozen=True):
    """The plan that was asked for, and the `alternatives` to it."""

    alternatives: list[Plan]


def outlook(
    reader: Reader, *names: str, medic: str | None = None, progress: Callable[[int], object] | None = None
) -> Outlook:
    """Return the outlook for the named patients, or else for all party members who are hurt or in danger.

    The result is for the referee only.
    """
    with reader.reading():
        world = reader.state(dead=False)
        patients = [_in_play(reader, world, name) for name in names] or [
            name for name, each in world.playing.items() if each.sheet.watched and (each.hurt or forecast(world, name))
        ]
        medic = medic and _in_play(reader, world, medic)
    asked = _plan(world, patients, medic, None, progress)
    return Outlook(
        *(asked.medic, asked.kit, asked.replays, asked.characters),
        [_plan(world, patients, *other, progress) for other in _alternatives(world, medic) if patients],
    )


def _in_play(reader: Reader, world: World, typed: str) -> str:
    if (name := reader.character(typed).name) not in world.playing:
        raise Refused(f"{name} is dead or retired, and has no outlook")
    return name


def _alternatives(world: World, asked: str | None) -> list[tuple[str | None, Kit | None]]:
    able = [each for each in world.playing.values() if each.is_medic and each.sheet.group == PARTY]
    medic = world.playing[asked] if asked else max(able, key=lambda each: each.sheet.medic_skill or 0, default=None)
    if medic is None:
        return []
    other: tuple[str | None, Kit | None] = (None if asked else medic.name, None)
    return [other] if medic.sheet.medics_kit in (None, BEST_KIT) else [other, (medic.name, BEST_KIT)]


def _plan(
    world: World, patients: Sequence[str], medic: str | None, kit: Kit | None, progress: Callable[[int], object] | None
) -> Plan:
    runs: list[Convalescence] = []
    work = 0
    while len(runs) < REPLAYS and work < _BUDGET and (not runs or runs[0].rolled):
        runs.append(convalesce(world, patients, medic, kit, len(runs)))
        work += runs[-1].events
        if progress:
            progress(1)
    prospects = {}
    for name in patients:
        dies, able, healed = zip(*(run.patients[name] for run in runs), strict=True)
        prospects[name] = Prospect(sum(dies) / len(runs), _spread(able), _spread(healed))
    return Plan(medic, kit or (world.playing[medic].sheet.medics_kit if medic else None), len(runs), prospects)


def _spread(times: Sequence[Seconds | None]) -> Spread:
    days = sorted(inf if seconds is None else round(seconds / DAY, 2) for seconds in times)
    picked = (days[ceil(len(days) * percent / 100) - 1] for percent in (10, 50, 90))
    return Spread(*(None if each == inf else each for each in picked))
