"""Text that is put aside until its place in an export comes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from tempfile import SpooledTemporaryFile

from ledger import BadFile

_MOST_HELD = 2**21  # characters that are held in memory


class Spool:
    """Collects texts under keys, in any order, and moves them to a temporary file once they are many."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_HELD)  # noqa: SIM115 (see `close`)
        self._held: dict[Hashable, list[str]] = defaultdict(list)
        self._size = 0
        self._filed: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)  # each piece's offset and length

    def close(self) -> None:
        self._file.close()

    def add(self, key: Hashable, text: str) -> None:
        self._held[key].append(text)
        self._size += len(text)
        if self._size > _MOST_HELD:
            self._file_all()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._held or key in self._filed

    def take(self, key: Hashable) -> Iterator[str]:
        """Yield all that was added under a key, in order, and forget it."""
        for offset, length in self._filed.pop(key, ()):
            self._file.seek(offset)
            yield self._file.read(length).decode()
        yield "".join(self._held.pop(key, ()))

    def _file_all(self) -> None:
        try:
            end = self._file.seek(0, 2)
            for key, texts in self._held.items():
                length = self._file.write("".join(texts).encode())
                self._filed[key].append((end, length))
                end += length
            self._file.flush()
        except OSError as error:
            raise BadFile(f"cannot write the temporary file that a long export needs: {error.strerror}") from None
        self._held.clear()
        self._size = 0
