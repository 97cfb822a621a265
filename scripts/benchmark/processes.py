"""Benchmarks of whole processes: the start-up of `wounds status`, and the time and memory to process a whole log."""

import compileall
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import ledger
import projections
import wounds
from benchmark.ageing import stage_evening
from benchmark.play import Played
from benchmark.timing import Measure, in_turns, shown

FORMATS = ("jsonl", "csv", "md", "html")  # a digest is of one session
WOUNDS = [sys.executable, "-m", "wounds"]
# A short replay takes no longer than starting Python does, so it is done several times over.
_REPLAYS = 5
_REPLAY = f"import ledger, sys\nfor _ in range({_REPLAYS}): ledger.Campaign.open(sys.argv[1]).replay()"
# A child's peak memory starts at its parent's, so a small Python process launches the command and reports its usage.
_LAUNCHER = """
import os, resource, subprocess, sys
if sys.platform == "linux":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


class Usage(NamedTuple):
    """A process's CPU time and peak memory."""

    seconds: float
    megabytes: float


def start_up(played: Played, scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time `wounds status` against a Python that only imports its libraries.

    `wounds` pauses the garbage collector while it imports, and the baseline does not.
    """
    path = Path(shutil.copy(played.path, scratch / "start-up.db"))
    stage_evening(path, "Guest")
    for package in (ledger, projections, wounds):  # as pip does on installing, and has done for the libraries
        compileall.compile_dir(package.__path__[0], quiet=1)
    status = [*WOUNDS, "-c", str(path), "status"]
    imports = [sys.executable, "-c", "import click, msgspec, transitions, sqlite_utils"]
    runs = (partial(subprocess.run, each, check=True, stdout=subprocess.DEVNULL) for each in (status, imports))
    ours, least = map(median, in_turns(rounds, *runs))
    told = f"{ours / least:.2f}x ({shown(ours)}, against {shown(least)})"
    yield Measure("`wounds status`, whole process", "at most 1.4x importing its libraries", told, ours / least <= 1.4)


def whole_log(middling: Played, old: Played, scratch: Path) -> Iterator[Measure]:
    """Measure how whole-log operations scale. The time on an empty campaign is subtracted as start-up cost.

    One is linear if an event takes at most 1.3 times as long as in a campaign of a tenth of the size.
    """
    ledger.Campaign.create(scratch / "empty.db").close()
    empty = Played(scratch / "empty.db", 1)
    for work in ("replay", "verify", *(f"export as {format}" for format in FORMATS), "import"):
        on_empty, on_middling, on_old = (partial(_pass, work, each, scratch) for each in (empty, middling, old))
        (longer, megabytes), (least, shorter) = _abreast(on_old, on_empty, on_middling)
        ratio = ((longer - least) / old.events) / ((shorter - least) / middling.events)
        told = f"{ratio:.2f}x the time an event at {middling.events:,} ({shown(longer)}), {megabytes:.0f} MB"
        yield Measure(
            f"{work}, at {old.events:,} events", "linear, and under 150 MB", told, 0 < ratio <= 1.3 and megabytes < 150
        )
    works = ("export as html", "export as md", "export as csv", "export as jsonl", "replay")
    (html, _), (md, csv, jsonl, replay) = _abreast(*(partial(_pass, work, old, scratch) for work in works))
    told = f"{html / md:.2f}x ({shown(html)}, against {shown(md)})"
    yield Measure(f"html against md, at {old.events:,} events", "at most 4x", told, html / md <= 4)
    for format, taken in {"md": md, "csv": csv, "jsonl": jsonl}.items():
        told = f"{taken / replay:.2f}x ({shown(taken)}, against {shown(replay)})"
        yield Measure(f"{format} against a replay, at {old.events:,} events", "at most 5x", told, taken / replay <= 5)


def _abreast(long: Callable[[], Usage], *short: Callable[[], Usage]) -> tuple[Usage, list[float]]:
    """Run `long` once while repeating the `short` ones. Return its usage and the mean CPU seconds of each of those.

    They share one core, so a temporary slowdown of the machine affects them all equally.
    """
    rounds: list[list[float]] = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(long)
        while not (rounds and running.done()):
            rounds.append([each().seconds for each in short])
    return running.result(), [fmean(times) for times in zip(*rounds, strict=True)]


def _pass(work: str, played: Played, scratch: Path) -> Usage:
    """Run one whole-log operation in a subprocess and return its usage. "import" needs "export as jsonl" run first."""
    program, stem = [*WOUNDS, "-c", str(played.path)], scratch / f"whole-{played.path.stem}"
    commands = {
        "replay": [sys.executable, "-c", _REPLAY, str(played.path)],
        "verify": [*program, "verify"],
        **{f"export as {format}": [*program, "export", "-o", f"{stem}.{format}"] for format in FORMATS},
        "import": [*WOUNDS, "-c", f"{stem}.db", "import", f"{stem}.jsonl"],
    }
    Path(f"{stem}.db").unlink(missing_ok=True)
    used = measured(commands[work])
    return used._replace(seconds=used.seconds / _REPLAYS) if work == "replay" else used


def measured(command: list[str]) -> Usage:
    return Usage(*map(float, subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command]).split()))
