"""Missed chances: what the party could have done to prevent or delay a death, each checked by a replay."""

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from ledger import Character, Reader
from ledger.engine.budget import OutOfBudget, budget
from ledger.engine.remedies import BetterSpan, Remedy
from ledger.model import commands, events
from ledger.model.commands import spans
from ledger.model.commands.corrections import Amend, Correction, Insert
from ledger.model.facts import Doom
from ledger.model.gametime import Seconds, format_moment
from projections.lookahead.chance import Chance, chance_of
from projections.lookahead.moments import Moment, moments
from projections.lookahead.trials import BEST, NO_GAIN, SURVIVES, DiceFall, Likelihood, Outcome, Trial, Trials
from projections.lookahead.turn_chances import chances_on_turns

_MOST_STARTS = 4  # starting moments tried for one kind of remedy, per set of locations
_MOST_REMEDIES = 4  # given together
_MOST_AMENDS = 8  # spans before the death; half as many are tried after it
_MOST_PROBES = 6  # moments tried in order before a binary search for the deadline


class _Plan(NamedTuple):
    """Remedies given together at one moment, and the follow-up care that any stopgap among them needs."""

    moment: Moment
    ends_second: bool  # no later moment has the same second
    remedies: tuple[Remedy, ...]
    aftercare: tuple[tuple[Seconds, commands.Command], ...] = ()
    dice: DiceFall = BEST

    def trial(self, second: Seconds | None = None) -> Trial:
        """Return the inserts that carry out this plan, at its own moment or at `second`."""
        given = [command for remedy in self.remedies for command in remedy.commands]
        start = self.moment.at if second is None else second
        # Several commands read better by time, in their own order. That means the same if the moment ends its second.
        by_time = second is not None or (len(given) > 1 and self.ends_second)
        if by_time or self.moment.after is None:
            first: list[Correction] = [Insert(time=format_moment(start), new=command) for command in given]
        else:
            # Reversed, since each insert goes directly after the entry, ahead of the ones already inserted.
            first = [Insert(entry=self.moment.after, new=command) for command in reversed(given)]
        later = [Insert(time=format_moment(at), new=command) for at, command in self.aftercare]
        last_at = max([start, *(at for at, _ in self.aftercare)])
        return Trial([*first, *later], last_at, self.dice if self.rolled else None)

    @property
    def rolled(self) -> bool:
        return any(remedy.rolled for remedy in self.remedies)


class _PlayedSpan(NamedTuple):
    entry: int
    command: commands.Span  # with its whole duration, even if an insert has cut it
    start: Seconds
    end: Seconds


class _BetterUse(NamedTuple):
    """An amend that puts a span's time to better use."""

    text: str
    amend: Amend
    start: Seconds
    end: Seconds


def missed_chances(
    reader: Reader, patient: Character, died: events.Died, first_entry: int, fatal_entry: int
) -> tuple[list[Chance], bool]:
    """Return the missed chances, life-saving ones first, and whether the search finished within its budget."""
    trials, found, complete = Trials(reader, patient, died, first_entry, fatal_entry), [], True
    try:
        for chance in chain(chances_on_turns(trials), _ChanceSearch(reader, trials, list(moments(trials))).chances()):
            found.append(chance)  # one by one: what was found before the budget ran out is kept
    except OutOfBudget:
        complete = False
    unique: dict[frozenset[str], Chance] = {}
    for chance in found:
        unique.setdefault(frozenset(chance.commands), chance)
    return sorted(unique.values(), key=_best_first), complete


def _best_first(chance: Chance) -> tuple[bool, bool, bool, int]:
    """Sort the chances: those that save the patient first, then the certain, then care before amended spans."""
    return chance.outcome != "survives", chance.percent < 100, chance.deadline is None, -chance.percent


