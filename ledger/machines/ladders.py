"""The ladders of shock and of the staged conditions. Their guards look at the facts, and find the rung."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from ledger.machines.machine import StateMachine, Transition, rung
from ledger.values.facts import Shock
from ledger.values.gametime import Seconds
from ledger.values.registries import enter_once, registry


def _shock_rung(lower: str, upper: str, at_most: int) -> list[Transition]:
    return rung(lower, upper, lambda st: st <= at_most, f"ST ≤ {at_most}")


_SHOCK_STATES: tuple[Shock | Literal["none"], ...] = ("none", *get_args(Shock))
SHOCK = StateMachine(
    "shock",
    _SHOCK_STATES,
    [each for depth, states in enumerate(pairwise(_SHOCK_STATES)) for each in _shock_rung(*states, at_most=-depth)],
)


class Progress(NamedTuple):
    """What a staged condition's guards see: the stage that was set, for how long, and how often it rises."""

    stage: int
    seconds: Seconds = 0
    every: Seconds | None = None


def _stage_rung(lower: str, upper: str, number: int) -> list[Transition]:
    def reached(progress: Progress) -> bool:
        risen = progress.seconds // progress.every if progress.every else 0
        return progress.stage + risen >= number

    return rung(lower, upper, reached, f"set or risen to {number}")


STAGED_MACHINES: dict[str, StateMachine[str]] = registry({})
FROM_PLUGINS: set[str] = set()  # their stages may differ from one version to the next


def staged_machine(name: str, stages: Sequence[str]) -> StateMachine[str]:
    states = ["none", *stages]
    rungs = (_stage_rung(lower, upper, number) for number, (lower, upper) in enumerate(pairwise(states), 1))
    machine = StateMachine(name, states, [each for both in rungs for each in both])
    return enter_once(STAGED_MACHINES, name, machine, "a staged condition")
