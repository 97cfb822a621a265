"""How a game changes its world: `Play` turns commands and time into events, and `Replaying` applies them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.engine.focus import EVERYTHING, Focus
from ledger.engine.generics import CharacterT, Decorator, SceneT, WorldT, registering
from ledger.engine.machine import Due, Machine, Move
from ledger.engine.rulebook import LAST, enter_once
from ledger.model.commands.base import Command, Role
from ledger.model.commands.fields import name_of
from ledger.model.events.base import Event
from ledger.model.facts import Roll
from ledger.model.gametime import Seconds

_Command = TypeVar("_Command", bound=Command)
_Also = TypeVar("_Also", bound=Command)
_Event = TypeVar("_Event", bound=Event)
_Other = TypeVar("_Other", bound=Event)
_Machine = TypeVar("_Machine", bound=Machine)


class Timed(NamedTuple, Generic[SceneT, CharacterT]):
    """A timer outside any machine; see `Play.timed`."""

    phase: int
    rank: int
    timer: Callable[[SceneT, CharacterT], Iterable[Due]]
    threat: bool


@dataclass
class Play(Generic[SceneT, WorldT, CharacterT]):
    handlers: dict[type[Command], Callable[[SceneT, Any], None]] = field(default_factory=dict)
    preludes: list[Callable[[SceneT, Command], None]] = field(default_factory=list)  # called before every handler
    # By a field's role. A resolver completes typed text, given the patient's name; suggestions go to shells and forms.
    resolvers: dict[Role, Callable[[WorldT, Any, str], str | None]] = field(default_factory=dict)
    suggestions: dict[Role, Callable[[Any], Iterable[str]]] = field(default_factory=dict)
    machines: dict[str, Machine[SceneT, CharacterT]] = field(default_factory=dict)
    # The machines that have a timer for the start or the end of a turn.
    with_turn_timers: list[Machine[SceneT, CharacterT]] = field(default_factory=list)
    # Works out a character's number in a fight, with any roll. It is None in a game that has no formula for that.
    initiative: Callable[[SceneT, CharacterT], tuple[int, Roll | None]] | None = None
    one_roll: bool = False  # whether the targets of one command share the roll of its damage or its healing
    timers: list[Timed[SceneT, CharacterT]] = field(default_factory=list)
    # Just before time passes, these start or pause a character's counts. They are told whether the character is active.
    pacers: list[Callable[[SceneT, CharacterT, bool], None]] = field(default_factory=list)
    # These are called after anything has happened to a character.
    consequences: list[Callable[[SceneT, CharacterT], None]] = field(default_factory=list)
    last_consequences: list[Callable[[SceneT, CharacterT], None]] = field(default_factory=list)  # after a game's own
    # Whether any of a character's timers may lead to a death, even one that is no `threat` by itself.
    in_peril: Callable[[WorldT, CharacterT], bool] = lambda world, character: False
    # All that a character's future depends on but the date, or None. A forecast stops when it meets the same one twice.
    situation: Callable[[SceneT, CharacterT], Hashable] = lambda scene, character: None
    # What can bear on a character's death within so many seconds, or None if they cannot die at all.
    focus: Callable[[WorldT, CharacterT, Seconds], Focus[CharacterT] | None] = lambda *asked: EVERYTHING
    # Whether forecasts can be shared. No timer may then read a name, an entry's number or the date, and a character's
    # `postpone` and `renumber` must reach every moment and entry that it holds.
    undated: bool = False

    def decides(
        self, kind: type[_Command], *more: type[_Also], instead: bool = False
    ) -> Decorator[Callable[[SceneT, _Command | _Also], None]]:
        """Register the handler of these commands, which records events in the scene or raises `Refused`.

        With `instead`, a command may take the place of one with the same name, such as a shared one.
        """
        kinds: list[type[Command]] = [kind, *more]
        if not instead and (taken := set(map(name_of, kinds)) & set(map(name_of, self.handlers))):
            raise ValueError(f"there is already a command named `{min(taken)}`")
        return registering(lambda handler: self.handlers.update(dict.fromkeys(kinds, handler)))

    def resolves(self, role: Role) -> Decorator[Callable[[WorldT, Any, str], str | None]]:
        return registering(lambda resolver: self.resolvers.update({role: resolver}))

    def machine(self, machine: _Machine) -> _Machine:
        """Register a state machine. The clock runs its timers, and `verify` checks the recorded moves against it."""
        enter_once(self.machines, machine.name, machine, "a machine")
        if any(move.timer and move.timer.edge for move in machine.transitions):
            self.with_turn_timers.append(machine)
        return machine

    def timed(
        self, phase: int, *, rank: int = LAST, threat: bool = False
    ) -> Decorator[Callable[[SceneT, CharacterT], Iterable[Due]]]:
        """Register a timer outside any state machine: a function that yields each `Due` of a character.

        It must change nothing itself. Within one second the lower `phase` fires first, and for one character the lower
        `rank`. Set `threat` if it can bring a death nearer: a forecast keeps running while such a timer is pending.
        """

        def enter(timer: Callable[[SceneT, CharacterT], Iterable[Due]]) -> None:
            self.timers.append(Timed(phase, rank, timer, threat))
            self.undated &= timer.__module__.startswith("ledger.")  # a plug-in's timer may read anything
            # The order of events must not depend on the order of imports.
            self.timers.sort(key=lambda each: (each.phase, each.rank, each.timer.__qualname__))

        return registering(enter)


@dataclass
class Replaying(Generic[WorldT]):
    appliers: dict[type[Event], Callable[[WorldT, Any], None]] = field(default_factory=dict)
    moves: dict[type[Event], Callable[[WorldT, Any], Move | None]] = field(default_factory=dict)

    def applies(self, kind: type[_Event], *more: type[_Other]) -> Decorator[Callable[[WorldT, _Event | _Other], None]]:
        """Register the function that applies these events to the world. It must run no rules and roll no dice."""
        return registering(lambda apply: self.appliers.update(dict.fromkeys([kind, *more], apply)))

    def moved_by(
        self, kind: type[_Event], *more: type[_Other]
    ) -> Decorator[Callable[[WorldT, _Event | _Other], Move | None]]:
        """Register the function that returns the `Move` that such an event records, given the world just before it."""
        return registering(lambda find: self.moves.update(dict.fromkeys([kind, *more], find)))

    def move_of(self, world: WorldT, event: Event) -> Move | None:
        return find(world, event) if (find := self.moves.get(type(event))) else None
