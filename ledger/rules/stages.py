"""Staged conditions: a table of stages becomes a machine, a timer that climbs it, and a timer that kills."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger import events
from ledger.errors import Invalid
from ledger.facts import Stage
from ledger.gametime import Seconds
from ledger.machines.machine import StateMachine, ladder
from ledger.rules.book import Due, Events, Phase, timed
from ledger.rules.death import death_at
from ledger.rules.scene import Scene
from ledger.state import Character


class Rung(NamedTuple):
    """One stage: what it looks like, and what it does."""

    name: str
    signs: str
    leaks: bool = False
    unconscious: bool = False
    deadly: bool = False


class Staged(NamedTuple):
    """A deadly stage kills after as many seconds as the house rule `kills_after` gives, or at once without one."""

    name: str
    rule: str
    rungs: tuple[Rung, ...]
    kills_after: str | None
    machine: StateMachine


STAGED: dict[str, Staged] = {}


def staged(name: str, rule: str, rungs: Sequence[Rung], kills_after: str | None = None) -> Staged:
    machine = ladder(name, ["none", *(rung.name for rung in rungs)], "stage {}".format)
    STAGED[name] = Staged(name, rule, tuple(rungs), kills_after, machine)
    return STAGED[name]


def running(character: Character) -> list[tuple[Staged, Stage, Rung]]:
    return [(STAGED[name], stage, STAGED[name].rungs[stage.number - 1]) for name, stage in character.stages.items()]


def set_stage(
    scene: Scene,
    character: Character,
    kind: Staged,
    target: int,
    every: Seconds | None = None,
    *,
    rule: str | None = None,
) -> Events:
    old = character.stages.get(kind.name)
    states = kind.machine.states
    number = states.index(kind.machine.settle(states[old.number if old else 0], target))
    if number != target:
        raise Invalid(f"{kind.name} has the stages 1 to {len(kind.rungs)}, and 0 to end it; there is no {target}")
    deadly_since = None
    if number and kind.rungs[number - 1].deadly:
        deadly_since = old.deadly_since if old and old.deadly_since is not None else scene.now
    stage = Stage(number, old.origin if old else scene.entry, scene.now, every if number else None, deadly_since)
    yield events.StageSet(scene.now, rule or kind.rule, character.name, kind.name, stage, origin=stage.origin)


@timed(Phase.EXPIRY, threat=True)
def next_stage(scene: Scene, character: Character) -> Iterator[Due]:
    rising = [
        (stage.since + stage.every, kind, stage)
        for kind, stage, _ in running(character)
        if stage.every and stage.number < len(kind.rungs)
    ]

    def rise() -> Events:
        # All that are due go up together, or the death that one brings would leave the other behind.
        for at, kind, stage in rising:
            if at <= scene.now:
                yield from set_stage(scene, character, kind, stage.number + 1, stage.every)

    if rising:
        yield Due(min(at for at, _, _ in rising), rise)


@timed(Phase.DEATH, threat=True)
def deadly_stage(scene: Scene, character: Character) -> Iterator[Due]:
    for kind, stage, _ in running(character):
        if stage.deadly_since is not None:
            at = stage.deadly_since + (getattr(scene.rules, kind.kills_after) if kind.kills_after else 0)
            yield death_at(at, scene, character, kind.name, kind.rule, [stage.origin].copy)
