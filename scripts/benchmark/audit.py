"""Benchmarks of autopsies (among many NPCs, many at once, with `--odds`) and of amending a very old entry."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import ledger
import projections
from benchmark.play import Played
from benchmark.processes import WOUNDS, measured
from benchmark.timing import Measure, in_turns, shown
from ledger import Campaign, commands, events

_CROWD, _SEARCHES, _FAR_BACK = 300, 120, 20_000


def audit(played: Played, scratch: Path, rounds: int) -> Iterator[Measure]:
    few = max(1, rounds // 8)
    yield _beside_a_crowd(scratch, few)
    yield _searches(played)
    yield _many_dead(scratch, few)
    yield _odds(scratch, few)
    yield _far_back(played, scratch)


def _campaign(path: Path, story: Sequence[commands.Command]) -> list[str]:
    """Create a campaign from these commands, and return the command line that runs `wounds` on it."""
    with Campaign.create(path, seed=1) as campaign, campaign.transaction():
        for command in [commands.Add("Doc", st=12, medic_skill=60), *story]:
            campaign.execute(command)
    return [*WOUNDS, "-c", str(path)]


def _ratio(rounds: int, one: list[str], other: list[str]) -> tuple[float, str]:
    runs = (partial(subprocess.run, each, check=True, stdout=subprocess.DEVNULL) for each in (one, other))
    ours, theirs = map(median, in_turns(rounds, *runs))
    return ours / theirs, f"{ours / theirs:.2f}x ({shown(ours)}, against {shown(theirs)})"


def _bleeds(name: str) -> list[commands.Command]:
    return [commands.Add(name, st=12), commands.Hit(name, "left-arm", 9, weapon="sword")]


def _beside_a_crowd(scratch: Path, rounds: int) -> Measure:
    """Time the autopsy of one who bleeds to death, with and without a crowd of orcs who bleed too."""
    crowd = [commands.Add("Orc", st=12, npc=True, count=_CROWD), commands.Hit("npcs", "chest", 8, weapon="sword")]
    crowded, alone = (
        [
            *_campaign(scratch / f"crowd{len(others)}.db", [*_bleeds("Ann"), *others, commands.Wait("1h")]),
            "autopsy",
            "Ann",
        ]
        for others in (crowd, [])
    )
    reports = (json.loads(subprocess.check_output([*each, "--json"])) for each in (crowded, alone))
    found, expected = ([(it["outcome"], it["deadline"], it["death"]) for it in report["chances"]] for report in reports)
    ratio, told = _ratio(rounds, crowded, alone)
    same = bool(found) and found == expected
    return Measure(
        f"an autopsy beside {_CROWD} bleeding NPCs",
        "the same chances as alone, in at most 2x the time",
        f"{'the same' if same else 'other'} chances; {told}",
        same and ratio <= 2,
    )


def _searches(played: Played) -> Measure:
    """Count the searches that stop early, in the autopsies of the first heroes to die in the largest campaign."""
    with Campaign.open(played.path) as campaign:
        deaths = (it for passage in campaign.story() for it in passage.step.events if isinstance(it, events.Died))
        heroes = list(islice((it.who for it in deaths if it.who.startswith("Hero")), _SEARCHES))
        stopped = sum("stopped at its limit" in str(projections.autopsy(campaign, name).verdict) for name in heroes)
    return Measure("searches for chances that reach their limit", "none", f"{stopped} of {len(heroes)}", not stopped)


def _many_dead(scratch: Path, rounds: int) -> Measure:
    """Time the export where all bleed to death in one wait. It seeks the missed chances of only the last five."""

    def export(dead: int) -> list[str]:
        story = [*(it for number in range(dead) for it in _bleeds(f"Hero{number}")), commands.Wait("1h")]
        return [*_campaign(scratch / f"dead{dead}.db", story), "export", "--format", "html"]

    ratio, told = _ratio(rounds, export(50), export(5))
    return Measure("the html export with 50 dead heroes", "at most 10x that with 5", told, ratio <= 10)


def _odds(scratch: Path, rounds: int) -> Measure:
    """Time the odds of a death after three turns against four orcs, as a whole process."""
    fight: list[commands.Command] = [commands.Add("Ann", st=12), commands.Add("Orc", st=60, npc=True, count=4)]
    for _ in range(3):
        fight += [commands.Hit("npcs", "random", "1d6"), commands.Hit("Ann", "chest", "1d6+1", "cut"), commands.Turn()]
    wounds = _campaign(scratch / "odds.db", [*fight, commands.Wait("1d")])
    ratio, told = _ratio(rounds, [*wounds, "autopsy", "Ann", "--odds"], [*wounds, "status"])
    return Measure("`--odds` of a death in a fight, 1,000 replays", "at most 20x `wounds status`", told, ratio <= 20)


def _far_back(played: Played, scratch: Path) -> Measure:
    """Measure the peak memory of making the campaign's first turn longer."""
    with Campaign.open(played.path) as campaign:
        entries = min(_FAR_BACK, campaign.newest())
        first = next(it.step for it in campaign.story() if isinstance(it.step.command, commands.Turn))
    ledger.fork(played.path, path := scratch / "far-back.db", at=entries)
    # A longer turn moves every later event, so that no step is left as it was.
    taken, megabytes = measured([*WOUNDS, "-c", str(path), "amend", str(first.entry), "turn", "2"])
    told = f"{megabytes:.0f} MB ({shown(taken)})"
    return Measure(f"an amend of the first fight, at {entries:,} entries", "under 150 MB", told, megabytes < 150)
