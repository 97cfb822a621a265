"""Missed chances: what the party could have done to prevent or delay a death, each checked by a replay."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from ledger import Character, Reader, spell
from ledger.engine.remedies import BetterSpan, Remedy
from ledger.engine.wrapping import as_stored
from ledger.model import commands, events, words
from ledger.model.commands import spans
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.corrections import Amend, Correction, Insert
from ledger.model.facts import UNKNOWN, Doom
from ledger.model.gametime import Seconds, format_duration, format_moment
from projections.lookahead.moments import Moment, moments
from projections.lookahead.trials import BEST, SURVIVES, DiceFall, Outcome, OutOfBudget, Trials

_BUDGET = 300_000
_MOST_STARTS = 4  # starting moments tried for one kind of remedy, per set of locations
_MOST_REMEDIES = 4  # given together
_MOST_AMENDS = 8
_MOST_PROBES = 6  # moments tried in order before a binary search for the deadline


class Chance(Struct, frozen=True):
    """`commands` work as printed, in order, and `data` is the same as structs.

    `deadline` is the last second at which the commands given first could have come, the later ones staying where they
    are; `last_commands` is the chance at that second. `death` is the one that would come instead. `percent` is how
    likely the outcome is, and is below 100 only where care needs a roll.
    """

    text: str
    commands: list[str]
    deadline: Seconds | None
    outcome: Literal["survives", "dies-later"]
    death: Doom | None
    last_commands: list[str]
    data: list[AnyCommand]
    percent: int = 100


class _Plan(NamedTuple):
    """Remedies given together at one moment, and the follow-up care that any stopgap among them needs."""

    moment: Moment
    ends_second: bool
    remedies: tuple[Remedy, ...]
    aftercare: tuple[tuple[Seconds, commands.Command], ...] = ()
    dice: DiceFall = BEST

    def at(self, second: Seconds | None = None) -> tuple[list[Correction], Seconds, DiceFall]:
        """Return the trial of this plan at its own moment or at `second`: its inserts, the last's time and its dice."""
        given = [command for remedy in self.remedies for command in remedy.commands]
        start = self.moment.at if second is None else second
        if second is None and self.moment.after is not None and not (len(given) > 1 and self.ends_second):
            # Reversed, since each insert goes directly after the entry, ahead of the ones already inserted.
            first: list[Correction] = [Insert(entry=self.moment.after, new=command) for command in reversed(given)]
        else:
            first = [Insert(time=format_moment(start), new=command) for command in given]
        later = [Insert(time=format_moment(at), new=command) for at, command in self.aftercare]
        return [*first, *later], max([start, *(at for at, _ in self.aftercare)]), self.dice if self.rolled else None

    @property
    def rolled(self) -> bool:
        return any(remedy.rolled for remedy in self.remedies)


def missed_chances(
    reader: Reader, patient: Character, died: events.Died, first_entry: int, fatal_entry: int
) -> tuple[list[Chance], bool]:
    """Return the missed chances, life-saving ones first, and whether the search finished within its budget."""
    trials, found, complete = Trials(reader, patient, died, first_entry, fatal_entry, _BUDGET), [], True
    try:
        open_to = list(moments(trials))
        for chance in _ChanceSearch(reader, trials, open_to).chances():
            found.append(chance)  # one by one: what was found before the budget ran out is kept
    except OutOfBudget:
        complete = False
    unique: dict[frozenset[str], Chance] = {}
    for chance in found:
        unique.setdefault(frozenset(chance.commands), chance)
    return sorted(unique.values(), key=_merit), complete


def _merit(chance: Chance) -> tuple[bool, bool, bool, int]:
    """Put first what saves, then what is sure to, then one piece of care before a medic's whole attendance."""
    return chance.outcome != "survives", chance.percent < 100, chance.deadline is None, -chance.percent


