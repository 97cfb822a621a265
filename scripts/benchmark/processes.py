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

FORMATS = ("jsonl", "csv", "md", "html")  # a digest is of one session
WOUNDS = [sys.executable, "-m", "wounds"]
# A short replay takes no longer than starting Python does, so it is timed from within, and several times over.
_REPLAY = """
import ledger, statistics, sys, timeit
print(statistics.median(timeit.repeat(ledger.Campaign.open(sys.argv[1]).replay, "import gc; gc.enable()", number=1)))
"""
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
    """The time for an empty campaign stands for start-up, and is taken from the other two."""
    ledger.Campaign.create(scratch / "empty.db").close()
    empty = Played(scratch / "empty.db", 1)
    times = {}
    for work in ("replay", "verify", *(f"export as {format}" for format in FORMATS), "import"):
        # The short passes come before and after the long one, so that a slow spell of the machine falls on both.
        short = [(_pass(work, empty, scratch)[0], _pass(work, middling, scratch)[0]) for _ in range(2)]
        times[work], megabytes = _pass(work, old, scratch)
        short += [(_pass(work, empty, scratch)[0], _pass(work, middling, scratch)[0]) for _ in range(2)]
        least, shorter = map(median, zip(*short, strict=True))
        ratio = ((times[work] - least) / old.events) / ((shorter - least) / middling.events)
        told = f"{ratio:.2f}x the time an event at {middling.events:,} ({shown(times[work])}), {megabytes:.0f} MB"
        yield Figure(
            f"{work}, at {old.events:,} events", "linear, and under 150 MB", told, 0 < ratio <= 1.3 and megabytes < 150
        )
    ratio = times["export as html"] / times["export as md"]
    yield Figure(f"html against md, at {old.events:,} events", "at most 6x", f"{ratio:.2f}x", ratio <= 6)


def _pass(work: str, played: Played, scratch: Path) -> tuple[float, float]:
    """Seconds and megabytes. An import reads what the export as jsonl has left."""
    program, stem = [*WOUNDS, "-c", str(played.path)], scratch / f"whole-{played.path.stem}"
    commands = {
        "replay": [sys.executable, "-c", _REPLAY, str(played.path)],
        "verify": [*program, "verify"],
        **{f"export as {format}": [*program, "export", "-o", f"{stem}.{format}"] for format in FORMATS},
        "import": [*WOUNDS, "-c", f"{stem}.db", "import", f"{stem}.jsonl"],
    }
    Path(f"{stem}.db").unlink(missing_ok=True)
    taken, megabytes = measured(commands[work])
    return float(subprocess.check_output(commands[work])) if work == "replay" else taken, megabytes


def measured(command: list[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of a process."""
    taken, megabytes = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command]).split()
    return float(taken), float(megabytes)
