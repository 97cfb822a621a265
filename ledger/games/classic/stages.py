"""Conditions that worsen in stages, such as cold, as held states whose timers raise the stage and kill."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from ledger.engine.held import Countdown
from ledger.engine.machine import Machine, Move, Transition
from ledger.engine.remedies import Remedy
from ledger.errors import Invalid
from ledger.games.classic import events
from ledger.games.classic.character import Character
from ledger.games.classic.game import Case, Phase, Scene, World, classic
from ledger.games.classic.values import Stage
from ledger.games.common.death import die
from ledger.games.common.medics import referees_cure
from ledger.model import names
from ledger.model.gametime import Seconds


class Rung(Struct, frozen=True):
    """One stage: what it looks like, and what it does."""

    name: str
    signs: str
    leaks: bool = False
    unconscious: bool = False
    deadly: bool = False


class Staged(Machine[Scene, Character, Any, str]):
    """The machine of one staged condition, whose part is the `Stage` that is held, if any.

    `kills_after` is how long the deadly stages take to kill: a number of seconds, or the name of a house rule.
    """

    def __init__(self, name: str, rule: str, rungs: Sequence[Rung], kills_after: Seconds | str) -> None:
        self.rungs, self.kills_after = tuple(rungs), kills_after
        states = ["none", *(rung.name for rung in rungs)]
        rises = Countdown("deadline", lambda scene, who, stage: stage.every or None, self._rose, rank=6, threat=True)
        kills = Countdown(
            "deadline", self._kills_after, self._killed, Phase.DEATH, classic.rulebook.rank_of(name), True
        )
        edges = [
            *(Transition(f"set-{number}", states, state) for number, state in enumerate(states)),
            *(rises.edge("rise", lower, "every interval", upper) for lower, upper in pairwise(states[1:])),
            kills.edge("kill", [rung.name for rung in rungs if rung.deadly], "after its time"),
        ]
        super().__init__(name, states, edges, self._state, self._set, running=self._running, seen_by="party", rule=rule)
        self.table = [(f"{name} {n}", names.plain(rung.name), rung.signs) for n, rung in enumerate(rungs, 1)]

    def _state(self, character: Character, _: object) -> str:
        stage = character.stages.get(self.name)
        return self.states[min(stage.number, len(self.rungs)) if stage else 0]

    def _running(self, character: Character) -> list[Stage]:
        """Return the stage whose timers run, if any. A stage that its plug-in no longer defines has no timers."""
        stage = character.stages.get(self.name)
        return [stage] if stage and stage.number <= len(self.rungs) else []

    def _set(self, scene: Scene, character: Character, old: Stage | None, move: Move, every: Seconds | None) -> None:
        number, deadly_since = self.states.index(move.dest), None
        if number and self.rungs[number - 1].deadly:
            deadly_since = old.deadly_since if old and old.deadly_since is not None else scene.now
        stage = Stage(number, old.origin if old else scene.entry, scene.now, every if number else None, deadly_since)
        scene.record(events.StageSet(scene.now, self.rule, character.name, self.name, stage, origin=stage.origin))

    def _rose(self, scene: Scene, character: Character, stage: Stage, move: Move) -> None:
        self._set(scene, character, stage, move, stage.every)
        # Raise every other staged condition that is due now, or a death from this one would come first and prevent it.
        for kind, other, _ in running(character):
            due = other.every and other.since + other.every <= scene.now and character.stages[kind.name] is other
            if due and kind.allows(character, other, "rise"):
                kind.fire(scene, character, other, "rise")

    def _kills_after(self, scene: Scene, character: Character, stage: Stage) -> Seconds | None:
        since = stage.deadly_since  # which a rise from one deadly stage to the next does not put off
        return None if since is None else since - stage.since + scene.rules.seconds(self.kills_after)

    def _killed(self, scene: Scene, character: Character, stage: Stage, move: Move) -> None:
        die(scene, character, self.name, self.rule, [stage.origin])


def staged(name: str, rule: str, rungs: Sequence[Rung], kills_after: Seconds | str = 0) -> Staged:
    return classic.play.machine(Staged(name, rule, rungs, kills_after))


def kinds() -> dict[str, Staged]:
    return {name: machine for name, machine in classic.play.machines.items() if isinstance(machine, Staged)}


def running(character: Character) -> list[tuple[Staged, Stage, Rung]]:
    """Return a character's staged conditions, skipping any stage that neither the game nor a plug-in defines."""
    found = ((name, stage, rung_of(name, stage.number)) for name, stage in character.stages.items())
    return [(kinds()[name], stage, rung) for name, stage, rung in found if rung]


def rung_of(name: str, number: int) -> Rung | None:
    rungs = kind.rungs if (kind := kinds().get(name)) else ()
    return rungs[number - 1] if 0 < number <= len(rungs) else None


def set_stage(scene: Scene, character: Character, kind: Staged, stage: int, every: Seconds | None = None) -> None:
    if stage > len(kind.rungs):
        raise Invalid(f"{kind.name} has the stages 1 to {len(kind.rungs)}, and 0 to end it; there is no {stage}")
    kind.fire(scene, character, character.stages.get(kind.name), f"set-{stage}", every)


def end_stage(scene: Scene, character: Character, name: str, rule: str) -> None:
    origin = character.stages[name].origin
    scene.record(events.StageSet(scene.now, rule, character.name, name, Stage(0, origin, scene.now), origin=origin))


def in_words(name: str, number: int) -> str:
    rung = rung_of(name, number)  # None if the plug-in that defined the stage is missing
    return f"{name} stage {number}" + (f", {names.plain(rung.name)}: {rung.signs}" if rung else "")


@classic.replay.moved_by(events.StageSet)
def _moved(world: World, event: events.StageSet) -> Move:
    def state(number: int) -> str:
        return rung.name if (rung := rung_of(event.condition, number)) else f"stage-{number}" if number else "none"

    old, number = world.playing[event.who].stages.get(event.condition), event.stage.number
    return Move(event.condition, None, state(old.number if old else 0), state(number), f"set-{number}")


@classic.care.remedy(rank=10)
def _cure(case: Case) -> Iterator[Remedy]:
    for kind, _, _ in running(case.patient):
        yield referees_cure(case, kind.name, kind.name, "blood-loss")
