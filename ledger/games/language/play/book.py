"""A game's file after compiling: its formulas and steps as functions, and its states as machines."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ledger.engine.machine import Machine
from ledger.games.language.file import schema
from ledger.games.language.play.frame import Evaluate, Frame, Perform
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Character
from ledger.model.dice import Dice
from ledger.model.gametime import Seconds

ABSENT = "none"  # in the machine of a state, not being in it
LADDER = "state"  # the name of the machine of a location's levels


class Timer(NamedTuple):
    """`length` is in seconds, of rest for a timer of `rest_days`. A `harmful` one can make anything worse."""

    kind: Literal["after", "every", "rest_days"]
    length: Callable[[Frame], int]
    perform: Perform
    rule: str
    harmful: bool
    kills: frozenset[str]  # the causes of death that its steps name
    rolled: bool  # dice have a say in its length


class State(NamedTuple):
    """A state or a level. It is entered by itself once `begins` is true, and left once `ends` is."""

    name: str
    written: schema.Level
    local: bool
    begins: Evaluate | None
    ends: Evaluate | None
    on_enter: Perform
    on_leave: Perform
    timers: list[Timer]
    penalties: dict[str, Callable[[Frame], int]]

    @property
    def is_level(self) -> bool:
        return not isinstance(self.written, schema.State)

    @property
    def hidden(self) -> bool:
        return isinstance(self.written, schema.State) and self.written.hidden

    @property
    def lasting(self) -> bool:
        return isinstance(self.written, schema.State) and self.written.lasting

    @property
    def by_formula(self) -> bool:
        """Whether it holds exactly while a formula is true, so that nothing else can end it."""
        return self.written.while_ is not None

    @property
    def dangerous(self) -> bool:
        return any(timer.harmful and timer.kind != "rest_days" for timer in self.timers)


class Action(NamedTuple):
    """`needs` pairs each formula with its refusal. `rolls` can be typed, and `notes` say what its formulas read."""

    name: str
    written: schema.Action
    defaults: dict[str, Evaluate]
    needs: list[tuple[Evaluate, str]]
    perform: Perform
    rolls: dict[str, str]
    notes: set[str]
    is_care: bool
    heals: bool


class HitTable(NamedTuple):
    """A body's table of locations, if it has one."""

    dice: Dice | None
    table: dict[int, str]


class Pool(NamedTuple):
    written: schema.Pool
    max: Callable[[Frame], int] | None
    start: Callable[[Frame], int] | None
    shown: Evaluate | None


@dataclass(eq=False)
class Book:
    definition: schema.Definition
    usual_rules: HouseRules
    defaults: dict[str, Evaluate] = field(default_factory=dict)  # of the stats
    derived: dict[str, Evaluate] = field(default_factory=dict)  # those that follow from the sheet alone
    needs: list[tuple[Evaluate, str]] = field(default_factory=list)
    bodies: dict[str, HitTable] = field(default_factory=dict)
    pools: dict[str, Pool] = field(default_factory=dict)
    local_pools: dict[str, Pool] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)  # the levels too
    levels: list[State] = field(default_factory=list)  # the unhurt one first
    automatic: list[State] = field(default_factory=list)  # the states that begin or end by themselves
    machines: dict[str, Machine[Any]] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    harm: Perform | None = None  # what an affliction's damage does, if it is more than a wound
    rest_marks: list[Evaluate] = field(default_factory=list)
    expectation: Callable[[str, str, bool], Evaluate] = field(init=False)  # compiles a formula of an example
    health: str | None = None
    local_health: str | None = None

    def pool(self, location: str | None, name: str) -> schema.Pool:
        """Return a pool as it is written, or a plain one if the game has since dropped it."""
        found = (self.local_pools if location else self.pools).get(name)
        return found.written if found else schema.Pool()

    @property
    def unhurt(self) -> str:
        """The name of the level of a location that nothing has happened to."""
        return self.levels[0].name if self.levels else "healthy"

    def level_of(self, character: Character, location: str) -> str:
        return character.levels.get(location) or self.unhurt

    def levels_that_hold(self, frame: Frame) -> tuple[bool, ...]:
        """Return the facts by which the ladder chooses a location's level."""
        return tuple([level.begins(frame) if level.begins else True for level in self.levels])

    def penalties(self, character: Character, rules: HouseRules, now: Seconds) -> dict[str, int]:
        """Return the sum of each penalty, over all the states that a character and their locations are in."""
        totals: dict[str, int] = {}
        for held in character.states.values():
            for name, amount in (state.penalties if (state := self.states.get(held.name)) else {}).items():
                totals[name] = totals.get(name, 0) + amount(Frame(character, rules, now, held.location))
        return totals
