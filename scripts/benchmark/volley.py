"""A benchmark of one action on many targets, against the same number of single hits."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmark.timing import Measure, in_turns, shown
from ledger import Campaign, commands

_TARGETS = 50


def volley(scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time `hit npcs 1d6` through the library, which is one transaction, against a command for each target."""
    with Campaign.create(scratch / "volley.db", seed=1) as campaign:
        campaign.execute(commands.Add("Orc", hits=10_000, npc=True, count=_TARGETS))
        singly = [commands.Hit(name, "random", "1d6") for name in campaign.state().playing]
        times = in_turns(
            rounds,
            lambda: campaign.execute(commands.Hit("npcs", "random", "1d6")),
            lambda: list(map(campaign.execute, singly)),
        )
    together, apart = map(median, times)
    told = f"{together / apart:.2f}x ({shown(together)} against {shown(apart)})"
    yield Measure(f"one action on {_TARGETS} targets", f"at most 1x {_TARGETS} single hits", told, together <= apart)
