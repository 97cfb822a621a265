"""A `Future` that keeps a character's state apart from the times at which its timers are due.

What some timers do to a state does not depend on the second in which they fire, or on when the others will. So the
rules run once for each state, and the rest of the hour is arithmetic.
"""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import msgspec
from msgspec import structs

from ledger.engine.budget import work_of
from ledger.engine.clock import Clock
from ledger.engine.dice import Cup
from ledger.engine.focus import Focus
from ledger.engine.futures import DEAD, Future, Point, Way
from ledger.engine.held import EXPIRE, Countdown, Holding
from ledger.engine.scene import Scene
from ledger.engine.stand_in import EPOCH, StandIn
from ledger.errors import Refused
from ledger.model.character import Character
from ledger.model.gametime import Seconds

_NEVER = 2 * EPOCH
_MOST_STEPS_KEPT = 5_000


class _Timer(NamedTuple):
    countdown: Countdown | None  # None for the end of a state that lasts
    held: Holding
    length: Seconds

    @property
    def key(self) -> tuple[Countdown | None, Hashable]:
        return self.countdown, self.held.key


class _State:
    """A character with the times taken out of their states. Only one is made for each, so identity compares them."""

    def __init__(self, character: Character, timers: list[_Timer], *, in_peril: bool) -> None:
        self.character, self.timers = character, timers
        self.in_danger = in_peril or any(it.countdown and it.countdown.threat for it in timers)


_Timed: TypeAlias = tuple[_State, tuple[Seconds, ...]]  # a state, and when each of its timers is next due
_Step: TypeAlias = tuple[_State, tuple[bool, ...]]  # a state, and which of its timers fire
# For one timer of a new state: its place among the old state's timers, or -1 if it is new; and its least wait.
_Carried: TypeAlias = tuple[int, Seconds]
_Outcome: TypeAlias = tuple[_State, tuple[_Carried, ...]] | str | None  # or `DEAD`, or None if the clock was stopped


@lru_cache(16)
def _played(situation: Hashable) -> tuple[dict[bytes, _State], dict[Hashable, list[Way]]]:
    """Return the states and the steps that are known for one game, with its house rules, and one sheet."""
    return {}, {}


class Timetable(Future):
    """The future for a patient whose `focus` is `only_countdowns`."""

    def __init__(self, patient: StandIn, end: Seconds, focus: Focus) -> None:
        world, character = patient.world, patient.character
        self._world, self._end, self._focus, self._sheet = world, end, focus, character.sheet
        situation = world.game, focus, msgspec.json.encode((world.rules, character.sheet))
        if len(_played(situation)[1]) > _MOST_STEPS_KEPT:
            _played.cache_clear()
        self._states, self.known = _played(situation)
        scene, dues = Scene(world, 0, Cup()), list[Seconds]()
        for countdown, held, length in self._timers(scene, character):
            endless = _with_times(held, held.since, None)  # its end has a timer of its own, and may be put off
            due = countdown.next_due(scene, character, endless, length) if countdown else held.until
            dues.append(_NEVER if due is None else max(due, EPOCH))
        first = self._state(scene, character)
        self.start = self.after(EPOCH, (first, tuple(dues)), (first, tuple((place, 0) for place in range(len(dues)))))

    def step(self, at: Seconds, state: _Timed) -> _Step:
        return state[0], tuple([due == at for due in state[1]])

    def after(self, at: Seconds, state: _Timed, outcome: _Outcome) -> Point:
        if not isinstance(outcome, tuple):
            return (at, DEAD) if outcome else None
        new, plan = outcome
        old, end = (*state[1], 0), self._end
        dues = tuple([due if (due := max(old[was], at + least)) <= end else _NEVER for was, least in plan])
        return (soonest, (new, dues)) if new.in_danger and (soonest := min(dues, default=_NEVER)) <= end else None

    def play(self, step: _Step, cup: Cup, seed: int) -> _Outcome:
        state, fires = step
        firing, character = {it.key for it, now in zip(state.timers, fires, strict=True) if now}, state.character
        if any(countdown is None for countdown, _ in firing):
            character = self._focus.retimed(
                character, lambda held: _with_times(held, 0, EPOCH) if (None, held.key) in firing else held
            )
        world = structs.replace(self._world, playing={character.name: character}, seed=seed)
        scene = Scene(world, 0, cup, focus=self._focus)
        scene.striking, character = set(firing), scene.take(character.name)
        try:
            Clock(scene, [character]).catch_up()
        except Refused:  # the clock could not go on from here
            return None
        finally:
            self.last_work = work_of(scene.events)
        if character.death:
            return DEAD
        character, places = self._focus.pared(character), {it.key: n for n, it in enumerate(state.timers)}
        plan = []
        for timer in self._timers(scene, character):
            was = -1 if timer.held.since == EPOCH else places.get(timer.key, -1)
            if was < 0 or timer.countdown is None:  # it is new, or an end that may have been put off
                plan.append((was, timer.length))
            elif timer.key in firing:
                plan.append((was, timer.length if timer.countdown.cadence == "every" else _NEVER))
            else:
                plan.append((was, 0))
        return self._state(scene, character), tuple(plan)

    def _state(self, scene: Scene, character: Character) -> _State:
        timeless = self._focus.retimed(character, lambda held: _with_times(held, 0, held.until and EPOCH + 1))
        timeless.last_rolls = {}
        sheet = None if timeless.sheet == self._sheet else timeless.sheet  # it changes only where a maximum moves
        if (key := msgspec.json.encode(structs.replace(timeless, sheet=sheet, locations=None))) not in self._states:
            timers, in_peril = list(self._timers(scene, timeless)), scene.game.play.in_peril(scene.world, timeless)
            self._states.setdefault(key, _State(timeless, timers, in_peril=in_peril))
        return self._states[key]

    def _timers(self, scene: Scene, character: Character) -> Iterator[_Timer]:
        for machine in scene.game.play.machines.values():
            for held in machine.running(character) if machine.running else ():
                for move in machine.timed[machine.state(character, held)]:
                    if move.trigger == EXPIRE and held.until is not None:
                        yield _Timer(None, held, held.until - EPOCH)
                    timer = move.timer and move.timer.at
                    if not isinstance(timer, Countdown) or timer in self._focus.unplayed:
                        continue
                    if (length := timer.length(scene, character, held)) is not None:
                        yield _Timer(timer, held, length)


def _with_times(held: Any, since: Seconds, until: Seconds | None) -> Any:
    return structs.replace(held, since=since, until=until)
