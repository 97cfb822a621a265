"""Trial replays of the story, that test whether corrections would prevent a death."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from typing import Final, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from ledger import Character, MissingPlugin, Reader, Refused, Step, WhatIf, World, forecast
from ledger.engine.branches import Script, ScriptedCup, TooManyWays
from ledger.engine.budget import budget
from ledger.engine.dice import Cup, FreshCup, LoadedCup
from ledger.engine.forecast import at_worst, safe_for_good
from ledger.engine.risk import risk
from ledger.model import commands, events
from ledger.model.commands.corrections import Amend, Correction, Insert
from ledger.model.commands.fields import patient_of
from ledger.model.commands.spans import as_span, length
from ledger.model.facts import Basis, Doom
from ledger.model.gametime import HOUR, Seconds
from ledger.model.progress import counted
from ledger.timeline.revise import moment_of
from projections.lookahead.sliced import Slice

_MOST_STEPS_AFTER_DEATH = 20_000
_MOST_WAYS = 40  # for the dice to fall; if there are more, a chance is sampled
_SAMPLES, _FEWEST_SAMPLES = 50, 10
_SHARE_OF_SAMPLES = 0.2  # of the search's budget, after which the fewest are enough
_PARTY = 4  # of wounded; more are a crowd
NO_GAIN, DIES_LATER, SURVIVES = range(3)  # the ranks of an outcome
BEST: Final = "best"
# How the dice of a trial's corrections fall: at their best, by a script, at random (the int numbers the sample), or as
# the campaign's would (None).
DiceFall: TypeAlias = Literal["best"] | Script | int | None


class Trial(NamedTuple):
    """Corrections to try together."""

    corrections: Sequence[Correction]
    last_at: Seconds  # the game time of the last correction
    dice: DiceFall = None


class Likelihood(NamedTuple):
    chance: float  # that a trial reaches a rank, from 0 to 1
    worst_dice: DiceFall = None  # the worst fall that still reaches the rank, or None if no fall does
    basis: Basis = "exact"


class Outcome(Struct, frozen=True):
    """A trial's result. `death` is None if the patient survives. It has happened if `dead`, or is forecast."""

    death: Doom | None
    dead: bool = False

    def rank(self, died_at: Seconds) -> int:
        if self.death is None:
            return SURVIVES
        # All the turns of a round share one second, so a death that is still to come in that second is later too.
        return DIES_LATER if (self.death.at, not self.dead) > (died_at, False) else NO_GAIN


