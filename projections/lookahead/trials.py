"""Trial replays of the story, within a work budget, that test whether corrections would prevent a death."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from ledger import Character, MissingPlugin, Reader, Refused, Step, WhatIf, World, forecast
from ledger.engine.branches import Script, ScriptedCup, TooManyWays
from ledger.engine.dice import Cup, FreshCup, LoadedCup
from ledger.engine.forecast import at_worst, safe_for_good
from ledger.engine.risk import risk
from ledger.model import commands, events
from ledger.model.commands.corrections import Correction
from ledger.model.commands.fields import patient_of
from ledger.model.commands.spans import as_span, length
from ledger.model.facts import Doom
from ledger.model.gametime import HOUR, Seconds
from projections.lookahead.sliced import Slice

_LOOKAHEAD = 20_000
_MOST_WAYS = 40
_SAMPLES = 50
NO_GAIN, DIES_LATER, SURVIVES = range(3)
BEST: Final = "best"
# How the dice of a trial's corrections fall: as the campaign's would (None), at their best, by a script, or at random.
DiceFall: TypeAlias = Literal["best"] | Script | int | None


class OutOfBudget(Exception):
    """The error raised when a search has used up its work budget."""


class Outcome(Struct, frozen=True):
    """The result of a trial. `death` is None if the patient survives, and only a forecast unless they are `dead`."""

    death: Doom | None
    dead: bool = False

    def rank(self, original: Seconds) -> int:
        return SURVIVES if self.death is None else DIES_LATER if self.death.at > original else NO_GAIN


class Trials:
    def __init__(
        self,
        reader: Reader,
        patient: Character,
        died: events.Died,
        first_entry: int,
        fatal_entry: int,
        budget: int,
    ) -> None:
        """The `budget` is in events and steps, counted once for each correction that recomputes them.

        A trial ends at the present or, if a miracle has undone the death, just before that.
        """
        self.names = patient.names
        self.died = died
        self.first_entry = first_entry
        self.what_if = reader.what_if(first_entry)
        self.slice = Slice(reader, self.what_if, patient.names)
        self.present = reader.state(dead=False).clock
        self.budget = budget
        self._tried: dict[str, Outcome | None] = {}
        self._landmarks: tuple[WhatIf | None, dict[int, object]] = None, {}
        self._as_it_was: Outcome | None = None
        self._cup: Cup | None = None  # that of the newest trial
        self._undisturbed_after = died.at
        self._miracle: int | None = None
        for later in islice(reader.story(from_entry=fatal_entry), _LOOKAHEAD):
            if _has(later.step, events.MiracleWorked, self.names):
                self._miracle = later.step.entry
                break
            if _has(later.step, events.Retired, self.names):
                break
            if _might_touch(later.step, self.names):
                self._undisturbed_after = later.clock

    def involves(self, name: str) -> bool:
        """Check whether someone acts on the patient, or on anyone who does, in the story as it is."""
        self.run((), self.died.at)
        return self.slice.includes(name)

    def rank(self, corrections: Sequence[Correction], last_at: Seconds, dice: DiceFall = None) -> int:
        outcome = self.run(corrections, last_at, dice)
        return outcome.rank(self.died.at) if outcome else NO_GAIN

    def run(self, corrections: Sequence[Correction], last_at: Seconds, dice: DiceFall = None) -> Outcome | None:
        """Return the patient's outcome with these corrections, or None if one is refused. Results are cached.

        `last_at` is the game time of the last correction.
        """
        key = repr((corrections, dice))
        if key not in self._tried:
            self._tried[key] = self._attempt(corrections, last_at, dice)
        return self._tried[key]

    def likelihood(self, corrections: Sequence[Correction], last_at: Seconds, rank: int) -> tuple[float, DiceFall]:
        """Return the chance that inserts reach a rank with fair dice, and the worst fall of their dice that does."""
        chance, worst = 0.0, None
        script: Script | None = ()
        with suppress(TooManyWays):
            for _ in range(_MOST_WAYS):
                if script is None:
                    return chance, worst
                outcome = self._attempt(corrections, last_at, script)
                assert isinstance(self._cup, ScriptedCup)
                if outcome and outcome.rank(self.died.at) >= rank:
                    chance, worst = chance + self._cup.chance, script if worst is None else worst
                script = self._cup.next_script()
        return self.sampled(corrections, last_at, rank), BEST

    def sampled(self, corrections: Sequence[Correction], last_at: Seconds, rank: int) -> float:
        """Estimate the chance that corrections reach a rank, when each die that they call for is thrown afresh."""
        return sum(self.rank(corrections, last_at, replay) >= rank for replay in range(_SAMPLES)) / _SAMPLES

    def _attempt(self, corrections: Sequence[Correction], last_at: Seconds, dice: DiceFall) -> Outcome | None:
        try:
            return self.slice.ask(partial(self._replay, corrections, last_at, dice))
        except MissingPlugin:
            raise
        except Refused:
            return None

    def name_in(self, world: World) -> str:
        """Return the patient's name at that point in the story."""
        return world.name_now(self.names[0])

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OutOfBudget

    def _replay(self, corrections: Sequence[Correction], last_at: Seconds, dice: DiceFall, story: WhatIf) -> Outcome:
        settled_after = max(last_at, self._undisturbed_after, self.died.at)
        world, retiring, passes = story.world.copy(), None, 1
        replay = dice if isinstance(dice, int) else None
        self._cup = _cup_for(dice)
        for step in story.story(corrections, cup=self._cup, replay=replay):
            if step.entry == self._miracle:
                break
            if (step.revised_by or 0) >= story.next_entry:  # no correction affects the earlier steps
                passes = len(corrections)
            self.spend(passes * (len(step.events) + len(world.playing)))
            for event in step.events:
                if isinstance(event, events.Retired) and event.who in self.names:
                    retiring = forecast(world, event.who)  # retiring while dying does not count as surviving
                world.evolve(event)
            if corrections and last_at < world.clock < self.died.at and self._has_rejoined(story, step, world):
                return self._uncorrected(story)
            name = self.name_in(world)
            if world.clock > settled_after and (name not in world.playing or safe_for_good(world, name)):
                break
        name = self.name_in(world)
        if death := world.character(name).death:
            return Outcome(Doom(death.cause, death.at), dead=True)
        return Outcome(retiring or forecast(world, name) or _likely_death(world, name))

    def _uncorrected(self, story: WhatIf) -> Outcome:
        cup = self._cup
        self._as_it_was = self._as_it_was or self._replay((), self.died.at, None, story)
        self._cup = cup
        return self._as_it_was

    def _has_rejoined(self, story: WhatIf, step: Step, world: World) -> bool:
        """Check whether the replay has returned to the original story's state, so that the rest would be unchanged."""
        if not _is_a_landmark(step):
            return False
        if story is not self._landmarks[0]:
            self._landmarks = story, dict(_landmarks(story, self.died.at))
        return self._landmarks[1].get(step.entry) == _likeness(world)


