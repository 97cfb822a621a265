"""The chance that a character dies within the hour if nobody acts, with fair dice.

Every way that the dice can fall is followed, a due second at a time, and ways that lead to the same state are joined.
If there are too many for that, the rest is sampled. The campaign's own dice are never used.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from math import ceil

import msgspec

from ledger.engine.branches import Script, ScriptedCup, TooManyWays
from ledger.engine.clock import Clock
from ledger.engine.dice import Cup, FreshCup, LoadedCup, with_other_dice
from ledger.engine.forecast import in_danger
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.errors import Refused
from ledger.model.facts import Risk
from ledger.model.gametime import HOUR, Seconds

_MOST_EXACT_STEPS = 3_000
_MOST_SAMPLED_STEPS = 60_000
_SAMPLES = 1_000  # their standard error is 1.6 points at the most
_SAMPLES_IF_ALIKE = 100  # so many that all end the same way are enough
_NEGLIGIBLE = 0.0004  # it cannot change a percentage with one decimal by more than its rounding


def risk(world: World, name: str) -> Risk | None:
    """Return the chance that a character dies within an hour of `wait`, and the soonest second; or None if none."""
    if name not in world.playing:
        return None
    search = _RiskSearch(name, world.clock + HOUR)
    search.sample(search.exhaust(world.only(name)))
    if search.soonest is None:
        return None
    return Risk(max(0.1, round(100 * search.chance, 1)), search.soonest)


class _RiskSearch:
    def __init__(self, name: str, end: Seconds) -> None:
        self._name, self._end = name, end
        self._steps = 0
        self.chance = 0.0
        self.soonest: Seconds | None = None

    def exhaust(self, start: World) -> list[tuple[World, float]]:
        """Follow every branch in order of time. Return the worlds that are left to sample, each with its chance."""
        tickets = count()
        agenda, waiting = [(start.clock, next(tickets), b"")], {b"": (start, 1.0)}
        while agenda:
            if self._is_settled(agenda[0][0], waiting):
                return []
            key = heapq.heappop(agenda)[-1]
            try:
                branches = list(self._branches(waiting[key][0]))
            except TooManyWays:
                break
            _, chance = waiting.pop(key)
            for after, share in branches:
                if self._has_died(after):
                    self.chance += chance * share
                    continue
                key = msgspec.json.encode((after.clock, after.playing[self._name].without_traces(after.clock + 1)))
                if key not in waiting:
                    heapq.heappush(agenda, (after.clock, next(tickets), key))
                waiting[key] = after, waiting.get(key, (after, 0))[1] + chance * share
        return list(waiting.values())

    def _is_settled(self, now: Seconds, waiting: dict[bytes, tuple[World, float]]) -> bool:
        """Return whether the branches that are left can change neither the percentage nor the soonest second."""
        return self.soonest is not None and self.soonest <= now and sum(it for _, it in waiting.values()) < _NEGLIGIBLE

    def _branches(self, world: World) -> Iterator[tuple[World, float]]:
        """Yield each world that the next due second can bring, with its chance. One that is safe is left out."""
        script: Script | None = ()
        while script is not None:
            if self._steps > _MOST_EXACT_STEPS:
                raise TooManyWays
            cup = ScriptedCup(script)
            if after := next(self._seconds(world, cup), None):
                yield after, cup.chance
            script = cup.next_script()

    def sample(self, left: list[tuple[World, float]]) -> None:
        """Estimate the rest by playing these worlds to the end, each about as often as its chance says."""
        if not left:
            return
        for world, _ in (left[0], left[-1]):  # the soonest death may be too rare to be sampled
            for cup in (LoadedCup(min), LoadedCup(max)):
                self._dies(world, cup)
        whole = sum(chance for _, chance in left)
        deaths = played = 0
        while played < ceil(_SAMPLES * whole**2) and (not played or self._steps < _MOST_SAMPLED_STEPS):
            played += 1
            deaths += self._dies(with_other_dice(_picked(left, whole, played), played), FreshCup())
            if played == _SAMPLES_IF_ALIKE and deaths in (0, played):
                break
        self.chance += whole * deaths / max(1, played)

    def _dies(self, world: World, cup: Cup) -> bool:
        return any(map(self._has_died, self._seconds(world, cup)))

    def _has_died(self, world: World) -> bool:
        if dead := self._name not in world.playing:
            self.soonest = min(world.clock, self.soonest or world.clock)
        return dead

    def _seconds(self, world: World, cup: Cup) -> Iterator[World]:
        """Yield the world after each due second, while the character is in danger and the hour lasts."""
        scene = Scene(world, entry=0, cup=cup)
        character = scene.take(self._name)
        clock = Clock(scene, [character])
        with suppress(Refused):  # the clock could not go on from here
            while scene.now < self._end and in_danger(clock, character):
                self._steps += 1
                clock.jump(self._end)
                clock.catch_up()
                yield scene.world


def _picked(left: list[tuple[World, float]], whole: float, number: int) -> World:
    """Pick a world by its chance. Steps of the golden ratio spread the picks evenly, however many there are."""
    mark = whole * (number * 0.6180339887 % 1)
    return next((world for world, chance in left if (mark := mark - chance) < 0), left[-1][0])
