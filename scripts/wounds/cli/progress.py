"""The line that shows how far a slow command has come. It is drawn on standard error, and only at a terminal."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf

from ledger.model.context import set_to
from ledger.model.progress import Task, watching

PATIENCE = 0.4  # seconds of silent work before it appears. Time spent waiting for a key or a lock does not count
_REDRAW = 0.1  # seconds
_CELLS = 24


class _Bar:
    def __init__(self) -> None:
        self._began, self._looked_at = time.monotonic(), -inf
        self._due = time.process_time() + PATIENCE
        self._drawn = 0  # the width of what is on the screen
        self.shares_the_screen = not _goes_to_a_file()

    def __call__(self, task: Task) -> None:
        if (now := time.monotonic()) - self._looked_at >= _REDRAW:
            self._looked_at = now
            if time.process_time() >= self._due:
                self._draw(_in_words(task, now - self._began)[: shutil.get_terminal_size().columns - 1])

    def erase(self, *, for_good: bool) -> None:
        if self._drawn:
            self._draw("")
        self._due = inf if for_good else max(self._due, time.process_time() + PATIENCE)

    def _draw(self, text: str) -> None:
        # Spaces erase on any terminal, and a terminal that has gone must not fail the command.
        with suppress(OSError):
            sys.stderr.write(f"\r{text.ljust(self._drawn)}\r")
            sys.stderr.flush()
        self._drawn = len(text)


_BAR = ContextVar[_Bar | None]("progress bar", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    bar = _Bar()
    try:
        with set_to(_BAR, bar), watching(bar):
            yield
    finally:
        bar.erase(for_good=True)


def make_way() -> None:
    """Take the line away before a message or a question."""
    if bar := _BAR.get():
        bar.erase(for_good=False)


def make_way_for_output(*, whole_lines: bool) -> None:
    """Take the line away before an answer that may reach the screen.

    It comes back only under whole lines that we put there ourselves: through a pipe, a pager may have the screen.
    """
    if (bar := _BAR.get()) and bar.shares_the_screen:
        bar.erase(for_good=not (whole_lines and sys.stdout.isatty()))


def _goes_to_a_file() -> bool:
    with suppress(OSError, ValueError):
        return not sys.stdout.isatty() and not stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def _in_words(task: Task, seconds: float) -> str:
    if not task.total:
        return f"{task.label} ... {seconds:.0f}s"
    share = min(1, task.done / task.total)
    return f"{task.label} [{'#' * int(share * _CELLS):-<{_CELLS}}] {int(share * 100)}%"
