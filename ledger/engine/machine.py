"""The state machine that all rules use, built on `transitions`. States, guards, timers and effects are data."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from types import SimpleNamespace
from typing import Any, Concatenate, Generic, Literal, NamedTuple, TypeAlias

from msgspec import Struct
from transitions import Machine as Transitions
from transitions import MachineError
from typing_extensions import TypeVar

from ledger.engine.generics import CharacterT, SceneT
from ledger.engine.rulebook import LAST
from ledger.errors import Refused
from ledger.model import names
from ledger.model.character import Location
from ledger.model.fight import Edge
from ledger.model.gametime import Seconds

PartT = TypeVar("PartT", default=Any)  # what a machine runs on: a location, a held state, or None for the whole body
StateT = TypeVar("StateT", bound=str, default=Any)
# The triggers of a location's ladder. `REFITTED` is a change to a sheet or to the rules, and can lead to any rung.
HIT, TREATED, HEALED, RESTED, WAITED, REFITTED = "hit", "treated", "healed", "rested", "waited", "refitted"


class Phase:
    """The order in which timers fire within one second. A game may put phases of its own in between."""

    DEATH = 0  # outside a fight, this phase also runs the timers of a turn's end, after its others
    EXPIRY = 1
    TURN_START = 2
    HEALING = 5
    MEDIC = 6
    OWN_TURN = 7  # in a fight, turns are taken once the clock has done all else


class Due(Struct, frozen=True, gc=False):
    """A timer's next firing for a character: when, and what to call. `rank`, if given, overrides the timer's."""

    at: Seconds
    act: Callable[[], None]
    rank: int | None = None


class Move(NamedTuple, Generic[StateT]):
    """One state change of a machine. `location` is None for the whole body, and `facts` are what the guards saw.

    A move on a `ladder` repeats its trigger, and so may pass through several states.
    """

    machine: str
    location: str | None
    source: StateT
    dest: StateT
    trigger: str
    facts: Hashable = None
    ladder: bool = False


When: TypeAlias = Callable[[SceneT, CharacterT, PartT], Seconds | None]
# Records a move's events. It also gets any details that were passed with the trigger.
Effect: TypeAlias = Callable[Concatenate[SceneT, CharacterT, PartT, Move, ...], None]


class Timer(NamedTuple, Generic[SceneT, CharacterT, PartT]):
    """A timer that fires a trigger at the second that `at` returns, if any. For the other fields, see `Play.timed`.

    One with an `edge` fires at the start or the end of its bearer's turn instead, while they have a place in a fight.
    """

    at: When[SceneT, CharacterT, PartT]
    phase: int
    rank: int | Callable[[SceneT, PartT], int] = LAST
    threat: bool = False
    edge: Edge | None = None


class Transition(NamedTuple, Generic[SceneT, CharacterT, PartT]):
    """An edge: `trigger` leads from the `source`, or from any of several, to `dest` (None keeps the state).

    `guard` tests the machine's facts, and `when` describes the guard or the `timer` in words. `effect` overrides the
    machine's default effect. An edge that only a change to a sheet or to the rules can take is not `drawn`.
    """

    trigger: str
    source: str | Sequence[str]
    dest: str | None = None
    guard: Callable[[Any], bool] | None = None
    when: str = ""
    timer: Timer[SceneT, CharacterT, PartT] | None = None
    effect: Effect[SceneT, CharacterT, PartT] | None = None
    drawn: bool = True

    @property
    def sources(self) -> list[str]:
        return [self.source] if isinstance(self.source, str) else list(self.source)


@dataclass(eq=False)
class Machine(Generic[SceneT, CharacterT, PartT, StateT]):
    """A state machine's definition. It stores no character's state, so all locations and threads can share it.

    `state` returns a part's current state, and `facts` the guards' input. `running` lists a character's parts that may
    have a timer running. `refusals` say why a trigger is not allowed, in one state or in any: a text, or a function of
    the facts.
    """

    name: str
    states: Sequence[StateT]
    transitions: Sequence[Transition[SceneT, CharacterT, PartT]]
    state: Callable[[CharacterT, PartT], StateT]
    effect: Effect[SceneT, CharacterT, PartT] | None = None
    facts: Callable[[CharacterT, PartT], Hashable] = lambda character, part: None
    running: Callable[[CharacterT], Iterable[PartT]] | None = None
    refusals: Mapping[tuple[str, str] | str, str | Callable[[Any], str]] = field(default_factory=dict)
    seen_by: Literal["anyone", "party", "referee", "nobody"] = "anyone"  # who is shown its history by `states`
    rule: str = ""  # the rule whose page shows its `table`
    table: Sequence[tuple[str, ...]] = ()  # each stage's number, name and signs
    fixed: bool = True  # false for a plug-in's machine, whose states may change between versions

    def __post_init__(self) -> None:
        for move in self.transitions:  # `transitions` would accept a misspelled one silently
            if unknown := {*move.sources, move.dest or self.states[0]} - set(self.states):
                raise ValueError(f"the {self.name} machine has no state {min(unknown)}")
        # The result depends only on the arguments, so it can be cached.
        self.answer = lru_cache(maxsize=4096)(self._answer)
        timed = [move for move in self.transitions if move.timer]
        self.timed = {state: [move for move in timed if state in move.sources] for state in self.states}
        self._effects = {move.trigger: move.effect for move in self.transitions if move.effect}

    def fire(
        self, scene: SceneT, character: CharacterT, part: PartT, trigger: str, *details: object, **named: object
    ) -> None:
        """Fire a trigger, and call its effect to record the move. Raises `Refused` if no transition allows it."""
        source, facts = self.state(character, part), self.facts(character, part)
        place = part.name if isinstance(part, Location) else None
        if (dest := self.answer(source, trigger, facts)) is None:
            reason = self.refusals.get((trigger, source)) or self.refusals.get(trigger, f"is {source}")
            raise Refused(f"{names.part(character.name, place)} {reason if isinstance(reason, str) else reason(facts)}")
        if effect := self._effects.get(trigger, self.effect):
            effect(scene, character, part, Move(self.name, place, source, dest, trigger, facts), *details, **named)

    def allows(self, character: CharacterT, part: PartT, trigger: str) -> bool:
        return self.answer(self.state(character, part), trigger, self.facts(character, part)) is not None

    def climb(self, state: StateT, trigger: str, facts: Hashable) -> StateT:
        """Return the state that is reached on a ladder by repeating a trigger for as long as the guards allow."""
        while after := self.answer(state, trigger, facts):
            state = after
        return state

    def due(self, scene: SceneT, character: CharacterT, parts: Iterable[PartT]) -> Iterator[tuple[Timer, Due]]:
        """Yield each timer that is running for these parts of a character, with when it is due."""
        for part in parts:
            for move in self.timed[self.state(character, part)]:
                if (timer := move.timer) and (at := timer.at(scene, character, part)) is not None:
                    rank = timer.rank if isinstance(timer.rank, int) else timer.rank(scene, part)
                    yield timer, Due(at, partial(self.fire, scene, character, part, move.trigger), rank)

    def permits(self, move: Move) -> bool:
        """Return whether the transitions and guards allow a recorded move. A machine that is not `fixed` allows any."""
        if not self.fixed:
            return True
        follow = self.climb if move.ladder else self.answer
        return move.source in self.states and follow(move.source, move.trigger, move.facts) == move.dest

    def _answer(self, state: str, trigger: str, facts: Hashable) -> StateT | None:
        token, event = SimpleNamespace(state=state), self._machine.events.get(trigger)
        try:
            moved = event and event.trigger(token, facts)
        except MachineError:
            return None
        return self.states[self.states.index(token.state)] if moved else None

    @cached_property
    def _machine(self) -> Transitions:
        machine = Transitions(model=None, states=list(self.states), initial=self.states[0], auto_transitions=False)
        for move in self.transitions:
            machine.add_transition(move.trigger, [*move.sources], move.dest or "=", conditions=move.guard)
        return machine


def rung(
    lower: str, upper: str, reached: Callable[[Any], bool], when: str, up: Iterable[str], down: Iterable[str]
) -> list[Transition]:
    """Return the edges between two neighbouring states of a ladder, which is a scale of worsening states.

    The triggers `up` lead up once `reached(facts)` is true, and those `down` lead down once it is false.
    """
    worse = [Transition(it, lower, upper, reached, when) for it in (*up, REFITTED)]
    better = [Transition(it, upper, lower, lambda facts: not reached(facts)) for it in (*down, REFITTED)]
    return [edge._replace(drawn=edge.trigger != REFITTED) for edge in (*worse, *better)]
