"""The campaigns that are served. An id is only ever looked up in a listing, never made into a path."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from anyio import to_thread

from ledger import BadFile, Campaign
from ledger.engine.memory import telling_of_work
from ledger.storage.waiting import telling_waits

_ENDINGS = (".db", ".sqlite", ".sqlite3")
_COARSEST_CLOCK = 2  # seconds; the resolution of file times on a USB stick
_BRIEF_LOOK = 0.05  # seconds for which a write may look ahead before the next one starts
_Result = TypeVar("_Result")


class Served:
    """A served campaign. Its file is open only during requests, so between them it can be copied or replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting: str | None = None  # what the write in progress is waiting for, once that has taken long
        self._turn = asyncio.Lock()
        self._keys = WeakValueDictionary[str, asyncio.Lock]()
        self._writers = 0
        self._kept_open: Campaign | None = None
        self._identity: tuple[object, str] = (None, "")

    async def write(self, work: Callable[[Campaign], _Result], key: str | None = None) -> _Result:
        """Run `work` on a worker thread, one write at a time. Writers queue on the event loop, holding no threads.

        A write holds no lock on the file while it makes forecasts, so if those take long, the next write starts. A
        request that repeats the idempotency `key` still waits for the first, to get the same answer.
        """
        async with self._keys.setdefault(key.strip('"'), asyncio.Lock()) if key else nullcontext():
            self._writers += 1
            try:
                async with self._turn:
                    running = await self._while_it_writes(work)
            finally:
                self._writers -= 1
            try:
                return await running
            finally:
                self.waiting = self.waiting if self._writers else None

    async def _while_it_writes(self, work: Callable[[Campaign], _Result]) -> "asyncio.Task[_Result]":
        """Start the work, and return once it has ended or has been looking ahead for a while."""
        loop, turn_is_over = asyncio.get_running_loop(), asyncio.Event()
        turn_ended = threading.Lock()  # the work takes it as it ends, unless a slow forecast has ended its turn first

        def step_aside() -> None:
            if turn_ended.acquire(blocking=False):
                turn_is_over.set()

        looks_ahead = cache(lambda: loop.call_soon_threadsafe(loop.call_later, _BRIEF_LOOK, step_aside))
        running = asyncio.create_task(to_thread.run_sync(self._write, work, looks_ahead, turn_ended))
        running.add_done_callback(lambda _: turn_is_over.set())
        await turn_is_over.wait()
        self.waiting = None
        return running

    def _write(
        self, work: Callable[[Campaign], _Result], looks_ahead: Callable[[], object], turn_ended: "threading.Lock"
    ) -> _Result:
        with telling_waits(self._tell), telling_of_work(looks_ahead):
            campaign, self._kept_open = self._kept_open or Campaign.open(self.path), None
            try:
                return work(campaign)
            finally:
                if turn_ended.acquire(blocking=False) and self._writers > 1:
                    self._kept_open = campaign  # the last in the queue closes it
                else:
                    campaign.close()

    def _tell(self, waiting: str) -> None:
        self.waiting = waiting
        logging.getLogger(__name__).warning(waiting)

    def stamp(self) -> object:
        """Return a value that changes whenever the campaign may have changed, without opening its file."""
        try:
            file = self.path.stat()
        except OSError:
            return None
        # Two close writes can leave the same mtime, so the stamp changes once more when that window has passed.
        return file.st_ino, file.st_size, file.st_mtime_ns, time.time() - file.st_mtime > _COARSEST_CLOCK

    @property
    def identity(self) -> str:
        """The campaign's fingerprint, which is the same for any backup of it."""
        if (stamp := self.stamp()) != self._identity[0]:
            with Campaign.open(self.path) as campaign:
                self._identity = stamp, campaign.fingerprint()
        return self._identity[1]


class Shelf:
    def __init__(self, folder: Path | None, file: Path) -> None:
        self._folder = folder
        self._file = file
        self._served: dict[Path, Served] = {}
        if folder is None:
            Campaign.open(file).close()
        elif not folder.is_dir():
            raise BadFile(f"{folder} is not a folder")

    def listing(self) -> dict[str, Path]:
        if self._folder is None:
            return {self._file.stem: self._file}
        found = (path for path in sorted(self._folder.glob("*")) if path.suffix.lower() in _ENDINGS)
        listed: dict[str, Path] = {}
        for path in found:
            if path.stem.isprintable() and not path.name.startswith(".") and path.is_file():
                listed.setdefault(path.stem, path)
        return listed

    def served(self, path: Path) -> Served:
        return self._served.setdefault(path, Served(path))
