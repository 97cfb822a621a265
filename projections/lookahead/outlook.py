"""The recovery outlook: rest and care, simulated many times with different dice."""

from collections.abc import Callable, Sequence
from math import ceil, inf

from msgspec import Struct

from ledger import Reader, Refused, World, forecast
from ledger.engine.budget import at_most
from ledger.engine.remedies import best_medic
from ledger.model.gametime import DAY, Seconds
from ledger.model.names import PARTY
from ledger.model.progress import Task
from projections.lookahead.convalescence import Convalescence, convalesce

REPLAYS = 200
_SHARE = 0.04  # of the budget, for each plan


class Spread(Struct, frozen=True):
    """The 10th, 50th and 90th percentiles, in days. Null means not within a year, if ever."""

    low: float | None
    median: float | None
    high: float | None


class Prospect(Struct, frozen=True):
    """The share of replays in which a patient `dies`, and the days until they can act, and until unhurt too."""

    dies: float
    able_days: Spread
    healed_days: Spread


class Plan(Struct, frozen=True):
    """The prospects of resting with this `medic`, or none, and this `kit`. `replays` is 1 if no die is thrown."""

    medic: str | None
    kit: str | None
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
    ways = _ways_to_rest(world, medic)
    asked, *others = (_plan(world, patients, it, progress) for it in (ways if patients else ways[:1]))
    return Outlook(asked.medic, asked.kit, asked.replays, asked.characters, others)


def _in_play(reader: Reader, world: World, typed: str) -> str:
    if (name := reader.character(typed).name) not in world.playing:
        raise Refused(f"{name} is dead or retired, and has no outlook")
    return name


def _ways_to_rest(world: World, asked: str | None) -> list[dict[str, str]]:
    """Return the options of `rest` for each plan: first the one asked for, and then those to compare it with."""
    party = (each for each in world.playing.values() if each.sheet.group == PARTY)
    if (medic := world.playing[asked] if asked else best_medic(world, party, None)) is None:
        return [{}]
    usual, *better = ({"medic": medic.name} | way for way in medic.sheet.ways_to_attend)
    return [usual, {}, *better] if asked else [{}, usual, *better]


def _plan(
    world: World, patients: Sequence[str], options: dict[str, str], progress: Callable[[int], object] | None
) -> Plan:
    runs: list[Convalescence] = []
    with at_most(_SHARE) as share, Task("Playing rest forward", REPLAYS) as task:
        while not runs or (len(runs) < REPLAYS and runs[0].rolled and share.left):
            runs.append(convalesce(world, patients, options, len(runs)))
            share.spend(runs[-1].events)
            task.advance()
            if progress:
                progress(1)
    prospects = {}
    for name in patients:
        dies, able, healed = zip(*(run.patients[name] for run in runs), strict=True)
        prospects[name] = Prospect(sum(dies) / len(runs), _spread(able), _spread(healed))
    return Plan(options.get("medic"), options.get("kit"), len(runs), prospects)


def _spread(times: Sequence[Seconds | None]) -> Spread:
    days = sorted(inf if seconds is None else seconds and max(0.01, round(seconds / DAY, 2)) for seconds in times)
    picked = (days[ceil(len(days) * percent / 100) - 1] for percent in (10, 50, 90))
    return Spread(*(None if each == inf else each for each in picked))
