"""The chance that a character dies within the hour if nobody acts, with fair dice.

The search follows every way that the dice can fall, from one timer to the next, and joins the ways that reach the same
state. If there are too many, it samples the unlikely ones. The campaign's own dice are never used.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from math import floor
from typing import Any

from msgspec import structs

from ledger.engine.branches import Script, ScriptedCup, TooManyWays
from ledger.engine.budget import SECOND_PLAYED, WAY_FOLLOWED, budget
from ledger.engine.dice import FreshCup
from ledger.engine.focus import EVERYTHING, Focus
from ledger.engine.forecast import extreme, may_die
from ledger.engine.futures import DEAD, ByTheClock, Future, Point, Way
from ledger.engine.memory import remembered
from ledger.engine.notebook import noted
from ledger.engine.stand_in import StandIn, stand_in
from ledger.engine.timetable import Timetable
from ledger.engine.world import World
from ledger.model.facts import UNKNOWN, Basis, Risk
from ledger.model.gametime import HOUR, Seconds
from ledger.model.progress import counted

_MOST_EXACT_WAYS = 3_000
_MOST_WAYS_OF_A_STEP = 100  # in sampling; a step with more is thrown for
_GRAIN = 1 / 1_500  # the chance that one sample stands for, so their standard error is 1.3 points at the most
_THROWS_PER_GRAIN = 3  # throws are independent, where samples are spread evenly, so it takes more to be as close
_MOST_LEFT_OUT = 0.25  # of the chance, for a search that ran out of work still to count as a rough estimate
_NEGLIGIBLE = 0.0004  # a chance too small to show in a percentage with one decimal


def risk(world: World, name: str) -> Risk | None:
    """Return the chance that a character dies within an hour of `wait`, and how soon; or None if they cannot."""
    if (character := world.playing.get(name)) is None or (
        focus := world.game.play.focus(world, character, HOUR)
    ) is None:
        return None
    if focus is EVERYTHING and not may_die(world, name, HOUR):  # quicker than a stand-in
        return None
    patient = stand_in(world, character, focus)
    found = remembered("risk", patient.state, lambda: noted(patient, focus.name, partial(_risk, patient, focus)))
    return found and structs.replace(found, soonest=found.soonest - patient.ahead)


def _risk(patient: StandIn, focus: Focus) -> Risk | None:
    future = (Timetable if focus.only_countdowns else ByTheClock)(patient, patient.world.clock + HOUR, focus)
    # Sampling comes first, since it is quick to show when the ways are too many to follow them all.
    (search := _Search(future, _GRAIN)).run()
    if search.basis == "sampled" and search.followed <= _MOST_EXACT_WAYS:
        with suppress(TooManyWays):
            (exact := _Search(future, 0)).run()
            search = exact
    soonest = search.soonest
    if search.basis != "exact":  # the soonest death may be too rare to have been sampled
        worst = extreme(patient, focus, min, HOUR)
        # If that forecast did not finish, nothing is known beyond the second that it reached.
        if worst and (worst.cause != UNKNOWN or soonest or search.stopped_at is not None):
            earliest = patient.world.clock + (patient.character.own_turn is None)  # only a turn can kill at once
            soonest = min(max(worst.at, earliest), soonest or worst.at + 1)
    if search.stopped_at is not None:  # all that is known is the chance of a death before then
        return Risk(round(100 * search.dead, 1), min(search.stopped_at, soonest or search.stopped_at), "unfinished")
    if soonest is None:
        return None
    whole = 1 if search.basis == "exact" else search.dead + search.alive  # samples add up to only about 1
    percent, first = (round(100 * it / whole, 1) for it in (search.dead, search.deaths[soonest]))
    is_a_matter_of_when = 0 < first < percent == 100 and search.basis != "cut-short"
    return Risk(max(0.1, percent), soonest, search.basis, first if is_a_matter_of_when else None)


class _Search:
    """Carries the chance of each point forward, in order of time, until it is all `dead` or `alive`.

    A way that is less likely than the `grain` is sampled. With a grain of 0, `run` may raise `TooManyWays`.
    """

    def __init__(self, future: Future, grain: float) -> None:
        self._future, self._grain, self._budget = future, grain, budget()
        self._agenda: list[Seconds] = []
        self._waiting: dict[Seconds, dict[Any, float]] = {}  # for each second, the chance of each state
        self._at_stake = 0.0  # the sum of those
        self._ways: dict[Hashable, list[Way] | None] = {}  # None for a step that has too many
        self._work = 0.0  # since the grain was last made coarser
        self._random = 1
        self.followed = 0
        self.dead = self.alive = 0.0
        self.deaths: dict[Seconds, float] = defaultdict(float)  # `dead`, by the second
        self.soonest: Seconds | None = None
        self.basis: Basis = "exact"
        self.stopped_at: Seconds | None = None  # the second at which the budget ran out, if much was still undecided

    def run(self) -> None:
        self._reach(self._future.start, 1)
        while self._agenda:
            at = heapq.heappop(self._agenda)
            if self.soonest is not None and self.soonest <= at and self._at_stake < _NEGLIGIBLE:
                break
            for state, chance in counted("Looking ahead", self._waiting.pop(at).items(), 0):
                if not self._keeps_to_budget():
                    self.stopped_at = at if self._at_stake > _MOST_LEFT_OUT else None
                    self._agenda.clear()
                    break
                self._at_stake -= chance
                self._follow(at, state, chance)
        self.alive += self._at_stake

    def _keeps_to_budget(self) -> bool:
        """Take half as many samples whenever half of the budget has gone. Return false once it all has."""
        if self._budget.has(self._work + SECOND_PLAYED):
            return True
        if not self._grain:
            raise TooManyWays
        self._grain, self._work, self.basis = min(1, 2 * self._grain), 0, "cut-short"
        return self._budget.has(SECOND_PLAYED)

    def _follow(self, at: Seconds, state: Any, chance: float) -> None:
        """Pass a point's chance on. Of the ways less likely than the grain, a few get that chance and the rest none."""
        ways, grain = self._ways_on(self._future.step(at, state), chance), self._grain
        self.followed += len(ways)
        self._spend(WAY_FOLLOWED * len(ways))
        mark = grain * self._next_random() / 2**64
        for share, outcome, _ in ways:
            if (part := chance * share) < grain and len(ways) > 1:
                self._note_sampling()
                if (mark := mark - part) >= 0:
                    continue
                part, mark = grain, mark + grain
            self._reach(self._future.after(at, state, outcome), part)

    def _ways_on(self, step: Hashable, chance: float) -> list[Way]:
        """Return all the ways of a step or, if it has too many, the ways that some throws of it take."""
        if not self._grain:
            left = _MOST_EXACT_WAYS - self.followed
            self._ways[step] = self._ways.get(step) or self._all_ways(step, left)
            if (ways := self._ways[step]) is None or len(ways) > left:
                raise TooManyWays
            return ways
        if step not in self._ways:
            self._ways[step] = self._all_ways(step, _MOST_WAYS_OF_A_STEP)
        return self._ways[step] or self._thrown(step, max(1, floor(_THROWS_PER_GRAIN * chance / self._grain) - 2))

    def _reach(self, point: Point, chance: float) -> None:
        if point is None:
            self.alive += chance
            return
        at, state = point
        if state is DEAD:
            self.dead += chance
            self.deaths[at] += chance
            self.soonest = at if self.soonest is None else min(at, self.soonest)
            return
        if (states := self._waiting.get(at)) is None:
            states = self._waiting[at] = {}
            heapq.heappush(self._agenda, at)
        states[state] = states.get(state, 0) + chance
        self._at_stake += chance

    def _all_ways(self, step: Hashable, most: int) -> list[Way] | None:
        """Return every way that a step can go, or None if there are too many. A known step costs as much as a new."""
        if (ways := self._future.known.get(step)) is None:
            ways = []
            script: Script | None = ()
            try:
                while script is not None and len(ways) <= most:
                    outcome = self._future.play(step, cup := ScriptedCup(script), 0)
                    ways.append(Way(cup.chance, outcome, self._future.last_work))
                    script = cup.next_script()
            except TooManyWays:
                return None
            if script is None:
                self._future.known[step] = ways
        self._spend(sum(way.work for way in ways[: most + 1]))
        return ways if len(ways) <= most else None

    def _thrown(self, step: Hashable, times: int) -> list[Way]:
        """Play a step so many times with fair dice. No campaign has a negative seed."""
        self._note_sampling()
        outcomes = Counter[Hashable]()
        while outcomes.total() < times and (not outcomes or self._budget.has(SECOND_PLAYED)):
            outcomes[self._future.play(step, FreshCup(), -1 - self._next_random())] += 1
            self._spend(self._future.last_work)
        if outcomes.total() < times:
            self.basis = "cut-short"
        return [Way(count / outcomes.total(), outcome, 0) for outcome, count in outcomes.items()]

    def _note_sampling(self) -> None:
        if self.basis == "exact":
            self.basis = "sampled"

    def _spend(self, work: float) -> None:
        self._budget.spend(work)
        self._work += work

    def _next_random(self) -> int:
        """Return the next of a fixed sequence of numbers below 2**64 that pass for random."""
        self._random = (self._random * 6364136223846793005 + 1442695040888963407) % 2**64
        return self._random
