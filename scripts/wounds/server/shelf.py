"""The campaigns that are served. An id is only ever looked up in a listing, never made into a path."""

import asyncio
from collections import OrderedDict
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock

from ledger import BadFile, Campaign

_ENDINGS = (".db", ".sqlite", ".sqlite3")
_MOST_OPEN = 64


class Served:
    """One campaign, with a connection kept warm for writes and another for quick reads. Long reads open their own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.write_turn = asyncio.Lock()

    @cached_property
    def writer(self) -> Campaign:
        return Campaign.open(self.path)

    @cached_property
    def reader(self) -> Campaign:
        return Campaign.open(self.path)

    @cached_property
    def identity(self) -> str:
        """The same for a campaign and for any backup of it."""
        return sha256(next(self.reader.jsonl())).hexdigest()


class Shelf:
    def __init__(self, folder: Path | None, file: Path) -> None:
        self._folder = folder
        self._file = file
        self._open: OrderedDict[tuple[Path, int], Served] = OrderedDict()
        self._lock = Lock()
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
        try:
            key = path, path.stat().st_ino  # a file that was replaced is another campaign
        except OSError:
            raise BadFile(f"{path} is gone") from None
        with self._lock:
            self._open[key] = served = self._open.pop(key, None) or Served(path)
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)  # its connections close when the last request lets go of them
            return served

    def close(self) -> None:
        for served in self._open.values():
            for connection in vars(served).values():
                if isinstance(connection, Campaign):
                    connection.close()
