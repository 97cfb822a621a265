"""Keeping the caches true: each transaction checks them first, and remakes them from the log if need be."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from ledger.engine.game import Game
from ledger.errors import BadFile
from ledger.model import limits
from ledger.storage.chain import BadEntry, chained, follow, naming_file, understood
from ledger.storage.database import CampaignFile
from ledger.storage.failures import FAILURES, explained
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store


class CheckedStore(Store):
    def __init__(self, file: CampaignFile) -> None:
        super().__init__(file)
        self._checked: tuple[int, int] | None = None  # the file's version when the caches were last found current

    @contextmanager
    def transaction(self, *, write: bool, keep: bool = False, ours: bool = True) -> Iterator[None]:
        """`ours` is false around a caller's own code, which may take long and whose errors are not the file's."""
        while True:
            with self.file.transaction(write=write, keep=keep, long=not (write or ours)):
                if self._checked == self.file.version or self._check():
                    try:
                        yield
                    except FAILURES as error:
                        if not ours:
                            raise
                        raise self._diagnosed(error) from None
                    return
                read_only = self.file.read_only
            self._remake(read_only)

    def start_empty(self, game: Game) -> None:
        self.log.play(game)
        self.make_caches()
        self._checked = self.file.version

    def _check(self) -> bool:
        with self.file.reading():
            if current := self.caches_are_current():
                self._checked = self.file.version
        return current

    def _remake(self, read_only: bool) -> None:
        """In a transaction of its own, so that a refusal or a dry run does not take the work back."""
        with naming_file(self.file.path), self.file.reading(keep=True) if read_only else self.file.writing():
            if not self._check():  # another program may have got there first
                rebuild_caches(self, "temp" if read_only else "main")
                if read_only:
                    self._checked = self.file.version

    def _diagnosed(self, error: Exception) -> Exception:
        """What does not decode is damage, or a later release's work. Only the hashes can tell which."""
        if isinstance(error, msgspec.ValidationError):
            with naming_file(self.file.path), self.file.explaining():
                for row in chained(self.log.rows()):
                    understood(row, self.log.game)
        return explained(self.file.path, error)


def rebuild_caches(store: Store, schema: str = "main") -> None:
    rows = readable_rows(store, limits.ENTRY)
    store.make_caches(schema)
    follow(store, rows, copy=False)


def readable_rows(store: Store, last: int) -> Iterator[StoredEntry]:
    """The rows up to a number, or to the end. One by one, so that a broken page costs no row before it."""
    seen = store.newest_cached()  # read at once: the caller is about to empty the caches

    def rows() -> Iterator[StoredEntry]:
        for number in range(1, last + 1):
            try:
                with store.file.reading():
                    # Where the row is missing, the next one shows whether that is a gap or the end.
                    row = next(store.log.rows(number, number), None) or next(store.log.rows(number), None)
            except BadFile:
                raise BadEntry(number, "cannot be read: the file is damaged or cut short there") from None
            if row is None:
                if number <= seen:  # the chain alone cannot show that its end is lost
                    raise BadEntry(number, f"is missing: the caches show that the log once ran to entry {seen}")
                return
            yield row

    return rows()
