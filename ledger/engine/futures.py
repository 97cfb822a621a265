"""One character's next hour, as points that the dice lead from one to another. A risk follows them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import msgspec
from msgspec import structs

from ledger.engine.budget import SECOND_PLAYED, work_of
from ledger.engine.clock import Clock
from ledger.engine.dice import Cup
from ledger.engine.focus import Focus
from ledger.engine.forecast import in_danger
from ledger.engine.scene import Scene
from ledger.engine.stand_in import StandIn
from ledger.errors import Refused
from ledger.model.gametime import Seconds

DEAD = "dead"
# A second, and the character's state then or `DEAD`. None stands for a character who is out of danger.
Point: TypeAlias = tuple[Seconds, Any] | None


class Way(NamedTuple):
    """One way that the dice of a step can fall, and what `play` made of it."""

    chance: float
    outcome: Any
    work: float  # what it cost to play


class Future(ABC):
    """Each point has a next step, and points that differ only in what cannot change its outcome have the same one."""

    start: Point
    known: dict[Hashable, list[Way]]  # every way of each step that has been played in full
    last_work = 0.0  # what the latest `play` cost

    @abstractmethod
    def step(self, at: Seconds, state: Any) -> Hashable: ...

    @abstractmethod
    def play(self, step: Any, cup: Cup, seed: int) -> Any:
        """Run the rules for one step, and return its outcome, which can be hashed."""

    @abstractmethod
    def after(self, at: Seconds, state: Any, outcome: Any) -> Point:
        """Return the point that an outcome of this point's step leads to."""


class ByTheClock(Future):
    """The future for any game. Every point is a whole character, and has a step of its own."""

    def __init__(self, patient: StandIn, end: Seconds, focus: Focus) -> None:
        self._world, self._name, self._end, self._focus = patient.world, patient.character.name, end, focus
        self.start, self.known = (patient.world.clock, msgspec.json.encode(patient.character)), {}

    def step(self, at: Seconds, state: bytes) -> Hashable:
        return at, state

    def play(self, step: tuple[Seconds, bytes], cup: Cup, seed: int) -> Point:
        game, (now, state) = self._world.game, step
        playing = {self._name: game.codec.decode(state, game.setup.character)}
        scene = Scene(structs.replace(self._world, clock=now, playing=playing, seed=seed), 0, cup, focus=self._focus)
        character = scene.take(self._name)
        clock, self.last_work = Clock(scene, [character]), SECOND_PLAYED
        with suppress(Refused):  # the clock could not go on from here
            if now < self._end and in_danger(clock, character, self._end):
                clock.jump(self._end)
                clock.catch_up()
                self.last_work = work_of(scene.events)
                if character.death:
                    return scene.now, DEAD
                return scene.now, msgspec.json.encode(self._focus.pared(character).without_traces(scene.now + 1))
        return None

    def after(self, at: Seconds, state: bytes, outcome: Point) -> Point:
        return outcome