def _cup_for(dice: DiceFall) -> Cup | None:
    if isinstance(dice, tuple):
        return ScriptedCup(dice)
    return None if dice is None else LoadedCup(max) if dice == BEST else FreshCup()


def _likely_death(world: World, name: str) -> Doom | None:
    """Return the worst that could come to a patient who is still more likely to die than not."""
    return at_worst(world, name) if (chance := risk(world, name)) and chance.percent > 50 else None


def _is_a_landmark(step: Step) -> bool:
    """Check whether a step ends a span of an hour or more. Wounds heal in long spans, so states are compared there."""
    return not step.cut and (span := as_span(step.command)) is not None and length(span) >= HOUR


def _landmarks(story: WhatIf, until: Seconds) -> Iterator[tuple[int, object]]:
    world = story.world.copy()
    for step in story.story():
        world.fold(step.events)
        if world.clock >= until:
            return
        if _is_a_landmark(step):
            yield step.entry, _likeness(world)


def _likeness(world: World) -> object:
    living = [character.without_traces(world.clock) for character in world.playing.values()]
    return world.clock, world.rules, world.departed.copy(), living


def _might_touch(step: Step, names: Sequence[str]) -> bool:
    """Check whether a step after the death could affect a rescued patient, other than by passing time.

    A step that was set aside counts, since the rescue may make it valid again.
    """
    if isinstance(step.command, commands.SetHouseRules | commands.Roster):
        return True
    return bool(step.set_aside) and patient_of(step.command) in names


def _has(step: Step, kind: type[events.CharacterEvent], names: Sequence[str]) -> bool:
    return any(isinstance(event, kind) and event.who in names for event in step.events)
