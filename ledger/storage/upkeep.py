"""A store that checks its caches at the start of each transaction, and rebuilds them from the log if needed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from ledger.engine.game import Game
from ledger.errors import BadFile
from ledger.model import limits
from ledger.model.progress import counted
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
        """Open a transaction, first rebuilding the caches if they are stale.

        Pass `ours=False` around a caller's own code, which may run for long, and whose errors must not be reported as
        damage to the file.
        """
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
            self._remake(in_passing=read_only or (not write and self.file.is_held_by_a_reader()))

    def start_empty(self, game: Game) -> None:
        self.log.play(game)
        self.make_caches()
        self._checked = self.file.version

    def _check(self) -> bool:
        with self.file.reading():
            if current := self.caches_are_current():
                self._checked = self.file.version
        return current

    def _remake(self, *, in_passing: bool) -> None:
        """Rebuild the caches in a separate transaction, so that a refusal or a dry run does not roll the work back.

        `in_passing` makes them as temporary tables, for reading a file that cannot be written just now.
        """
        with naming_file(self.file.path), self.file.reading(keep=True) if in_passing else self.file.writing():
            if not self._check():  # another program may have got there first
                rebuild_caches(self, "temp" if in_passing else "main")
                if in_passing:
                    self._checked = self.file.version

    def _diagnosed(self, error: Exception) -> Exception:
        """Return the error to report for a storage failure.

        Data that does not decode is either damaged or from a later release. Only the hashes can tell which, so this
        checks them, and raises `BadFile` at the first bad entry.
        """
        if isinstance(error, msgspec.ValidationError):
            with naming_file(self.file.path), self.file.explaining():
                for row in chained(self.log.rows()):
                    understood(row, self.log.game)
        return explained(self.file.path, error)


def rebuild_caches(store: Store, schema: str = "main") -> None:
    rows = readable_rows(store, limits.ENTRY, "Rebuilding the caches")
    store.make_caches(schema)
    follow(store, rows, copy=False)


def readable_rows(store: Store, last: int, task: str) -> Iterator[StoredEntry]:
    """Yield the log's rows up to `last`, reading each separately so that a corrupt page loses no earlier row.

    `task` says what they are read for.
    """
    seen = store.newest_cached()  # read at once: the caller is about to empty the caches

    newest = seen
    with suppress(BadFile), store.file.reading():
        newest = store.log.head()[0]

    def rows() -> Iterator[StoredEntry]:
        for number in range(1, last + 1):
            try:
                with store.file.reading():
                    # Where the row is missing, the next one shows whether that is a gap or the end.
                    row = next(store.log.rows(number, number), None) or next(store.log.rows(number), None)
            except BadFile:
                raise BadEntry(number, "cannot be read: the file is damaged or cut short there") from None
            if row is None:
                if number <= seen:  # the hash chain alone cannot show that the last entries are lost
                    raise BadEntry(number, f"is missing: the caches show that the log once ran to entry {seen}")
                return
            yield row

    return counted(task, rows(), min(last, newest))
