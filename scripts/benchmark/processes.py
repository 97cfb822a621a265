"""Whole processes: how soon `wounds status` answers, and the time and memory of work on the entire log."""

import compileall
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import ledger
import projections
import wounds
from benchmark.ageing import stage_evening
from benchmark.play import Played
from benchmark.timing import Figure, in_turns, shown
from projections.exports import FORMATS

WOUNDS = [sys.executable, "-m", "wounds"]
_REPLAY = "import sys, ledger; ledger.Campaign.open(sys.argv[1]).replay()"
# A child's peak memory starts at its parent's, so a small Python starts it and reports.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak / 1e6)
"""


def start_up(played: Played, scratch: Path, rounds: int) -> Iterator[Figure]:
    path = Path(shutil.copy(played.path, scratch / "start-up.db"))
    stage_evening(path, "Guest")
    for package in (ledger, projections, wounds):  # as pip does on installing, and has done for the libraries
        compileall.compile_dir(package.__path__[0], quiet=1)
    status = [*WOUNDS, "-c", str(path), "status"]
    imports = [sys.executable, "-c", "import click, msgspec, transitions, sqlite_utils"]
    runs = (partial(subprocess.run, each, check=True, stdout=subprocess.DEVNULL) for each in (status, imports))
    ours, least = map(median, in_turns(rounds, *runs))
    told = f"{ours / least:.2f}x ({shown(ours)}, against {shown(least)})"
    yield Figure("`wounds status`, whole process", "at most 1.4x importing its libraries", told, ours / least <= 1.4)


def whole_log(middling: Played, old: Played, scratch: Path) -> Iterator[Figure]:
    for (work, shorter, _), (_, longer, megabytes) in zip(
        _passes(middling, scratch), _passes(old, scratch), strict=True
    ):
        ratio = (longer / old.events) / (shorter / middling.events)
        told = f"{ratio:.2f}x the time an event at {middling.events:,} ({shown(longer)}), {megabytes:.0f} MB"
        yield Figure(
            f"{work}, at {old.events:,} events", "linear, and under 150 MB", told, ratio <= 1.3 and megabytes < 150
        )


def _passes(played: Played, scratch: Path) -> Iterator[tuple[str, float, float]]:
    program, stem = [*WOUNDS, "-c", str(played.path)], scratch / f"whole-{played.path.stem}"
    works = {
        "replay": [sys.executable, "-c", _REPLAY, str(played.path)],
        "verify": [*program, "verify"],
        **{f"export as {format}": [*program, "export", "-o", f"{stem}.{format}"] for format in FORMATS},
        "import": [*WOUNDS, "-c", f"{stem}.db", "import", f"{stem}.jsonl"],
    }
    for work, command in works.items():
        taken, megabytes = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command]).split()
        yield work, float(taken), float(megabytes)
