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
    """The time for an empty campaign stands for start-up, and is taken from the other two."""
    ledger.Campaign.create(scratch / "empty.db").close()
    empty = Played(scratch / "empty.db", 1)
    for work in ("replay", "verify", *(f"export as {format}" for format in FORMATS), "import"):
        least, shorter = (median(_pass(work, each, scratch)[0] for _ in range(3)) for each in (empty, middling))
        longer, megabytes = _pass(work, old, scratch)
        ratio = ((longer - least) / old.events) / ((shorter - least) / middling.events)
        told = f"{ratio:.2f}x the time an event at {middling.events:,} ({shown(longer)}), {megabytes:.0f} MB"
        yield Figure(
            f"{work}, at {old.events:,} events", "linear, and under 150 MB", told, 0 < ratio <= 1.3 and megabytes < 150
        )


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
    taken, megabytes = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *commands[work]]).split()
    return float(taken), float(megabytes)
