"""The rulebook as a registry. Each rule file enters its text, its commands and its timers here."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ledger.commands import Command
from ledger.events import Event
from ledger.gametime import Seconds
from ledger.rules.scene import Scene
from ledger.state import Character

Events: TypeAlias = Iterator[Event]


class Rule(NamedTuple):
    """A paragraph of the rulebook. `text` is what the sources say; `rulings` fill their gaps."""

    id: str
    title: str
    text: str
    rulings: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]


class Phase(IntEnum):
    """G4: the order of things within one second."""

    DEATH = 0
    EXPIRY = 1
    NIGHT = 2
    STRAIN = 3
    SHOCK = 4
    HEALING = 5
    MEDIC = 6


class Due(NamedTuple):
    """When a timed rule next acts on a character, and what it does then. `rank` orders those of one phase."""

    at: Seconds
    act: Callable[[], Iterable[Event]]
    rank: int = 0


Timer: TypeAlias = Callable[[Scene, Character], Iterable[Due]]


class Timed(NamedTuple):
    """`threat` is whether it can bring a death nearer, and so keeps a forecast going."""

    phase: Phase
    timer: Timer
    threat: bool


_Handler = TypeVar("_Handler", bound=Callable[[Scene, Any], Events])

RULES: dict[str, Rule] = {}
HANDLERS: dict[type[Command], Callable[[Scene, Any], Events]] = {}
TIMED: list[Timed] = []


def rule(id: str, title: str, text: str, *rulings: str, table: Iterable[Iterable[object]] = ()) -> None:
    rows = tuple(tuple(map(str, row)) for row in table)
    RULES[id] = Rule(id, title, " ".join(text.split()), tuple(" ".join(each.split()) for each in rulings), rows)


def decides(*kinds: type[Command]) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def timed(phase: Phase, *, threat: bool = False) -> Callable[[Timer], Timer]:
    def register(timer: Timer) -> Timer:
        TIMED.append(Timed(phase, timer, threat))
        # The order of events must not depend on the order of imports.
        TIMED.sort(key=lambda each: (each.phase, each.timer.__module__))
        return timer

    return register
