"""Timing and formatting helpers shared by the benchmarks."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Measure(NamedTuple):
    """A row of the results table."""

    work: str
    target: str
    measured: str
    met: bool


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(rounds: int, *works: Callable[[], object]) -> list[list[float]]:
    """Return each callable's timings. Runs are interleaved, so that a temporary slowdown affects them all equally."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            taken.append(seconds(work))
    return times


def shown(duration: float) -> str:
    for unit, length in (("s", 1.0), ("ms", 1e-3)):
        if duration >= length:
            return f"{duration / length:.3g} {unit}"
    return f"{duration * 1e6:.0f} µs"
