"""The records that rules register with a game: rulebook text, causes of death and timers."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct

from ledger.model.events.base import Event
from ledger.model.events.conditions import Died
from ledger.model.gametime import Seconds
from ledger.model.house_rules import HouseRules

LAST = 100  # the default rank, which sorts after the others
Rows: TypeAlias = Iterable[Iterable[object]]
Test: TypeAlias = Callable[[Event, Died], object]


class Rule(Struct, frozen=True):
    """A paragraph of the rulebook; see `Game.rule`. The keys of `rulings` are whole ids, such as `T5.overdue`."""

    id: str
    title: str
    text: str
    rulings: dict[str, str]
    table: Callable[[HouseRules], Rows]
    leads_to: tuple[str, ...]
    roll: str
    referees: bool


class Cause(Struct, frozen=True):
    """A way to die.

    `words` name it in a sentence. It `rests_on` some rulings, by id. A `local` one comes from a single location, and a
    `cumulative` one from all that its rule has done to the whole body. `shares_blame` finds further entries to blame in
    an event that is blamed. `no_remedy` is what to say where no advice is found, if not the game's.
    """

    name: str
    words: str = ""
    rests_on: tuple[str, ...] = ()
    local: bool = False
    cumulative: bool = False
    shares_blame: Callable[[Event], Iterable[int]] = lambda event: ()
    no_remedy: str = ""


class Reliance(Struct, frozen=True):
    ruling: str
    house_rules: tuple[str, ...]
    test: Test


class Cited(Struct, frozen=True):
    """A ruling that a death rested on, and the house rules that bear on it. `text` is for `HouseRules.quoted`."""

    id: str
    rule: str
    text: str
    house_rules: tuple[str, ...]


class Due(NamedTuple):
    """A timer's next firing for a character: when, and what to call. `rank`, if given, overrides the timer's."""

    at: Seconds
    act: Callable[[], None]
    rank: int | None = None


class Timed(NamedTuple):
    """A registered timer; see `Game.timed`."""

    phase: int
    rank: int
    timer: Callable[[Any, Any], Iterable[Due]]
    threat: bool


class Phase(IntEnum):
    """The order in which timers fire within one second."""

    DEATH = 0
    EXPIRY = 1
    NIGHT = 2
    STRAIN = 3
    SHOCK = 4
    HEALING = 5
    MEDIC = 6


class ExampleLine(NamedTuple):
    """A line of a game's example: a command, which may be meant to be `refused`, or a test of what `holds` of a world.

    `key` says where it is in the game's file.
    """

    key: str
    text: str
    refused: bool = False
    holds: Callable[[Any], bool] | None = None