class Trials:
    """Replays of the story before one death, each with other corrections.

    A replay ends at the present or, if a miracle has undone the death, just before the miracle. It raises
    `OutOfBudget` when the events and characters that it works out have used up the budget.
    """

    def __init__(
        self,
        reader: Reader,
        patient: Character,
        died: events.Died,
        first_entry: int,
        fatal_entry: int,
    ) -> None:
        self.names = patient.names
        self.died = died
        self.first_entry = first_entry
        self.what_if = reader.what_if(first_entry)
        self.slice = Slice(reader, self.what_if, patient.names)
        self._reader, self._fatal_entry = reader, fatal_entry
        self.calendar = reader.calendar()
        self.present = reader.state(dead=False).clock
        self._tried: dict[str, Outcome | None] = {}
        self._checkpoints: dict[int, object] = {}  # the uncorrected story's state after each long span
        self._checkpoints_of: WhatIf | None = None  # the slice that they were taken from
        self._as_it_was: Outcome | None = None
        self._cup: Cup | None = None  # the cup of the latest trial
        self._undisturbed_after = died.at  # after this second, only time acts on a rescued patient
        self._miracle: int | None = None  # the entry that undid the death
        for later in islice(reader.story(from_entry=fatal_entry), _MOST_STEPS_AFTER_DEATH):
            if died in later.step.events and (span := later.step.span) and not span.attending:
                self._undisturbed_after = later.clock - length(span)
            if _has(later.step, events.MiracleWorked, self.names):
                self._miracle = later.step.entry
                break
            if _has(later.step, events.Retired, self.names):
                break
            if _might_touch(later.step, self.names):
                self._undisturbed_after = max(self._undisturbed_after, later.clock)

    def involves(self, name: str) -> bool:
        """Check whether someone acts on the patient, or on anyone who does, in the uncorrected story."""
        self.run(Trial((), self.died.at))  # this widens the slice
        return self.slice.includes(name)

    def rank(self, trial: Trial) -> int:
        outcome = self.run(trial)
        return outcome.rank(self.died.at) if outcome else NO_GAIN

    def run(self, trial: Trial) -> Outcome | None:
        """Return the patient's outcome in a trial, or None if a correction is refused. Results are cached."""
        key = repr((trial.corrections, trial.dice))
        if key not in self._tried:
            self._tried[key] = self._attempt(trial)
        return self._tried[key]

    def shifts_turns(self, trial: Trial) -> bool:
        """Check whether a trial gives any turn before the death to someone else."""
        were, are = (self._turns(self.what_if.story(corrections)) for corrections in ((), trial.corrections))
        return were != are

    def _turns(self, story: Iterator[Step]) -> list[str]:
        before = takewhile(lambda step: step.entry != self._fatal_entry, story)
        return [it.who for step in before for it in step.events if isinstance(it, events.TurnBegan)]

    def likelihood(self, trial: Trial, rank: int) -> Likelihood:
        """Work out how likely a trial of inserts is to reach a rank, by trying each way that their dice can fall."""
        chance, worst = 0.0, None
        script: Script | None = ()
        with suppress(TooManyWays):
            for _ in range(_MOST_WAYS):
                if script is None:
                    return Likelihood(chance, worst)
                outcome = self._attempt(trial._replace(dice=script))
                assert isinstance(self._cup, ScriptedCup)
                if outcome and outcome.rank(self.died.at) >= rank:
                    chance += self._cup.chance
                    worst = script if worst is None else worst  # scripts run from the worst fall to the best
                script = self._cup.next_script()
        return self.sampled(trial, rank)._replace(worst_dice=BEST)

    def sampled(self, trial: Trial, rank: int) -> Likelihood:
        """Estimate the chance that a trial reaches a rank, by running it many times with new dice."""
        samples = _SAMPLES
        if self._shares_a_medic(trial):  # each replay is of the whole cast, so a crowd gets fewer
            hurt = sum(each.hurt for each in self._reader.state_before(self._fatal_entry).playing.values())
            samples = max(_FEWEST_SAMPLES, _SAMPLES * _PARTY // max(_PARTY, hurt))
        reached, enough = list[bool](), budget().spent + _SHARE_OF_SAMPLES * budget().work
        while len(reached) < (samples if budget().spent < enough else _FEWEST_SAMPLES):
            reached.append(self.rank(trial._replace(dice=len(reached))) >= rank)
        return Likelihood(sum(reached) / len(reached), None, "sampled" if len(reached) == _SAMPLES else "cut-short")

    def _attempt(self, trial: Trial) -> Outcome | None:
        try:
            if self._shares_a_medic(trial):
                return self._replay(trial, self.what_if)
            return self.slice.ask(partial(self._replay, trial))
        except MissingPlugin:
            raise
        except Refused:
            return None

    def _shares_a_medic(self, trial: Trial) -> bool:
        """Check whether a trial has a medic attend whose time the patient must share with everyone else."""
        spans = (as_span(each.new) for each in trial.corrections if isinstance(each, Amend))
        medics = (self._reader.ever_named(name) for span in spans if span for name in span.attending)
        return any(medic and medic.sheet.care_is_limited for medic in medics)

    def name_in(self, world: World) -> str:
        """Return the name that the patient has in this world, since they may have been renamed."""
        return world.name_now(self.names[0])

    def _replay(self, trial: Trial, story: WhatIf) -> Outcome:
        corrections, last_at, dice = trial
        settled_after = max(last_at, self._undisturbed_after)
        later = story.past(self._left_alone_by(trial)) if corrections else story
        world, doom_on_retiring, passes = later.world.copy(), None, 1
        replay = dice if isinstance(dice, int) else None
        self._cup = _cup_for(dice)
        steps = later.story(corrections, cup=self._cup, replay=replay, in_parts=replay is not None)
        for step in counted("Replaying", steps):
            if step.entry == self._miracle:
                break
            if (step.revised_by or 0) >= story.next_entry:  # from here on, each correction recomputes each step
                passes = len(corrections)
            budget().require(passes * (len(step.events) + len(world.playing)))
            for event in step.events:
                if isinstance(event, events.Retired) and event.who in self.names:
                    doom_on_retiring = forecast(world, event.who)  # to retire while dying is not to survive
                world.evolve(event)
            if corrections and last_at < world.clock < self.died.at and self._has_rejoined(story, step, world):
                return self._uncorrected(story)
            name = self.name_in(world)
            if world.clock > settled_after and (name not in world.playing or safe_for_good(world, name)):
                break
        name = self.name_in(world)
        if death := world.character(name).death:
            return Outcome(Doom(death.cause, death.at), dead=True)
        return Outcome(doom_on_retiring or forecast(world, name) or _likely_death(world, name))

    def _left_alone_by(self, trial: Trial) -> Callable[[Step], bool]:
        """Return a test of whether a step comes before all of a trial's corrections, and before anything ends it."""
        entries = {self._miracle, *(each.entry for each in trial.corrections)}
        moments = (moment_of(each) for each in trial.corrections if isinstance(each, Insert))
        until = min([trial.last_at, self.died.at, *(at for at in moments if at is not None)])

        def is_left_alone(step: Step) -> bool:
            is_in_time = not step.events or step.events[-1].at <= until
            retires = isinstance(step.command, commands.Retire) and _has(step, events.Retired, self.names)
            return is_in_time and step.entry not in entries and not retires

        return is_left_alone

    def _uncorrected(self, story: WhatIf) -> Outcome:
        """Return the outcome with no corrections. Keep the current trial's cup, which `likelihood` reads."""
        cup = self._cup
        self._as_it_was = self._as_it_was or self._replay(Trial((), self.died.at), story)
        self._cup = cup
        return self._as_it_was

    def _has_rejoined(self, story: WhatIf, step: Step, world: World) -> bool:
        """Check whether the replay has returned to the original story's state, so that the rest would be unchanged."""
        if not _is_a_checkpoint(step):
            return False
        if story is not self._checkpoints_of:
            self._checkpoints, self._checkpoints_of = dict(_checkpoints(story, self.died.at)), story
        return self._checkpoints.get(step.entry) == _comparable(world)


def _cup_for(dice: DiceFall) -> Cup | None:
    if isinstance(dice, tuple):
        return ScriptedCup(dice)
    return None if dice is None else LoadedCup(max) if dice == BEST else FreshCup()


def _likely_death(world: World, name: str) -> Doom | None:
    """Return the death that bad rolls would bring, if the patient is more likely than not to die within the hour."""
    return at_worst(world, name) if (chance := risk(world, name)) and chance.percent > 50 else None


def _is_a_checkpoint(step: Step) -> bool:
    """Check whether a step ends a span of an hour or more. Wounds heal in long spans, so states are compared there."""
    return not step.cut and (span := step.span) is not None and length(span) >= HOUR


def _checkpoints(story: WhatIf, until: Seconds) -> Iterator[tuple[int, object]]:
    world = story.world.copy()
    for step in story.story():
        world.fold(step.events)
        if world.clock >= until:
            return
        if _is_a_checkpoint(step):
            yield step.entry, _comparable(world)


def _comparable(world: World) -> object:
    living = [character.without_traces(world.clock) for character in world.playing.values()]
    return world.clock, world.fight, world.rules, world.departed.copy(), living


def _might_touch(step: Step, names: Sequence[str]) -> bool:
    """Check whether a step after the death could affect a rescued patient, other than by passing time.

    A step that was set aside counts, since the rescue may make it valid again.
    """
    if isinstance(step.command, commands.SetHouseRules | commands.Roster):
        return True
    return bool(step.set_aside) and patient_of(step.command) in names


def _has(step: Step, kind: type[events.CharacterEvent], names: Sequence[str]) -> bool:
    return any(isinstance(event, kind) and event.who in names for event in step.events)
