"""A benchmark of whether a span's cost depends on its number of events rather than on its duration."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmark.timing import Measure, in_turns, shown
from ledger import Campaign, commands

_PATIENTS = 20


def long_rest(scratch: Path) -> Iterator[Measure]:
    """Time two year-long rests that differ only in how much damage there is to heal.

    They are in proportion if the time for an event is within 1.3 times.
    """
    year = commands.Rest("365d", medic="Merv")
    with _ward(scratch / "light.db", 100) as light, _ward(scratch / "heavy.db", 2_000) as heavy:
        rests = [partial(ward.execute, year, dry_run=True) for ward in (light, heavy)]
        few, many = (len(rest().events) for rest in rests)
        quick, slow = map(median, in_turns(5, *rests))
    ratio = (slow / many) / (quick / few)
    told = f"{ratio:.2f}x the time an event ({many:,} events in {shown(slow)}, {few:,} in {shown(quick)})"
    work = f"`rest 365d`, a medic and {_PATIENTS} patients"
    yield Measure(work, "time in proportion to its events", told, 1 / 1.3 <= ratio <= 1.3)


def _ward(path: Path, damage: int) -> Campaign:
    campaign = Campaign.create(path, seed=1)
    campaign.execute(commands.Add("Merv", hits=20, medic_skill=80))
    campaign.execute(commands.Add("Patient", hits=damage, count=_PATIENTS))
    for number in range(1, _PATIENTS + 1):
        campaign.execute(commands.Hit(f"Patient{number}", "chest", damage))
    return campaign
