"""The chance that a character dies within the hour if nobody acts, with fair dice.

The search follows every way that the dice can fall, from one timer to the next, and joins the ways that reach the same
state. If there are too many ways, it samples the rest. The campaign's own dice are never used.
"""

from collections.abc import Iterator
from contextlib import suppress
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
_SAMPLES_IF_ALIKE = 100  # stop after this many samples if they all end the same way
_NEGLIGIBLE = 0.0004  # a chance too small to show in a percentage with one decimal


def risk(world: World, name: str) -> Risk | None:
    """Return the chance that a character dies within an hour of `wait`, and how soon; or None if they cannot."""
    if name not in world.playing:
        return None
    search = _RiskSearch(name, world.clock + HOUR)
    if unfinished := search.follow_all(world.only(name)):
        search.sample(unfinished)
    return None if search.soonest is None else Risk(max(0.1, round(100 * search.chance, 1)), search.soonest)


class _RiskSearch:
    def __init__(self, name: str, end: Seconds) -> None:
        self._name, self._end = name, end
        self._steps = 0
        self.chance = 0.0
        self.soonest: Seconds | None = None

    def follow_all(self, start: World) -> list[tuple[World, float]]:
        """Follow every branch in order of time. Return the worlds that are left to sample, each with its chance."""
        worlds, chances = {b"": start}, {b"": 1.0}  # both by the clock and the character's state
        while worlds:
            state = min(worlds, key=lambda it: worlds[it].clock)
            soonest_is_final = self.soonest is not None and self.soonest <= worlds[state].clock
            if soonest_is_final and sum(chances.values()) < _NEGLIGIBLE:
                return []
            try:
                branches = list(self._branches(worlds[state]))
            except TooManyWays:
                break
            chance, _ = chances.pop(state), worlds.pop(state)
            for after, share in branches:
                if self._note_death(after):
                    self.chance += chance * share
                    continue
                state = msgspec.json.encode((after.clock, after.playing[self._name].without_traces(after.clock + 1)))
                worlds[state], chances[state] = after, chances.get(state, 0) + chance * share
        return list(zip(worlds.values(), chances.values(), strict=True))

    def _branches(self, world: World) -> Iterator[tuple[World, float]]:
        """Yield each world that the next timer can bring, with its chance; or nothing if the character is safe."""
        script: Script | None = ()
        while script is not None:
            if self._steps > _MOST_EXACT_STEPS:
                raise TooManyWays
            cup = ScriptedCup(script)
            if after := next(self._play(world, cup), None):
                yield after, cup.chance
            script = cup.next_script()

    def sample(self, left: list[tuple[World, float]]) -> None:
        """Add the chance of death in these worlds, estimated by playing them out, the likelier ones more often."""
        for world, _ in (left[0], left[-1]):  # the soonest death may be too rare to be sampled
            for cup in (LoadedCup(min), LoadedCup(max)):
                self._dies(world, cup)
        total = sum(chance for _, chance in left)
        deaths = 0
        for played in range(1, max(1, ceil(_SAMPLES * total**2)) + 1):
            deaths += self._dies(with_other_dice(_picked(left, total, played), played), FreshCup())
            if self._steps >= _MOST_SAMPLED_STEPS or (played == _SAMPLES_IF_ALIKE and deaths in (0, played)):
                break
        self.chance += total * deaths / played

    def _dies(self, world: World, cup: Cup) -> bool:
        return any(map(self._note_death, self._play(world, cup)))

    def _note_death(self, world: World) -> bool:
        """Return whether the character is dead in this world, and keep the time of the soonest death."""
        if dead := self._name not in world.playing:
            self.soonest = min(world.clock, self.soonest or world.clock)
        return dead

    def _play(self, world: World, cup: Cup) -> Iterator[World]:
        """Yield the world each time that a timer is due, while the character is in danger and the hour lasts."""
        scene = Scene(world, entry=0, cup=cup)
        character = scene.take(self._name)
        clock = Clock(scene, [character])
        with suppress(Refused):  # the clock could not go on from here
            while scene.now < self._end and in_danger(clock, character):
                self._steps += 1
                clock.jump(self._end)
                clock.catch_up()
                yield scene.world


def _picked(left: list[tuple[World, float]], total: float, number: int) -> World:
    """Pick a world by its chance. Steps of the golden ratio spread the picks evenly, however many there are."""
    mark = total * (number * 0.6180339887 % 1)
    return next((world for world, chance in left if (mark := mark - chance) < 0), left[-1][0])
