"""What-if replays that include only the characters who affect the result."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ledger import Reader, WhatIf
from ledger.timeline.slices import TooNarrow

_Answer = TypeVar("_Answer")


class Slice:
    """A story restricted to some characters, which grows to include anyone who turns out to act on them."""

    def __init__(self, reader: Reader, whole: WhatIf, names: Iterable[str]) -> None:
        self._reader, self._whole = reader, whole
        self._names: set[str] = set()
        self._story: WhatIf | None = None  # None until it is needed, and again whenever the slice grows
        self.widen(names)

    def widen(self, names: Iterable[str]) -> None:
        for name in set(names) - self._names:
            known = self._reader.ever_named(name)
            self._names.update([name, *(known.names if known else ())])
            if self._story is not self._whole:
                self._story = None

    def includes(self, name: str) -> bool:
        return self._story is self._whole or name in self._names

    def ask(self, question: Callable[[WhatIf], _Answer]) -> _Answer:
        """Call `question` with the sliced story. If the slice lacks someone, add them and call it again."""
        while True:
            try:
                self._story = self._story or self._whole.about(frozenset(self._names))
                return question(self._story)
            except TooNarrow as needed:
                self._story = None if needed.names else self._whole  # no names means that everyone is needed
                self.widen(needed.names)