class _ChanceSearch:
    def __init__(self, reader: Reader, trials: Trials, openings: list[Moment]) -> None:
        self._reader = reader
        self._trials = trials
        self._moments = openings
        self._died = trials.died
        self._offered: set[object] = set()
        # An insert by time goes after everything else in that second, so only each second's last moment counts.
        self._by_second = {moment.at: moment for moment in openings}

    def chances(self) -> Iterator[Chance]:
        offered = (remedy for moment in self._moments for remedy in moment.remedies)
        for kind in dict.fromkeys(remedy.kind for remedy in offered if self._died.cause in remedy.against):
            if chance := self._by_inserting(kind):
                yield chance
        if self._moments:
            yield from filter(None, (self._by_amending(change) for change in self._reader.game.care.better_spans))

    def _by_inserting(self, kind: str) -> Chance | None:
        """Return the chance that one kind of remedy gave, or None if it gave none that is not already offered."""
        if (found := self._best_plan(kind)) is None:
            return None
        plan, rank = found
        if (key := (plan.moment.at, frozenset(it.text for it in plan.remedies))) in self._offered:
            return None
        self._offered.add(key)
        plan, likelihood = self._with_worst_dice(plan, rank)
        deadline = self._deadline(plan, rank)
        if self._trials.rank(plan.trial(deadline)) > rank:  # the plan only buys time at first, but saves if given later
            rank = SURVIVES
            plan, likelihood = self._with_worst_dice(self._once_it_saves(plan, deadline), rank)
            deadline = self._deadline(plan, rank)
        is_scripted = isinstance(plan.dice, tuple)
        if is_scripted and deadline != plan.moment.at:  # the roll may be harder by the deadline
            later = self._trials.likelihood(plan.trial(deadline), rank)
            likelihood = later if 0 < later.chance < likelihood.chance else likelihood
        text = ", and ".join(remedy.text for remedy in plan.remedies)
        if plan.aftercare:
            text += ", and looked after from then on"
        when = "any time up to" if rank == SURVIVES else "at"
        text += f", {when} {self._trials.calendar.format(deadline if rank == SURVIVES else plan.moment.at)},"
        at_deadline = plan.trial(None if deadline == plan.moment.at else deadline)
        return chance_of(self._trials, text, plan.trial(), deadline, at_deadline, likelihood)

    def _best_plan(self, kind: str) -> tuple[_Plan, int] | None:
        """Return the most helpful plan that starts with a kind of remedy, and its rank; or None if none helps."""
        best, plan = Outcome(Doom(self._died.cause, self._died.at)), None
        for moment, remedy in self._starts(kind):
            tried = self._pruned(self._completed(_Plan(moment, self._by_second[moment.at] is moment, (remedy,))))
            if (outcome := self._trials.run(tried.trial())) and _better(outcome, best):
                best, plan = outcome, tried
            if best.death is None:
                break
        return (plan, best.rank(self._died.at)) if plan else None

    def _with_worst_dice(self, plan: _Plan, rank: int) -> tuple[_Plan, Likelihood]:
        """Return the plan with the worst dice that still reach a rank, and the chance of reaching that rank.

        A deadline that is found with those dice holds for any better ones.
        """
        if not plan.rolled:
            return plan, Likelihood(1)
        found = self._trials.likelihood(plan.trial(), rank)
        return plan._replace(dice=BEST if found.worst_dice is None else found.worst_dice), found

    def _once_it_saves(self, plan: _Plan, saves_at: Seconds) -> _Plan:
        """Move a plan to the first of the next few moments at which it saves the patient, or else to `saves_at`.

        A plan can work better later: after a blow that would have undone it, for example.
        """
        between = [moment for at, moment in self._by_second.items() if plan.moment.at < at <= saves_at][:_MOST_PROBES]
        last = plan.moment._replace(at=saves_at, after=None)
        later = (plan._replace(moment=moment, ends_second=True) for moment in (*between, last))
        return next(each for each in later if self._trials.rank(each.trial()) == SURVIVES)

    def _starts(self, kind: str) -> list[tuple[Moment, Remedy]]:
        """Return the moments to try a kind of remedy at: where it becomes available, or the other remedies change.

        Care that needs a roll is also tried after each blow, which may have undone it. For each set of locations, only
        the first moment and the last few are kept.
        """
        by_places: dict[frozenset[object], list[tuple[Moment, Remedy]]] = {}
        previous = None
        for moment in self._moments:
            remedy = next((it for it in moment.remedies if it.kind == kind and self._died.cause in it.against), None)
            if remedy and remedy.timely:
                if moment.remedies != previous or (moment.struck and remedy.rolled):
                    places = frozenset(getattr(command, "location", None) for command in remedy.commands)
                    by_places.setdefault(places, []).append((moment, remedy))
                previous = moment.remedies
            else:
                previous = None
        return [start for first, *later in by_places.values() for start in (first, *later[1 - _MOST_STARTS :])]

    def _completed(self, plan: _Plan) -> _Plan:
        """Extend a plan with remedies or aftercare for the death that it still ends in, and return the best version."""
        best = plan
        while (outcome := self._trials.run(plan.trial())) and outcome.death and len(plan.remedies) <= _MOST_REMEDIES:
            cause, stopgap_risks = outcome.death.cause, {remedy.leaves for remedy in plan.remedies if remedy.leaves}
            others = (it for it in plan.moment.remedies if cause in it.against and it not in plan.remedies)
            if cause in stopgap_risks:
                longer = plan._replace(aftercare=self._aftercare(plan))
            elif other := next((it for it in others if not it.leaves), None):
                if stopgap_risks and other.replaces_stopgaps:
                    break  # the other remedy is offered as a chance of its own
                longer = plan._replace(remedies=(*plan.remedies, other))
            else:
                break
            if longer == plan:
                break
            plan = longer
            if _better(self._trials.run(plan.trial()), self._trials.run(best.trial())):
                best = plan
        return best

    def _pruned(self, plan: _Plan) -> _Plan:
        """Return the plan without the remedies that do not improve its outcome."""
        for remedy in plan.remedies:
            shorter = plan._replace(remedies=tuple(each for each in plan.remedies if each is not remedy))
            if shorter.remedies and not _better(self._trials.run(plan.trial()), self._trials.run(shorter.trial())):
                plan = shorter
        return plan

    def _aftercare(self, plan: _Plan) -> tuple[tuple[Seconds, commands.Command], ...]:
        care = (each for remedy in plan.remedies for each in remedy.aftercare(self._died.at, self._trials.present))
        return tuple(sorted(care, key=lambda item: item[0]))

    def _deadline(self, plan: _Plan, rank: int) -> Seconds:
        """Return the last second of the first unbroken period in which a plan reaches a rank."""

        def works(second: Seconds) -> bool:
            return self._trials.rank(plan.trial(second)) >= rank

        good = plan.moment.at
        later = {at: moment for at, moment in self._by_second.items() if at > good}
        unable = (at for at, moment in later.items() if not all(map(moment.can_give, plan.remedies)))
        bad = min([*unable, max(self._died.at, good + 1)])
        between = [at for at in later if at < bad]
        # A plan can fail and then work again, so look for its first failure in order before bisecting.
        for second in [good + 1, *between[:: len(between) // _MOST_PROBES + 1], bad - 1, bad]:
            if good < second <= bad:
                if not works(second):
                    bad = second
                    break
                good = second
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if works(middle) else (good, middle)
        return good

    def _by_amending(self, change: BetterSpan) -> Chance | None:
        """Return the chance that a better use of some spans gave, such as having a medic attend; or None."""
        choices = self._spans_to_amend(change)
        # If all the care needs a roll, try several samples of new dice, so as not to foretell the campaign's own.
        helping = [it for moment in self._moments for it in moment.remedies if self._died.cause in it.against]
        rolled = bool(helping) and all(remedy.rolled for remedy in helping)
        probes = range(_MOST_PROBES) if rolled else [None]
        # Sampling is slow, and if it is no help to amend all the spans, it is none to amend some.
        if rolled and choices and all(self._trials.rank(_amending(choices[-1], it)) == NO_GAIN for it in probes):
            return None
        best, best_rank = None, NO_GAIN
        for chosen, dice in product(choices, probes):
            trial = _amending(chosen, dice)
            if (rank := self._trials.rank(trial)) > best_rank:
                best, best_rank = (chosen, trial), rank
            if rank == SURVIVES:
                break
        if best is None:
            return None
        chosen, trial = best
        entries = f"{'entry' if len(chosen) == 1 else 'entries'} {', '.join(str(it.amend.entry) for it in chosen)}"
        likelihood = self._trials.sampled(trial, best_rank) if rolled else Likelihood(1)
        return chance_of(self._trials, f"{chosen[0].text} in {entries}", trial, None, trial, likelihood)

    def _spans_to_amend(self, change: BetterSpan) -> list[list[_BetterUse]]:
        """Return the sets of amends to try: the span of the death alone, then with earlier spans, then with later."""
        before: list[_BetterUse] = []
        after: list[_BetterUse] = []
        for span in self._spans():
            latest = next((it for it in reversed(self._moments) if it.at <= span.start), self._moments[0])
            if changed := change(span.command, latest.patient, latest.medic):
                text, command = changed
                use = _BetterUse(text, Amend(span.entry, command), span.start, span.end)
                (before if span.start < self._died.at else after).append(use)
        before = before[-_MOST_AMENDS:]
        choices = [before[-count:] for count in range(1, len(before) + 1)]
        choices += [before[-1:] + after[:count] for count in range(1, len(after) + 1) if before]
        if len(before) > 1 and after:
            choices.append(before + after)
        return choices

    def _spans(self) -> Iterator[_PlayedSpan]:
        """Yield each span from the first cause of the death to a few spans after the death."""
        after_death = 0
        for passage in self._reader.story(from_entry=self._trials.first_entry):
            budget().require(1)
            if (span := passage.step.span) and not passage.step.cut:
                seconds = passage.step.offset + spans.length(span)
                if (start := passage.clock - seconds) >= self._died.at:
                    after_death += 1
                if after_death > _MOST_AMENDS // 2:
                    return
                if seconds:
                    yield _PlayedSpan(passage.step.entry, spans.lasting(span, seconds), start, passage.clock)


def _amending(chosen: list[_BetterUse], sample: int | None) -> Trial:
    """Return the trial of some amends. A sample may stop within the last span, once the patient is safe."""
    return Trial([it.amend for it in chosen], chosen[-1].end if sample is None else chosen[-1].start, sample)


def _better(new: Outcome | None, old: Outcome | None) -> bool:
    if new is None or old is None:
        return new is not None
    return old.death is not None and (new.death is None or new.death.at > old.death.at)
