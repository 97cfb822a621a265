"""Staged conditions: a table of stages becomes a machine, a timer that climbs it, and a timer that kills."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ledger import events
from ledger.engine.registry import Due, timed
from ledger.engine.remedies import Case, Remedy, remedy
from ledger.engine.scene import Scene
from ledger.errors import Invalid
from ledger.machines.ladders import Progress, staged_machine
from ledger.machines.machine import StateMachine
from ledger.rules.general.death import death_at
from ledger.rules.participants import referees_cure
from ledger.rules.phases import Phase
from ledger.state import Character
from ledger.values.facts import Stage
from ledger.values.gametime import Seconds
from ledger.values.registries import registry


class Rung(Struct, frozen=True):
    """One stage: what it looks like, and what it does."""

    name: str
    signs: str
    leaks: bool = False
    unconscious: bool = False
    deadly: bool = False


class Staged(Struct, frozen=True):
    """A deadly stage `kills_after` so many seconds, or as many as the house rule of that name gives."""

    name: str
    rule: str
    rungs: tuple[Rung, ...]
    kills_after: Seconds | str
    machine: StateMachine[str]


STAGED: dict[str, Staged] = registry({})


def staged(name: str, rule: str, rungs: Sequence[Rung], kills_after: Seconds | str = 0) -> Staged:
    machine = staged_machine(name, [rung.name for rung in rungs])
    STAGED[name] = Staged(name, rule, tuple(rungs), kills_after, machine)
    return STAGED[name]


def running(character: Character) -> list[tuple[Staged, Stage, Rung]]:
    """A stage that no installed plug-in has is left out, and so stands still."""
    found = ((name, stage, rung_of(name, stage.number)) for name, stage in character.stages.items())
    return [(STAGED[name], stage, rung) for name, stage, rung in found if rung]


def rung_of(name: str, number: int) -> Rung | None:
    rungs = STAGED[name].rungs if name in STAGED else ()
    return rungs[number - 1] if 0 < number <= len(rungs) else None


def set_stage(scene: Scene, character: Character, kind: Staged, stage: int, every: Seconds | None = None) -> None:
    if stage > len(kind.rungs):
        raise Invalid(f"{kind.name} has the stages 1 to {len(kind.rungs)}, and 0 to end it; there is no {stage}")
    _settle(scene, character, kind, Progress(stage, 0, every))


def end_stage(scene: Scene, character: Character, name: str, rule: str) -> None:
    origin = character.stages[name].origin
    scene.record(events.StageSet(scene.now, rule, character.name, name, Stage(0, origin, scene.now), origin=origin))


def _settle(scene: Scene, character: Character, kind: Staged, progress: Progress) -> None:
    old, states = character.stages.get(kind.name), kind.machine.states
    number = states.index(kind.machine.settle(states[min(old.number, len(kind.rungs)) if old else 0], progress))
    deadly_since = None
    if number and kind.rungs[number - 1].deadly:
        deadly_since = old.deadly_since if old and old.deadly_since is not None else scene.now
    stage = Stage(
        number, old.origin if old else scene.entry, scene.now, progress.every if number else None, deadly_since
    )
    scene.record(events.StageSet(scene.now, kind.rule, character.name, kind.name, stage, origin=stage.origin))


@timed(Phase.EXPIRY, rank=6, threat=True)
def next_stage(scene: Scene, character: Character) -> Iterator[Due]:
    rising = [
        (stage.since + stage.every, kind, stage)
        for kind, stage, _ in running(character)
        if stage.every and stage.number < len(kind.rungs)
    ]

    def rise() -> None:
        # One act for all that are due: a death from the first would otherwise cancel the second's rise.
        for at, kind, stage in rising:
            if at <= scene.now:
                _settle(scene, character, kind, Progress(stage.number, scene.now - stage.since, stage.every))

    if rising:
        yield Due(min(at for at, _, _ in rising), rise)


@timed(Phase.DEATH, threat=True)
def deadly_stage(scene: Scene, character: Character) -> Iterator[Due]:
    for kind, stage, _ in running(character):
        if stage.deadly_since is not None:
            at = stage.deadly_since + scene.rules.seconds(kind.kills_after)
            yield death_at(at, scene, character, kind.name, kind.rule, [stage.origin])


@remedy(rank=10)
def _cure(case: Case) -> Iterator[Remedy]:
    for kind, _, _ in running(case.patient):
        yield referees_cure(case, kind.name, kind.name, "blood-loss")
