"""One flat `transitions` machine, asked about plain state names."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from msgspec import Struct
from transitions import Machine, MachineError

from ledger.errors import Refused


class Transition(Struct, frozen=True):
    """`trigger` leads from any of `sources` (split at spaces) to `dest`, if `guard` allows. `when` says it in words."""

    trigger: str
    sources: str
    dest: str
    guard: Callable[[Any], bool] | None = None
    when: str = ""


_State = TypeVar("_State", bound=str)


class StateMachine(Generic[_State]):
    """Holds no character's state, so that one machine serves every location and every thread.

    `refusals` gives the reason for a trigger that has no move, by "trigger state" or by "trigger" alone; as
    text, or as a function of the facts.
    """

    def __init__(
        self,
        name: str,
        states: Sequence[_State],
        transitions: Iterable[Transition],
        refusals: Mapping[str, str | Callable[[Any], str]] | None = None,
    ) -> None:
        self.name = name
        self.states = tuple(states)
        self.transitions = tuple(transitions)
        self._refusals = refusals or {}
        # An answer depends on nothing but the question.
        self.answer = lru_cache(maxsize=4096)(self._answer)
        self.reaches = lru_cache(maxsize=4096)(self._reaches)

    def move(self, state: _State, trigger: str, facts: Hashable = None, *, subject: str = "it") -> _State:
        """The state that the trigger leads to. Raises `Refused` where there is no such move."""
        if after := self.answer(state, trigger, facts):
            return after
        reason = self._refusals.get(f"{trigger} {state}") or self._refusals.get(trigger, f"is {state}")
        raise Refused(f"{subject} {reason if isinstance(reason, str) else reason(facts)}")

    def allows(self, state: str, trigger: str, facts: Hashable = None) -> bool:
        return self.answer(state, trigger, facts) is not None

    def settle(self, state: _State, facts: Hashable) -> _State:
        """For a ladder: `worsen` or `ease` a rung at a time, until the guards let it rest."""
        for trigger in ("worsen", "ease"):
            while after := self.answer(state, trigger, facts):
                state = after
        return state

    def has(self, source: str, trigger: str, dest: str) -> bool:
        """Whether such a move is in the diagram, whatever its guard says."""
        return any(
            it.trigger == trigger and it.dest == dest and source in it.sources.split() for it in self.transitions
        )

    def _reaches(self, source: str, dest: str) -> bool:
        """For a ladder: whether some number of rungs, all up or all down, lead there."""
        for trigger in ("worsen", "ease"):
            reached = {source}
            for _ in self.states:
                reached |= {to for to in self.states for start in reached if self.has(start, trigger, to)}
            if dest in reached:
                return True
        return False

    def _answer(self, state: str, trigger: str, facts: Hashable) -> _State | None:
        token = SimpleNamespace(state=state)
        try:
            moved = self._machine.events[trigger].trigger(token, facts)
        except MachineError:
            return None
        return self.states[self.states.index(token.state)] if moved else None

    @cached_property
    def _machine(self) -> Machine:
        machine = Machine(model=None, states=list(self.states), initial=self.states[0], auto_transitions=False)
        for move in self.transitions:
            machine.add_transition(move.trigger, [*move.sources.split()], move.dest, conditions=move.guard)
        return machine

    def diagram(self) -> str:
        """The machine as a Mermaid state diagram."""
        lines = ["stateDiagram-v2", *(f'    state "{state}" as s{n}' for n, state in enumerate(self.states))]
        lines.append("    [*] --> s0")
        labels: dict[tuple[int, int], list[str]] = {}
        for move in self.transitions:
            for source in move.sources.split():
                edge = self.states.index(source), self.states.index(move.dest)
                labels.setdefault(edge, []).append(f"{move.trigger} [{move.when}]" if move.when else move.trigger)
        lines += [f"    s{source} --> s{dest}: {', '.join(label)}" for (source, dest), label in labels.items()]
        return "\n".join(lines)


def rung(lower: str, upper: str, reached: Callable[[Any], bool], when: str) -> list[Transition]:
    """One step of a ladder: up while the facts have `reached` it, and down while they have not."""
    return [
        Transition("worsen", lower, upper, reached, when),
        Transition("ease", upper, lower, lambda facts: not reached(facts)),
    ]
