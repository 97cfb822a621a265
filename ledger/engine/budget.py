"""The one budget of work that a command has for looking ahead. It counts work, not time, so results repeat."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar, cast

from ledger.model import limits
from ledger.model.context import set_to
from ledger.model.progress import counted

# The unit of work is one event replayed. These take about so many times as long.
SECOND_PLAYED = 10
PATIENT_SEEN = 4
WAY_FOLLOWED = 0.125
_Answer = TypeVar("_Answer")


def work_of(events: Sized) -> float:
    """Return the cost of a second in which a forecast ran the rules, given the events that they made."""
    return max(SECOND_PLAYED, 2 * len(events))


class OutOfBudget(Exception):
    """The error raised when a search has used up its budget."""


class Budget:
    """An amount of work. Ask whether it `has` enough before each piece, and `spend` what the piece took.

    A result that was not `cut_short` would be the same with any budget of at least what it `needed`.
    """

    def __init__(self, work: float | None = None) -> None:
        self.work = limits.LOOKAHEAD_WORK if work is None else work
        self.spent = self.needed = 0.0
        self.cut_short = False
        self.paid_for: dict[Hashable, Any] = {}  # answers by question, which cost nothing a second time

    @property
    def left(self) -> float:
        return max(0, self.work - self.spent)

    def has(self, work: float) -> bool:
        if self.spent + work > self.work:
            self.cut_short = True
            return False
        self.needed = max(self.needed, self.spent + work)
        return True

    def spend(self, work: float) -> None:
        self.spent += work

    def require(self, work: float) -> None:
        """Spend some work, or raise `OutOfBudget` if there is not that much."""
        if not self.has(work):
            raise OutOfBudget
        self.spend(work)


_CURRENT = ContextVar[Budget | None]("budget", default=None)


def budget() -> Budget:
    """Return the budget that is being spent. A question that is asked outside any has a whole one to itself."""
    return _CURRENT.get() or Budget()


def spending(given: Budget) -> AbstractContextManager[Budget]:
    return cast("AbstractContextManager[Budget]", set_to(_CURRENT, given))


def at_most(share: float) -> AbstractContextManager[Budget]:
    """Let the block spend no more than a share of the budget. What it does not use is left for what follows."""
    whole = budget()
    return _part_of(whole, min(whole.left, share * whole.work), whole.paid_for)


def at_any_cost() -> AbstractContextManager[Budget]:
    """Let the block spend what it needs, since its result must not depend on the budget. It is charged afterwards."""
    whole = budget()
    return _part_of(whole, inf, whole.paid_for.setdefault(at_any_cost, {}))  # apart from answers that were cut short


@contextmanager
def _part_of(whole: Budget, work: float, paid_for: dict[Hashable, Any]) -> Iterator[Budget]:
    with spending(Budget(work)) as part:
        part.paid_for = paid_for
        try:
            yield part
        finally:
            whole.spend(part.spent)


def shared_out(ask: Callable[[str], _Answer], states: Mapping[str, Hashable]) -> dict[str, _Answer]:
    """Answer a question for each name in `states`, within one budget. Those in the same state count as one.

    Each state gets an even share, and those that it was too little for then share what is left. So no answer depends
    on who was asked about first.
    """
    answers: dict[str, _Answer] = {}
    whole, share = budget(), -1.0
    for _ in range(2):
        if not states or (larger := whole.left // len(set(states.values()))) <= share:
            break
        share, used = larger, dict[Hashable, Budget]()
        for name, state in counted("Looking ahead", states.items()):
            with spending(Budget(share)) as used[state]:
                answers[name] = ask(name)
        whole.spend(sum(it.spent for it in used.values()))
        states = {name: state for name, state in states.items() if used[state].cut_short}
    return answers
