"""L1 and L2: a location's severity, as a ladder that damage climbs and healing descends."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from ledger.machines.machine import StateMachine, Transition
from ledger.values.facts import Severity


class Load(NamedTuple):
    """What the guards see: damage D against base hits B, which are 0 where the sheet has none."""

    damage: int
    base: int
    head: bool
    head_dies_at_double: bool


def _rung(
    lower: str, upper: str, reached: Callable[[Load], bool], when: str, head: bool | None = None
) -> list[Transition]:
    def fits(load: Load) -> bool:
        return head in (None, load.head)

    return [
        Transition("worsen", lower, upper, lambda load: fits(load) and reached(load), when),
        Transition("ease", upper, lower, lambda load: fits(load) and not reached(load)),
    ]


def _kills_head(load: Load) -> bool:
    return load.damage >= 2 * load.base if load.head_dies_at_double else load.damage > 2 * load.base


SEVERITY: StateMachine[Severity] = StateMachine(
    "severity",
    get_args(Severity),
    [
        *_rung("healthy", "wounded", lambda load: load.damage > 0 and not load.base, "D > 0, no base hits"),
        Transition("worsen", "wounded", "minor", lambda load: load.base > 0, "given base hits"),
        *_rung("healthy", "minor", lambda load: load.damage > 0, "D > 0"),
        *_rung("minor", "major", lambda load: load.damage > load.base, "D > B"),
        *_rung("major", "fatal", _kills_head, "head, D > 2B", head=True),
        *_rung("major", "severe", lambda load: load.damage > 2 * load.base, "D > 2B", head=False),
        *_rung("severe", "critical", lambda load: load.damage > 3 * load.base, "D > 3B"),
        *_rung("critical", "fatal", lambda load: load.damage >= 4 * load.base, "D ≥ 4B", head=False),
    ],
)


def assess(severity: Severity, damage: int, base: int | None, *, head: bool, head_dies_at_double: bool) -> Severity:
    return SEVERITY.settle(severity, Load(damage, base or 0, head, head_dies_at_double))
