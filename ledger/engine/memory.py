"""Answers about the future, remembered by the state that they are about for as long as the process lives.

A remembered answer is charged to the budget as if it were worked out again, so nothing depends on what is remembered.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from ledger.engine.budget import Budget, budget, spending
from ledger.model.context import set_to

_MOST_ANSWERS = 4_096
_Answer = TypeVar("_Answer")


class _Known(NamedTuple):
    answer: Any
    spent: float
    needed: float
    cut_short: bool


class Unanswered(Exception):
    """The error raised for a new question while only known ones may be asked.

    `rehearse`, if it is set, does again in memory the work that raised the question.
    """

    rehearse: Callable[[], object] | None = None


class Rehearsal:
    """The answers that a write needs. They are found before it takes the lock, and none is forgotten meanwhile."""

    def __init__(self) -> None:
        self.answers: dict[Hashable, _Known] = {}
        self.is_over = False

    @contextmanager
    def in_force(self, *, over: bool) -> Iterator[None]:
        """Keep each answer that is found in the block or, once the rehearsal is `over`, raise `Unanswered` instead."""
        self.is_over = over
        with set_to(_REHEARSAL, self):
            yield


_KNOWN: dict[Hashable, _Known] = {}
_REHEARSAL = ContextVar[Rehearsal | None]("rehearsal", default=None)
_LISTENER = ContextVar[Callable[[], object]]("looking ahead", default=lambda: None)


@contextmanager
def telling_of_work(listener: Callable[[], object]) -> Iterator[None]:
    """Call `listener` before each answer that has to be worked out inside the block."""
    with set_to(_LISTENER, listener):
        yield


def remembered(question: Hashable, state: Hashable | None, work: Callable[[], _Answer]) -> _Answer:
    """Return the answer to a question about a state, calling `work` only if it is not known.

    `state` must hold all that the answer depends on. If it is None, the answer is never shared.
    """
    paying, key = budget(), (question, state)
    if state is None:
        _LISTENER.get()()
        with spending(paying):
            return work()
    if key not in paying.paid_for:
        known = _recalled(key, paying.left) or _recalled((key, paying.left), paying.left)
        known = known or _worked_out(key, work, paying.left)
        paying.has(known.needed)
        paying.spend(known.spent)
        paying.cut_short |= known.cut_short
        paying.paid_for[key] = known.answer
    answer: _Answer = paying.paid_for[key]
    return answer


def _recalled(key: Hashable, work: float) -> _Known | None:
    rehearsal = _REHEARSAL.get()
    if (known := (rehearsal and rehearsal.answers.get(key)) or _KNOWN.get(key)) is None or known.needed > work:
        return None
    if rehearsal:
        rehearsal.answers[key] = known
    return known


def _worked_out(key: Hashable, work: Callable[[], object], allowed: float) -> _Known:
    if (rehearsal := _REHEARSAL.get()) and rehearsal.is_over:
        raise Unanswered
    _LISTENER.get()()
    with spending(Budget(allowed)) as used:
        known = _Known(work(), used.spent, used.needed, used.cut_short)
    if len(_KNOWN) >= _MOST_ANSWERS:
        forget()
    # An answer that was cut short holds only for a budget of the same size.
    for kept in (_KNOWN, *([rehearsal.answers] if rehearsal else [])):
        kept[(key, allowed) if known.cut_short else key] = known
    return known


def forget() -> None:
    _KNOWN.clear()
