"""Benchmarks of the games that are files, against classic."""

import compileall
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median

import ledger
import projections
import wounds
from benchmark.play import counted
from benchmark.processes import WOUNDS
from benchmark.timing import Measure, in_turns, seconds, shown
from ledger import Campaign, Refused
from ledger.games.catalog import DEFAULT, game_names
from ledger.model.commands import Command
from wounds.cli.root import parse

_CAST = 10
_FIGHTS = 600


def games(scratch: Path, rounds: int) -> Iterator[Measure]:
    """Each game plays the same lines. Its characters are those of its own example of `add`."""
    for package in (ledger, projections, wounds):  # as pip does on installing
        compileall.compile_dir(package.__path__[0], quiet=1)
    for measure in (_hit, _replay, _status, _quiet_year):
        (folder := scratch / measure.__name__).mkdir()
        with ExitStack() as stack:
            made = (Campaign.create(folder / f"{name}.db", seed=1, game=name) for name in game_names())
            yield from measure({it.game.name: stack.enter_context(it) for it in made}, rounds)


def _command(campaign: Campaign, line: str) -> Command:
    game = campaign.game
    sheet = ["--st", "12", "--armor", "2"] if game is DEFAULT else game.commands["add"].example.split()[2:]
    blow = ["--type", "cut"] * (game is DEFAULT)
    return parse(line.split() + {"add": sheet, "hit": blow}.get(line.split()[0], []), game).command


def _give(campaign: Campaign, *lines: str) -> None:
    for line in lines:
        with suppress(Refused):  # a blow at one who has just died, say
            campaign.execute(_command(campaign, line))


def _against_classic(work: str, times: dict[str, float], most: float) -> Measure:
    base = times.pop(DEFAULT.name)
    told = ", ".join(f"{name} {taken / base:.2f}x" for name, taken in times.items())
    met = max(times.values()) <= most * base
    return Measure(work, f"at most {most:g}x classic", f"{told} (classic: {shown(base)})", met)


def _hit(campaigns: dict[str, Campaign], rounds: int) -> Iterator[Measure]:
    times: dict[str, list[float]] = {name: [] for name in campaigns}
    for number in range(10 * rounds):
        for name, campaign in campaigns.items():
            _give(campaign, f"add Orc{number}")
            blow = _command(campaign, f"hit Orc{number} 2d6+1 --by Ann")
            times[name].append(seconds(partial(campaign.execute, blow)))
            _give(campaign, f"retire Orc{number}")
    yield _against_classic("each game: one durable `hit`", {name: median(each) for name, each in times.items()}, 1.5)


def _replay(campaigns: dict[str, Campaign], rounds: int) -> Iterator[Measure]:
    for campaign in campaigns.values():
        with campaign.transaction():
            for name in (f"Orc{number}" for number in range(_FIGHTS * rounds // 40 + 1)):
                _give(campaign, f"add {name}", *[f"hit {name} 2d6+1 --by Ann", "turn"] * 3, "rest 2d", f"retire {name}")
    taken = in_turns(9, *(campaign.replay for campaign in campaigns.values()))
    each = {name: median(it) / counted(campaigns[name].path).events for name, it in zip(campaigns, taken, strict=True)}
    yield _against_classic("each game: replay, by the event", each, 1)


def _status(campaigns: dict[str, Campaign], rounds: int) -> Iterator[Measure]:
    def timed() -> dict[str, float]:
        lines = ([*WOUNDS, "-c", str(campaign.path), "status"] for campaign in campaigns.values())
        runs = (partial(subprocess.run, line, check=True, stdout=subprocess.DEVNULL) for line in lines)
        return dict(zip(campaigns, map(median, in_turns(rounds, *runs)), strict=True))

    for campaign in campaigns.values():
        _give(campaign, f"add Hero --count {_CAST}", "hit party 3")
    yield _against_classic("each game: `wounds status`, whole process", timed(), 1.15)
    for campaign in campaigns.values():
        for number in range(1, _CAST + 1):
            _bring_near_death(campaign, f"Hero{number}")
    yield _against_classic(f"each game: the same, with {_CAST} dying", timed(), 2)


def _bring_near_death(campaign: Campaign, name: str) -> None:
    """Strike until a character may die. One who does is brought back."""
    for attempt in range(100):
        _give(campaign, f"hit {name} 2d6+{3 + attempt % 7}")
        if campaign.character(name).death:
            _give(campaign, f"miracle {name}", f"heal {name} all")
        elif (found := projections.status(campaign, name).characters[name]).risk or found.doom:
            return
    raise SystemExit(f"{name} is in no danger in {campaign.game.name}, so its time would mean nothing")


def _quiet_year(campaigns: dict[str, Campaign], rounds: int) -> Iterator[Measure]:
    ratios = {}
    for name, campaign in campaigns.items():
        _give(campaign, f"add Hero --count {_CAST}")
        rests = (partial(campaign.execute, _command(campaign, f"rest {days}d"), dry_run=True) for days in (365, 3))
        year, days = map(median, in_turns(rounds, *rests))
        ratios[name] = year / days
    told = ", ".join(f"{name} {ratio:.2f}x" for name, ratio in ratios.items())
    yield Measure(
        "each game: `rest 365d`, with nothing to heal", "at most 1.3x `rest 3d`", told, max(ratios.values()) <= 1.3
    )
