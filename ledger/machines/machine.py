"""One flat `transitions` machine, asked about plain state names."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

from transitions import Machine, MachineError

from ledger.errors import Refused


class Move(NamedTuple):
    """`trigger` leads from any of `sources` (split at spaces) to `dest`, if `guard` allows. `when` says it in words."""

    trigger: str
    sources: str
    dest: str
    guard: Callable[[Any], bool] | None = None
    when: str = ""


class StateMachine:
    """Holds no character's state, so that one machine serves every location and every thread.

    `refusals` gives the reason for a trigger that has no move, by "trigger state" or by "trigger" alone; as
    text, or as a function of the facts.
    """

    def __init__(
        self,
        name: str,
        states: Sequence[str],
        moves: Iterable[Move],
        refusals: Mapping[str, str | Callable[[Any], str]] | None = None,
    ) -> None:
        self.name = name
        self.states = tuple(states)
        self.moves = tuple(moves)
        self._refusals = refusals or {}
        # An answer depends on nothing but the question.
        self.answer = lru_cache(maxsize=4096)(self._answer)

    def move(self, state: str, trigger: str, facts: Hashable = None, *, subject: str = "it") -> str:
        """The state that the trigger leads to. Raises `Refused` where there is no such move."""
        if after := self.answer(state, trigger, facts):
            return after
        reason = self._refusals.get(f"{trigger} {state}") or self._refusals.get(trigger, f"is {state}")
        raise Refused(f"{subject} {reason if isinstance(reason, str) else reason(facts)}")

    def allows(self, state: str, trigger: str, facts: Hashable = None) -> bool:
        return self.answer(state, trigger, facts) is not None

    def settle(self, state: str, facts: Hashable) -> str:
        """For a ladder: `worsen` or `ease` a rung at a time, until the guards let it rest."""
        for trigger in ("worsen", "ease"):
            while after := self.answer(state, trigger, facts):
                state = after
        return state

    def _answer(self, state: str, trigger: str, facts: Hashable) -> str | None:
        token = SimpleNamespace(state=state)
        try:
            moved = self._machine.events[trigger].trigger(token, facts)
        except MachineError:
            return None
        return str(token.state) if moved else None

    @cached_property
    def _machine(self) -> Machine:
        machine = Machine(model=None, states=list(self.states), initial=self.states[0], auto_transitions=False)
        for move in self.moves:
            machine.add_transition(move.trigger, [*move.sources.split()], move.dest, conditions=move.guard)
        return machine

    def diagram(self) -> str:
        """The machine as a Mermaid state diagram."""
        lines = ["stateDiagram-v2", *(f'    state "{state}" as s{n}' for n, state in enumerate(self.states))]
        lines.append("    [*] --> s0")
        labels: dict[tuple[int, int], list[str]] = {}
        for move in self.moves:
            for source in move.sources.split():
                edge = self.states.index(source), self.states.index(move.dest)
                labels.setdefault(edge, []).append(f"{move.trigger} [{move.when}]" if move.when else move.trigger)
        lines += [f"    s{source} --> s{dest}: {', '.join(label)}" for (source, dest), label in labels.items()]
        return "\n".join(lines)


def ladder(name: str, rungs: Sequence[str], label: Callable[[int], str]) -> StateMachine:
    """A machine whose facts are the number of the rung to reach. `label` puts reaching a rung into words."""
    moves = []
    for number, (lower, upper) in enumerate(pairwise(rungs), 1):
        moves += _both_ways(lower, upper, number, label(number))
    return StateMachine(name, rungs, moves)


def _both_ways(lower: str, upper: str, number: int, when: str) -> list[Move]:
    return [
        Move("worsen", lower, upper, lambda target: target >= number, when),
        Move("ease", upper, lower, lambda target: target < number),
    ]
