"""Waiting for another program to let go of a campaign file, and telling the user what the wait is for."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from ledger.errors import BadFile
from ledger.model.context import set_to
from ledger.storage.failures import code_of

PATIENCE = 60  # seconds to wait for another program
SILENCE = 1  # seconds to wait before saying so
_MOMENT = 0.1  # seconds to wait with a write that can be left undone
READER = "another program to finish reading {}: if a database browser has it open, close it there"
WRITER = "another program to finish writing {}: if a database browser has changed it, save or revert that"
_Result = TypeVar("_Result")
_LISTENER = ContextVar[Callable[[str], object]]("listener", default=logging.getLogger("ledger").warning)
_IS_OPTIONAL = ContextVar("optional", default=False)


class Busy(Exception):
    """Another program holds a lock. `awaited` is `READER` or `WRITER`."""

    def __init__(self, awaited: str) -> None:
        self.awaited = awaited


@contextmanager
def telling_waits(listener: Callable[[str], object]) -> Iterator[None]:
    """Give `listener` a sentence for each long wait inside the block. Otherwise that is logged as a warning."""
    with set_to(_LISTENER, listener):
        yield


@contextmanager
def if_convenient() -> Iterator[None]:
    """Give the block up if the file stays busy for a moment, or cannot be written. It must only fill a cache."""
    with suppress(BadFile), set_to(_IS_OPTIONAL, True):
        yield


@contextmanager
def blocked_by(awaited: str) -> Iterator[None]:
    """Raise `Busy` if SQLite cannot get a lock inside the block."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if code_of(error) == "SQLITE_BUSY":
            raise Busy(awaited) from None
        raise


def patiently(attempt: Callable[[], _Result], path: Path) -> _Result:
    """Retry `attempt` while it raises `Busy`. Raises `BadFile` after `PATIENCE` seconds."""
    began, met, told = time.monotonic(), set[str](), False
    while (waited := time.monotonic() - began) < PATIENCE:
        try:
            return attempt()
        except Busy as busy:
            met.add(busy.awaited)
        if waited >= _MOMENT and _IS_OPTIONAL.get():
            break
        if waited >= SILENCE and not told:
            # Writers that wait for one reader also get in each other's way, but the reader is the cause.
            _LISTENER.get()(f"waiting for {(READER if READER in met else WRITER).format(path.name)}")
            told = True
        pause()
    raise BadFile(f"{path} has been kept busy by another program for {PATIENCE} seconds: nothing was written")


def pause() -> None:
    time.sleep(os.urandom(1)[0] / 25_600)  # a random wait of up to 10 ms, so that processes do not keep colliding
