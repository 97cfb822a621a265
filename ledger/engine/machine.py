"""The state machine that all rules use, built on `transitions`. States, guards, timers and effects are data."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from types import SimpleNamespace
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from transitions import Machine as Transitions
from transitions import MachineError

from ledger.engine.declarations import LAST, Due
from ledger.errors import Refused
from ledger.model import names
from ledger.model.character import Character, Location
from ledger.model.gametime import Seconds

_State = TypeVar("_State", bound=str)
# Returns when a timer fires, given the scene, the character and the part that the machine runs on (a location, say).
When: TypeAlias = Callable[[Any, Any, Any], Seconds | None]
# Records a move's events, given the same three arguments, the `Move`, and any details passed with the trigger.
Effect: TypeAlias = Callable[..., None]


class Timer(NamedTuple):
    """A timer that fires a trigger at the second that `at` returns, if any. The rest is as in `Game.timed`."""

    at: When
    phase: int
    rank: int | Callable[[Any, Any], int] = LAST  # or a function of the scene and the part
    threat: bool = False


class Transition(NamedTuple):
    """A transition: `trigger` leads from any of the space-separated `sources` to `dest` (None keeps the state).

    `guard` tests the machine's facts, and `when` describes the guard or the `timer` in words. `effect` overrides the
    machine's default effect.
    """

    trigger: str
    sources: str
    dest: str | None = None
    guard: Callable[[Any], bool] | None = None
    when: str = ""
    timer: Timer | None = None
    effect: Effect | None = None


class Move(NamedTuple):
    """One state change of a machine. `location` is None for the whole body, and `facts` are what the guards saw.

    A move on a ladder (see `rung`) has no `trigger`, and may pass through several states.
    """

    machine: str
    location: str | None
    source: Any
    dest: Any
    trigger: str | None = None
    facts: Hashable = None


@dataclass(eq=False)
class Machine(Generic[_State]):
    """A state machine's definition. It stores no character's state, so all locations and threads can share it.

    Given a character and a part, `state` returns the current state and `facts` returns the guards' input. `running`
    lists a character's parts that may have a timer running. `refusals` maps "trigger state", or "trigger" alone, to the
    reason why that trigger is not allowed: a text, or a function of the facts.
    """

    name: str
    states: Sequence[_State]
    transitions: Sequence[Transition]
    state: Callable[[Any, Any], _State]
    effect: Effect | None = None
    facts: Callable[[Any, Any], Hashable] = lambda character, part: None
    running: Callable[[Any], Iterable[Any]] | None = None
    refusals: Mapping[str, str | Callable[[Any], str]] | None = None
    seen_by: Literal["anyone", "party", "nobody"] = "anyone"  # who is shown its history by `states`
    rule: str = ""  # the rule whose page shows its `table`
    fixed: bool = True  # false for a plug-in's machine, whose states may change between versions

    def __post_init__(self) -> None:
        for move in self.transitions:  # `transitions` would accept a misspelled one silently
            if unknown := {*move.sources.split(), move.dest or self.states[0]} - set(self.states):
                raise ValueError(f"the {self.name} machine has no state {min(unknown)}")
        # The result depends only on the arguments, so it can be cached.
        self.answer = lru_cache(maxsize=4096)(self._answer)
        self._timed = {it: [m for m in self.transitions if m.timer and it in m.sources.split()] for it in self.states}
        self._effects = {move.trigger: move.effect for move in self.transitions if move.effect}

    def fire(self, scene: Any, character: Character, part: Any, trigger: str, *details: Any, **named: Any) -> None:
        """Fire a trigger, and call its effect to record the move. Raises `Refused` if no transition allows it."""
        source, facts = self.state(character, part), self.facts(character, part)
        place = part.name if isinstance(part, Location) else None
        if (dest := self.answer(source, trigger, facts)) is None:
            refusals = self.refusals or {}
            reason = refusals.get(f"{trigger} {source}") or refusals.get(trigger, f"is {source}")
            subject = f"{character.name}'s {names.plain(place)}" if place else character.name
            raise Refused(f"{subject} {reason if isinstance(reason, str) else reason(facts)}")
        if effect := self._effects.get(trigger, self.effect):
            effect(scene, character, part, Move(self.name, place, source, dest, trigger, facts), *details, **named)

    def allows(self, character: Character, part: Any, trigger: str) -> bool:
        return self.answer(self.state(character, part), trigger, self.facts(character, part)) is not None

    def settle(self, state: _State, facts: Hashable) -> _State:
        """Return the state reached on a ladder by repeating `worsen`, then `ease`, for as long as the guards allow."""
        for trigger in ("worsen", "ease"):
            while after := self.answer(state, trigger, facts):
                state = after
        return state

    def due(self, scene: Any, character: Character, parts: Iterable[Any]) -> Iterator[tuple[Timer, Due]]:
        """Yield each timer that is running for these parts of a character, with when it is due."""
        for part in parts:
            for move in self._timed[self.state(character, part)]:
                if (timer := move.timer) and (at := timer.at(scene, character, part)) is not None:
                    rank = timer.rank if isinstance(timer.rank, int) else timer.rank(scene, part)
                    yield timer, Due(at, partial(self.fire, scene, character, part, move.trigger), rank)

    def permits(self, move: Move) -> bool:
        """Return whether the transitions and guards allow a recorded move. A machine that is not `fixed` allows any."""
        if not self.fixed:
            return True
        if move.source not in self.states:
            return False
        if move.trigger is None:
            return bool(self.settle(move.source, move.facts) == move.dest)
        return bool(self.answer(move.source, move.trigger, move.facts) == move.dest)

    def _answer(self, state: str, trigger: str, facts: Hashable) -> _State | None:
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
            machine.add_transition(move.trigger, [*move.sources.split()], move.dest or "=", conditions=move.guard)
        return machine

    def table(self) -> list[tuple[str, ...]]:
        """Return the rulebook's rows for this machine: each stage's name and signs. There are none by default."""
        return []

    def diagram(self) -> str:
        """Return a Mermaid state diagram. A transition that nearly every state has is drawn once, from "any"."""
        states = [*self.states, "any"]
        labels: dict[tuple[int, int], list[str]] = {}
        for move in self.transitions:
            sources = move.sources.split()
            for source in ["any"] if len(sources) >= len(self.states) - 1 > 3 else sources:
                edge = states.index(source), states.index(move.dest or source)
                labels.setdefault(edge, []).append(f"{move.trigger} [{move.when}]" if move.when else move.trigger)
        drawn = sorted({0, *(number for edge in labels for number in edge)})
        lines = ["stateDiagram-v2", *(f'    state "{states[n]}" as s{n}' for n in drawn), "    [*] --> s0"]
        lines += [f"    s{source} --> s{dest}: {', '.join(label)}" for (source, dest), label in labels.items()]
        return "\n".join(lines)


def rung(lower: str, upper: str, reached: Callable[[Any], bool], when: str) -> list[Transition]:
    """Return the transitions between two neighbouring states of a ladder, which is a scale of worsening states.

    `worsen` goes up when `reached(facts)` is true, and `ease` goes down when it is false.
    """
    return [
        Transition("worsen", lower, upper, reached, when),
        Transition("ease", upper, lower, lambda facts: not reached(facts)),
    ]
