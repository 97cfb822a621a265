"""Benchmarks of looking ahead, as whole processes: in a game of one-second turns, and with many who are dying."""

import compileall
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import tomli

import ledger
import projections
import wounds
from benchmark.processes import WOUNDS
from benchmark.timing import Measure, in_turns, shown
from ledger import Campaign, read_game
from ledger.engine.game import Game
from wounds.cli.root import parse

_HEARTBEAT = Path(__file__).with_name("heartbeat.toml")
_CROWDS = tomli.loads(Path(__file__).with_name("crowds.toml").read_text())
_MOST_SEEDS = 100
_BYSTANDERS = 16


def lookahead(scratch: Path, rounds: int) -> Iterator[Measure]:
    for package in (ledger, projections, wounds):  # as pip does on installing
        compileall.compile_dir(package.__path__[0], quiet=1)
    few = max(1, rounds // 4)
    yield from _one_second_turns(scratch, few)
    yield from _many_dying(scratch, few)
    yield _beside_the_bleeding(scratch, few)


def _played(path: Path, game: Game | str, lines: list[str], *, fatal: bool = False) -> Path:
    """Create a campaign of these lines. If they are to be `fatal` to Ann, take the first seed with which they are."""
    for seed in range(1, _MOST_SEEDS):
        path.unlink(missing_ok=True)
        with Campaign.create(path, seed=seed, game=game) as campaign, campaign.transaction():
            for line in lines:
                campaign.execute(parse(line.split(), campaign.game).command)
            if not fatal or campaign.character("Ann").death:
                return path
    raise SystemExit(f"Ann does not die in {path.stem}, so there is no autopsy to time")


def _run(path: Path, line: str) -> None:
    """Give a command to a fresh copy of a campaign, so that a write is the same each time."""
    copy = shutil.copy(path, path.with_suffix(".copy"))
    subprocess.run([*WOUNDS, "-c", copy, *line.split()], check=True, stdout=subprocess.DEVNULL)


def _medians(rounds: int, *runs: tuple[Path, str]) -> list[float]:
    return [median(times) for times in in_turns(rounds, *(partial(_run, *each) for each in runs))]


def _against_status(work: str, most: float, taken: float, base: float) -> Measure:
    told = f"{taken / base:.2f}x ({shown(taken)}, against {shown(base)})"
    return Measure(work, f"at most {most:g}x `status` with nobody hurt", told, taken <= most * base)


def _one_second_turns(scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time whole processes in a game made for this, on copies that have no risk kept. The patient's risk is sampled."""
    game, blow = read_game(_HEARTBEAT.read_text()), "hit Ann 5 --edge keen"
    cast = ["add Ann --life 10 --grit 11", "add Doc --life 10 --leechcraft 13"]
    well, hurt = _played(scratch / "well.db", game, cast), _played(scratch / "hurt.db", game, [*cast, blow])
    dead = _played(scratch / "dead.db", game, [*cast, blow, "wait 1h"], fatal=True)
    runs = (well, "status"), (dead, "autopsy Ann"), (well, blow), (hurt, "turn"), (hurt, "status")
    base, autopsy, *times = _medians(rounds, *runs)
    each = ", ".join(f"{taken / base:.2f}x" for taken in times)
    yield Measure(
        "`hit`, `turn` and `status`, with one-second turns and one bleeding",
        "at most 3x `status` with nobody hurt",
        f"{each} (against {shown(base)})",
        max(times) <= 3 * base,
    )
    yield _against_status("the autopsy of a death there", 15, autopsy, base)


def _many_dying(scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time `status` where the dying have one sheet, fell together and have a medic, against the same cast unhurt."""
    game, sheet, skilled, blow = (_CROWDS["dying"][key] for key in ("game", "sheet", "medic", "blow"))
    for dying, most in ((60, 1.5), (600, 4)):
        heroes, medic = f"add Hero {sheet} --count {dying}", f"add Doc {skilled}"
        well = _played(scratch / f"well{dying}.db", game, [heroes, medic])
        hurt = _played(scratch / f"hurt{dying}.db", game, [heroes, f"hit party {blow}", medic])
        taken, base = _medians(rounds, (hurt, "status"), (well, "status"))
        yield _against_status(f"`status` in {game}, with {dying} dying", most, taken, base)


def _beside_the_bleeding(scratch: Path, rounds: int) -> Measure:
    """Time an autopsy where many have the same wound as the patient, whom the medic would tend last."""
    game, sheet, skilled, blow = (_CROWDS["bleeding"][key] for key in ("game", "sheet", "medic", "blow"))

    def autopsy(heroes: int) -> tuple[Path, str]:
        names = [*(f"Hero{number}" for number in range(heroes)), "Ann"]  # of equals, the medic tends her last
        lines = [line for name in names for line in (f"add {name} {sheet}", f"hit {name} {blow}")]
        lines += [f"add Doc {skilled}", "wait 10m"]
        return _played(scratch / f"ward{heroes}.db", game, lines, fatal=True), "autopsy Ann"

    crowded, alone = _medians(rounds, autopsy(_BYSTANDERS), autopsy(0))
    told = f"{crowded / alone:.2f}x ({shown(crowded)}, against {shown(alone)})"
    work = f"a {game} autopsy beside {_BYSTANDERS} bleeding heroes and a medic"
    return Measure(work, "at most 2x the same alone", told, crowded <= 2 * alone)
