"""Work that may take long says how far it has come, to whoever is watching. Usually nobody is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from operator import length_hint
from typing import Self, TypeVar

from ledger.model.context import set_to

_Item = TypeVar("_Item")


class Task:
    """A piece of work, for the length of a `with` block. It has `done` so much of a `total`, if that is known."""

    __slots__ = ("_watch", "done", "label", "total")

    def __init__(self, label: str, total: float | None = None) -> None:
        self.label, self.total, self.done = label, total, 0.0
        self._watch = _WATCH.get()

    def __enter__(self) -> Self:
        if self._watch:
            self._watch[1].append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._watch and self in (running := self._watch[1]):
            del running[running.index(self) :]  # with any of its parts that a generator has left unfinished

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        if self._watch:
            watcher, running = self._watch
            watcher(running[0] if running else self)


_WATCH = ContextVar[tuple[Callable[[Task], object], list[Task]] | None]("progress", default=None)


@contextmanager
def watching(watcher: Callable[[Task], object]) -> Iterator[None]:
    """Call `watcher` whenever a task in the block advances, with the oldest one running. The others are its parts."""
    with set_to(_WATCH, (watcher, [])):
        yield


def counted(label: str, items: Iterable[_Item], total: int | None = None) -> Iterator[_Item]:
    """Yield the items as the steps of a task. Give their `total` if they have no length."""
    with Task(label, length_hint(items) if total is None else total) as task:
        for item in items:
            yield item
            task.advance()
