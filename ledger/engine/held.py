"""Held states: what a character or a location is in for a time, and what the clock does meanwhile.

Conditions, classic's stages and the states of a game's file are all declared with these edges. They differ only in the
event that records a move.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeAlias

from typing_extensions import TypeVar

from ledger.engine.generics import CharacterT, SceneT
from ledger.engine.machine import Effect, Move, Phase, Timer, Transition, When
from ledger.engine.rulebook import LAST
from ledger.engine.scene import Scene
from ledger.model.character import Character
from ledger.model.fight import Edge
from ledger.model.gametime import Seconds

# A `deadline` ends the state or the life, so one that is overdue comes at once. The others leave the state as it is:
# `after` comes once, `every` again and again, and `rest_days` whenever the count of rest passes a multiple.
# `rested` comes at the first second of rest with the count at its length or more, and must end the state too.
Cadence: TypeAlias = Literal["deadline", "after", "every", "rest_days", "rested"]
EXPIRE = "expire"


class Holding(Protocol):
    """The record of a state that is held. Its `key` tells it from the character's others."""

    @property
    def key(self) -> Hashable: ...
    @property
    def since(self) -> Seconds: ...
    @property
    def until(self) -> Seconds | None: ...


HeldT = TypeVar("HeldT", bound=Holding, default=Any)


@dataclass(frozen=True, eq=False)
class Countdown(Generic[SceneT, CharacterT, HeldT]):
    """A timer of a held state. `length` gives its seconds from when the state began, or None if it has no such timer.

    If it would be `idle` when it is next due, the clock passes it by, and a quiet year costs nothing.
    One that is `on_turn` counts a turn's length only for a character with no place in a fight.
    """

    cadence: Cadence
    length: When[SceneT, CharacterT, HeldT]
    act: Callable[[SceneT, CharacterT, HeldT, Move], None]
    phase: int = Phase.EXPIRY
    rank: int | Callable[[SceneT, HeldT], int] = LAST
    threat: bool = False
    idle: Callable[[SceneT, CharacterT, HeldT, Seconds], bool] = lambda scene, character, held, at: False
    on_turn: Edge | None = None

    def edge(self, trigger: str, source: str | Sequence[str], when: str, dest: str | None = None) -> Transition:
        timer = Timer(self, self.phase, self.rank, self.threat, self.on_turn)
        return Transition(trigger, source, dest, when=when, timer=timer, effect=self._fire)

    def __call__(self: "Countdown", scene: Scene, character: Character, held: Holding) -> Seconds | None:
        """Return the second at which it is next due."""
        if self in scene.focus.unplayed:
            return None
        if scene.striking is not None:
            return scene.now if (self, held.key) in scene.striking and held.since < scene.now else None
        length = self.length(scene, character, held)
        at = None if length is None else self.next_due(scene, character, held, length)
        return None if at is None or self.idle(scene, character, held, at) else at

    def next_due(self, scene: Scene, character: Character, held: Holding, length: Seconds) -> Seconds | None:
        """Return the second at which it next comes round, whether or not it would be idle."""
        if self.cadence == "deadline":
            return held.since + length
        # Whatever was due in the second at which this command began has been fired by the command before.
        last = max(scene.began_at, held.since, scene.last_fired.get((self, character.name, held.key), 0))
        earliest, rest = max(scene.now, last + 1), character.rest
        if self.cadence == "after":
            return held.since + length if held.since + length >= earliest else None
        if self.cadence == "every":
            since = max(held.since, character.left_order) if self.on_turn else held.since
            earliest = max(earliest, since + 1)
            at = earliest + (since - earliest) % length
            return at if held.until is None or at <= held.until else None
        if self.cadence == "rested":
            return max(rest.reaches(length), rest.since + 1, scene.now) if rest.rate else None
        multiple = max(rest.value // length + 1, -(-rest.at(earliest) // length))
        return rest.reaches(length * multiple) if rest.rate else None

    def _fire(self: "Countdown", scene: Scene, character: Character, held: Holding, move: Move) -> None:
        scene.last_fired[self, character.name, held.key] = scene.now
        if scene.striking:
            scene.striking.discard((self, held.key))
        self.act(scene, character, held, move)

    def progress(self: "Countdown", scene: Scene, character: Character, held: Holding, rest: Seconds) -> Seconds:
        """Return how far the timer has run. At two moments with equal progress, it has equally long to go."""
        if self in scene.focus.unplayed or (length := self.length(scene, character, held)) is None:
            return 0
        run = rest if self.cadence in ("rest_days", "rested") else scene.now - held.since
        return run % length if self.cadence in ("every", "rest_days") else min(run, length + 1)


def runs_out(source: str, dest: str, effect: Effect) -> Transition:
    """Return the edge by which a held state ends at its `until`."""
    timer: Timer[Scene, Character, Holding] = Timer(lambda scene, character, held: held.until, Phase.EXPIRY, rank=3)
    return Transition(EXPIRE, source, dest, when="after it lasts", timer=timer, effect=effect)


def progress_of(scene: Scene, character: Character, rest: Seconds) -> Iterator[Hashable]:
    """Yield each state that a character holds, with the time that it has left and how far its timers have run."""
    for machine in scene.game.play.machines.values():
        for held in machine.running(character) if machine.running else ():
            state = machine.state(character, held)
            yield machine.name, held.key, state, held.until and held.until - scene.now
            for move in machine.timed[state]:
                if move.timer and isinstance(countdown := move.timer.at, Countdown):
                    yield countdown.progress(scene, character, held, rest)