class _ChanceSearch:
    def __init__(self, reader: Reader, trials: Trials, open_to: list[Moment]) -> None:
        self._reader = reader
        self._trials = trials
        self._moments = open_to
        self._died = trials.died
        self._offered: set[object] = set()
        self._calendar = reader.calendar()
        # An insert by time goes after everything else in that second, so only each second's last moment counts.
        self._by_second = {moment.at: moment for moment in open_to}

    def chances(self) -> Iterator[Chance]:
        offered = (remedy for moment in self._moments for remedy in moment.remedies)
        for kind in dict.fromkeys(remedy.kind for remedy in offered if self._died.cause in remedy.against):
            if chance := self._by_stepping_in(kind):
                yield chance
        if self._moments:
            yield from filter(None, (self._by_amending(change) for change in self._reader.game.care.better_spans))

    def _by_stepping_in(self, kind: str) -> Chance | None:
        """Try a kind of remedy at each place where it applies, and keep the plan that does the most."""
        best, plan = Outcome(Doom(self._died.cause, self._died.at)), None
        for moment, remedy in self._starts(kind):
            tried = self._pruned(self._completed(_Plan(moment, self._by_second[moment.at] is moment, (remedy,))))
            if (outcome := self._trials.run(*tried.at())) and _better(outcome, best):
                best, plan = outcome, tried
            if best.death is None:
                break
        if plan is None or (same := (plan.moment.at, frozenset(it.text for it in plan.remedies))) in self._offered:
            return None
        self._offered.add(same)
        rank = best.rank(self._died.at)
        plan, share = self._weighed(plan, rank)
        deadline = self._deadline(plan, rank)
        if self._trials.rank(*plan.at(deadline)) > rank:
            plan, share = self._weighed(self._once_it_saves(plan, deadline), rank := SURVIVES)
            deadline = self._deadline(plan, rank)
        if isinstance(plan.dice, tuple) and deadline != plan.moment.at:
            share = min(share, self._trials.likelihood(*plan.at(deadline)[:2], rank)[0] or share)
        text = ", and ".join(remedy.text for remedy in plan.remedies)
        if plan.aftercare:
            text += ", and looked after from then on"
        when = "any time up to" if rank == SURVIVES else "at"
        text += f", {when} {self._calendar.format(deadline if rank == SURVIVES else plan.moment.at)},"
        last = plan.at(None if deadline == plan.moment.at else deadline)[0]
        return self._chance(text, plan.at(), deadline, last, share)

    def _weighed(self, plan: _Plan, rank: int) -> tuple[_Plan, float]:
        """Return a plan with the worst dice that reach a rank, so that its deadline holds for all; and their chance."""
        if not plan.rolled:
            return plan, 1
        share, worst = self._trials.likelihood(*plan.at()[:2], rank)
        return plan._replace(dice=BEST if worst is None else worst), share

    def _once_it_saves(self, plan: _Plan, saves_at: Seconds) -> _Plan:
        """Move a plan to the first later moment tried at which it saves the patient, or else to `saves_at`.

        A plan can work better later: after a blow that would have undone it, for example.
        """
        between = [moment for at, moment in self._by_second.items() if plan.moment.at < at <= saves_at][:_MOST_PROBES]
        last = plan.moment._replace(at=saves_at, after=None)
        later = (plan._replace(moment=moment, ends_second=True) for moment in (*between, last))
        return next(each for each in later if self._trials.rank(*each.at()) == SURVIVES)

    def _starts(self, kind: str) -> list[tuple[Moment, Remedy]]:
        """Return the moments to try a kind of remedy at: where it becomes available, or the other remedies change.

        Care that needs a roll is also tried after each blow, which may have undone it.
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
        while (outcome := self._trials.run(*plan.at())) and outcome.death and len(plan.remedies) <= _MOST_REMEDIES:
            cause, left = outcome.death.cause, {remedy.leaves for remedy in plan.remedies if remedy.leaves}
            others = (it for it in plan.moment.remedies if cause in it.against and it not in plan.remedies)
            if cause in left:
                longer = plan._replace(aftercare=self._aftercare(plan))
            elif other := next((it for it in others if not it.leaves), None):
                if left and other.replaces_stopgaps:
                    break  # that remedy alone is a chance of its own
                longer = plan._replace(remedies=(*plan.remedies, other))
            else:
                break
            if longer == plan:
                break
            plan = longer
            if _better(self._trials.run(*plan.at()), self._trials.run(*best.at())):
                best = plan
        return best

    def _pruned(self, plan: _Plan) -> _Plan:
        """Return the plan without the remedies that do not improve its outcome."""
        for remedy in plan.remedies:
            shorter = plan._replace(remedies=tuple(each for each in plan.remedies if each is not remedy))
            if shorter.remedies and not _better(self._trials.run(*plan.at()), self._trials.run(*shorter.at())):
                plan = shorter
        return plan

    def _aftercare(self, plan: _Plan) -> tuple[tuple[Seconds, commands.Command], ...]:
        care = (each for remedy in plan.remedies for each in remedy.aftercare(self._died.at, self._trials.present))
        return tuple(sorted(care, key=lambda item: item[0]))

    def _deadline(self, plan: _Plan, rank: int) -> Seconds:
        def works(second: Seconds) -> bool:
            return self._trials.rank(*plan.at(second)) >= rank

        good = plan.moment.at
        later = {at: moment for at, moment in self._by_second.items() if at > good}
        unable = (at for at, moment in later.items() if not all(map(moment.can_give, plan.remedies)))
        bad = min([*unable, max(self._died.at, good + 1)])
        between = [at for at in later if at < bad]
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
        """Look for a chance by amending spans: first the one in which the death came, then earlier ones, then later."""
        before: list[tuple[str, Amend, Seconds]] = []
        after: list[tuple[str, Amend, Seconds]] = []
        for entry, span, start, end in self._spans():
            known = [moment for moment in self._moments if moment.at <= start] or self._moments[:1]
            if changed := change(span, known[-1].patient, known[-1].medic):
                (before if start < self._died.at else after).append((changed[0], Amend(entry, changed[1]), end))
        before = before[-_MOST_AMENDS:]
        choices = [before[-count:] for count in range(1, len(before) + 1)]
        choices += [before[-1:] + after[:count] for count in range(1, len(after) + 1) if before]
        if len(before) > 1 and after:
            choices.append(before + after)
        # Where all care needs a roll, the campaign's own dice must not decide what is offered.
        helping = [it for moment in self._moments for it in moment.remedies if self._died.cause in it.against]
        rolled = bool(helping) and all(remedy.rolled for remedy in helping)
        best, best_rank = None, 0
        for chosen, dice in product(choices, range(_MOST_PROBES) if rolled else [None]):
            trial = [amend for _, amend, _ in chosen], chosen[-1][2], dice
            if (rank := self._trials.rank(*trial)) > best_rank:
                best, best_rank = (chosen[0][0], trial), rank
            if rank == SURVIVES:
                break
        if best is None:
            return None
        text, trial = best
        entries = f"{'entry' if len(trial[0]) == 1 else 'entries'} {', '.join(str(it.entry) for it in trial[0])}"
        share = min(0.99, self._trials.sampled(*trial[:2], best_rank)) if rolled else 1
        return self._chance(f"{text} in {entries}", trial, None, trial[0], share)

    def _spans(self) -> Iterator[tuple[int, commands.Span, Seconds, Seconds]]:
        """Yield the entry, uncut command, start and end of each span from the origin to a few after the death."""
        beyond = 0
        for passage in self._reader.story(from_entry=self._trials.first_entry):
            self._trials.spend(1)
            if (span := spans.as_span(passage.step.command)) and not passage.step.cut:
                whole = passage.step.offset + spans.length(span)
                if passage.clock - whole >= self._died.at:
                    beyond += 1
                if beyond > _MOST_AMENDS // 2:
                    return
                if whole:
                    span = structs.replace(span, duration=format_duration(whole, gap=""))
                    yield passage.step.entry, span, passage.clock - whole, passage.clock

    def _chance(
        self,
        text: str,
        trial: tuple[Sequence[Correction], Seconds, DiceFall],
        deadline: Seconds | None,
        last: Sequence[Correction],
        share: float,
    ) -> Chance:
        made, outcome = trial[0], self._trials.run(*trial)
        assert outcome
        death, name = outcome.death, self._trials.names[-1]
        result = f"saved {name}" if death is None else f"bought {name} {words.roughly(death.at - self._died.at)}"
        percent = 100 if share > 0.9999 else min(99, max(1, round(100 * share)))
        if percent < 100:
            result += f"{',' * bool(death)} {words.times_in(percent)}"
        if death and death.cause == UNKNOWN:
            result += " at least, and the forecast does not know the rest"
        elif death and death.at > self._trials.present:
            result += ", with help still needed"
        told = f"{words.opening(text)} would have {result}."
        return Chance(
            told,
            [spell(each, self._calendar) for each in made],
            deadline,
            "dies-later" if death else "survives",
            death,
            [spell(each, self._calendar) for each in last],
            list(map(as_stored, made)),
            percent,
        )


def _better(new: Outcome | None, old: Outcome | None) -> bool:
    if new is None or old is None:
        return new is not None
    return old.death is not None and (new.death is None or new.death.at > old.death.at)
