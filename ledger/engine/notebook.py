"""Risks that took long to work out, in a form that a campaign's file can keep for other processes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256

from msgspec import json

from ledger.engine.budget import budget
from ledger.engine.stand_in import StandIn
from ledger.model.context import set_to
from ledger.model.facts import Risk

_WORTH_KEEPING = 2_000  # units of work; less takes no longer than a write does


class Notebook:
    """The answers that a file had `kept`, and the `new` ones, each by the digest of a state."""

    def __init__(self, kept: Mapping[bytes, bytes]) -> None:
        self.kept, self.new = kept, dict[bytes, bytes]()

    @contextmanager
    def opened(self) -> Iterator[None]:
        with set_to(_OPEN, self):
            yield


_OPEN = ContextVar[Notebook | None]("notebook", default=None)


def noted(patient: StandIn, focus: str, work: Callable[[], Risk | None]) -> Risk | None:
    """Return a patient's risk from the notebook that is open, at the cost that it had, or else call `work`.

    The budget must be one that nothing has been spent from. Only a game that is a file has a text to know it by.
    """
    world, paying = patient.world, budget()
    if (notebook := _OPEN.get()) is None or not (patient.state and world.game.definition):
        return work()
    state = sha256(json.encode((world.game.definition, world.rules, patient.character, focus))).digest()
    if kept := notebook.kept.get(state):
        found, spent, needed = json.decode(kept, type=tuple[Risk | None, float, float])
        if needed <= paying.left:
            paying.has(needed)
            paying.spend(spent)
            return found
    found = work()
    if paying.spent >= _WORTH_KEEPING and not paying.cut_short:
        notebook.new[state] = json.encode((found, paying.spent, paying.needed))
    return found
