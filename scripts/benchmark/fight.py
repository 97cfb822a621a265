"""Benchmarks of `next` in a crowded fight."""

import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median

from benchmark.timing import Measure, in_turns, shown
from ledger import Campaign
from ledger.model.commands import Command
from wounds.cli.root import parse

_FIGHT = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
_SIDE: int = _FIGHT["side"]
_LATE_ROUND = 500
_NOISE = 1.1


def fight(scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time `next` in a fight of ten a side, with ten each of three effects, early in the fight and late in it."""
    with _begun(scratch / "early.db", 1) as early, _begun(scratch / "late.db", _LATE_ROUND) as late:
        works = [(early, "next"), (late, "next"), (early, _FIGHT["blow"])]
        taken = in_turns(2 * _SIDE * rounds, *(partial(it.execute, _command(it, line)) for it, line in works))
    first, later, hit = map(_per_turn, taken)
    yield _ratio(f"`next` among {2 * _SIDE} with {3 * _SIDE} effects", first, hit, 1.5, "a `hit`")
    yield _ratio(f"the same from round {_LATE_ROUND}", later, first, _NOISE, "that from round 1")


def _begun(path: Path, in_round: int) -> Campaign:
    campaign = Campaign.create(path, seed=1, game=_FIGHT["game"])
    with campaign.transaction():
        for line in (*_FIGHT["opening"], *["next"] * (2 * _SIDE * (in_round - 1))):
            campaign.execute(_command(campaign, line))
    return campaign


def _ratio(work: str, taken: float, base: float, most: float, of_what: str) -> Measure:
    told = f"{taken / base:.2f}x ({shown(taken)}, against {shown(base)})"
    return Measure(work, f"at most {most}x {of_what}", told, taken <= most * base)


def _command(campaign: Campaign, line: str) -> Command:
    return parse(line.split(), campaign.game).command


def _per_turn(times: list[float]) -> float:
    """Return the median of the rounds' means, so that the turn which ends a round counts too."""
    return median(mean(times[start : start + 2 * _SIDE]) for start in range(0, len(times), 2 * _SIDE))
