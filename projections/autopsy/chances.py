"""Missed chances: what the party could have done, kept only where replaying it helps."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from ledger import Reader, commands, events, spell
from ledger.corrections import Amend, Correction, Insert
from ledger.facts import Doom
from ledger.gametime import Seconds, format_duration, format_moment
from ledger.rules import spans
from ledger.vocabulary import AnyCommand
from projections.autopsy.moments import Moment, moments
from projections.autopsy.trials import Outcome, OutOfBudget, Trials
from projections.narration import words
from projections.remedies import Remedy

_MOST_STARTS = 4  # moments at which one kind of remedy is tried afresh
_MOST_REMEDIES = 4  # given together
_MOST_AMENDS = 8
_MOST_ADJUSTMENTS = 8
_MOST_PROBES = 6  # moments tried in turn, before the deadline is looked for by halving
_TOURNIQUETS = ("tourniquet", "adjust")


class Chance(Struct, frozen=True):
    """`commands` work as printed, in order, and `data` is the same as structs.

    `deadline` is the last second at which the commands given first could have come, the later ones staying where they
    are; `last_commands` is the chance at that second. `death` is the one that would come instead.
    """

    text: str
    commands: list[str]
    deadline: Seconds | None
    outcome: Literal["survives", "dies-later"]
    death: Doom | None
    last_commands: list[str]
    data: list[AnyCommand]


class _Plan(NamedTuple):
    """Remedies given together at a moment, and the care of a tourniquet after that."""

    moment: Moment
    ends_second: bool
    remedies: tuple[Remedy, ...]
    aftercare: tuple[tuple[Seconds, commands.Command], ...] = ()

    def at(self, second: Seconds | None = None) -> tuple[list[Correction], Seconds]:
        """The corrections, at the plan's own moment or at another second, and the time of the last."""
        given = [command for remedy in self.remedies for command in remedy.commands]
        start = self.moment.at if second is None else second
        if second is None and self.moment.after is not None and not (given[1:] and self.ends_second):
            # Each goes directly after the entry, and so in front of the one inserted before it.
            first: list[Correction] = [Insert(entry=self.moment.after, new=command) for command in reversed(given)]
        else:
            first = [Insert(time=format_moment(start), new=command) for command in given]
        later = [Insert(time=format_moment(at), new=command) for at, command in self.aftercare]
        return [*first, *later], max([start, *(at for at, _ in self.aftercare)])


def missed_chances(reader: Reader, died: events.Died, first_entry: int, fatal_entry: int) -> tuple[list[Chance], bool]:
    """The chances, those that save first, and whether the search ran to its end."""
    trials, found, complete = Trials(reader, died, first_entry, fatal_entry), [], True
    try:
        open_to = list(moments(trials))
        for chance in _Search(reader, trials, open_to).chances():
            found.append(chance)  # one by one: what was found before the budget ran out is kept
    except OutOfBudget:
        complete = False
    unique: dict[frozenset[str], Chance] = {}
    for chance in found:
        unique.setdefault(frozenset(chance.commands), chance)
    return sorted(unique.values(), key=lambda chance: chance.outcome != "survives"), complete


class _Search:
    def __init__(self, reader: Reader, trials: Trials, open_to: list[Moment]) -> None:
        self._reader = reader
        self._trials = trials
        self._moments = open_to
        self._died = trials.died
        # An insert at a time comes after all of that second, so each second is judged by its last moment.
        self._by_second = {moment.at: moment for moment in open_to}

    def chances(self) -> Iterator[Chance]:
        offered = (remedy for moment in self._moments for remedy in moment.remedies)
        for kind in dict.fromkeys(remedy.kind for remedy in offered if self._died.cause in remedy.against):
            if chance := self._by_stepping_in(kind):
                yield chance
        if self._moments:
            yield from filter(None, [self._by_amending(self._attended), self._by_amending(self._resting)])

    def _by_stepping_in(self, kind: str) -> Chance | None:
        best: tuple[int, _Plan] | None = None
        for moment, remedy in self._starts(kind):
            plan = self._pruned(self._completed(_Plan(moment, self._by_second[moment.at] is moment, (remedy,))))
            if (rank := self._trials.rank(*plan.at())) > (best[0] if best else 0):
                best = rank, plan
            if rank == 2:
                break
        if best is None:
            return None
        rank, plan = best
        rolled = any(remedy.kind == "first-aid" for remedy in plan.remedies)
        deadline = None if rolled else self._deadline(plan, rank)
        text = ", and ".join(remedy.text for remedy in plan.remedies)
        text += ", and looked after from then on" * bool(plan.aftercare)
        if deadline is None:
            text += ", as the dice fall"
        elif rank == 2:
            text += f", any time up to {format_moment(deadline)}"
        else:
            text += f", at {format_moment(plan.moment.at)} (it gains some time up to {format_moment(deadline)})"
        corrections, last_at = plan.at()
        last = corrections if deadline in (None, plan.moment.at) else plan.at(deadline)[0]
        return self._chance(text, corrections, last_at, deadline, last)

    def _starts(self, kind: str) -> list[tuple[Moment, Remedy]]:
        """The moments at which a remedy, or what could go with it, first takes a new form."""
        starts, previous = [], None
        for moment in self._moments:
            remedy = next((it for it in moment.remedies if it.kind == kind and self._died.cause in it.against), None)
            overdue = any(limb.tourniquet == "overdue" for limb in moment.patient.locations.values())
            if remedy and (kind != "adjust" or overdue):
                if moment.remedies != previous:
                    starts.append((moment, remedy))
                previous = moment.remedies
            else:
                previous = None
        return starts if len(starts) <= _MOST_STARTS else [starts[0], *starts[1 - _MOST_STARTS :]]

    def _completed(self, plan: _Plan) -> _Plan:
        """Add to a plan whatever answers the death that it still ends in, for as long as that helps."""
        best = plan
        while (outcome := self._trials.run(*plan.at())) and outcome.death and len(plan.remedies) <= _MOST_REMEDIES:
            cause, tying = outcome.death.cause, any(remedy.kind in _TOURNIQUETS for remedy in plan.remedies)
            others = (it for it in plan.moment.remedies if cause in it.against and it not in plan.remedies)
            if tying and cause == "tourniquet":
                longer = plan._replace(aftercare=self._aftercare(plan))
            elif other := next((it for it in others if it.kind not in _TOURNIQUETS), None):
                if tying and other.kind == "cautery":
                    break  # cautery alone is a chance of its own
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
        """Without the remedies that make no difference to how it ends."""
        for remedy in plan.remedies:
            shorter = plan._replace(remedies=tuple(each for each in plan.remedies if each is not remedy))
            if shorter.remedies and not _better(self._trials.run(*plan.at()), self._trials.run(*shorter.at())):
                plan = shorter
        return plan

    def _aftercare(self, plan: _Plan) -> tuple[tuple[Seconds, commands.Command], ...]:
        """Adjustments, as few as are safe, and taking the tourniquet off once the artery has surely closed."""
        rules, present = self._reader.state(time=plan.moment.at, dead=False).rules, self._trials.present
        period = max(1, rules.tourniquet_death - min(rules.tourniquet_interval, rules.tourniquet_death // 4))
        care: list[tuple[Seconds, commands.Command]] = []
        for command in (command for remedy in plan.remedies for command in remedy.commands):
            if isinstance(command, commands.ApplyTourniquet | commands.AdjustTourniquet):
                limb, applying = (
                    plan.moment.patient.locations[command.location],
                    isinstance(command, commands.ApplyTourniquet),
                )
                closes = (plan.moment.at if applying else max(limb.applied_at, limb.bled_at)) + rules.tourniquet_closes
                off = max(closes, self._died.at + rules.tourniquet_closes * applying)
                times = range(plan.moment.at + period, min(off, present), period)[:_MOST_ADJUSTMENTS]
                care += [(at, commands.AdjustTourniquet(command.name, limb.name, command.medic)) for at in times]
                if closes <= present:
                    care.append((min(off, present), commands.RemoveTourniquet(command.name, limb.name)))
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

    def _by_amending(
        self, change: Callable[[commands.Span, Moment], tuple[str, commands.Span] | None]
    ) -> Chance | None:
        """Change the span of the death; failing that, more of those before it, and then those after."""
        before: list[tuple[str, Amend, Seconds]] = []
        after = before.copy()
        for entry, span, start, end in self._spans():
            known = [moment for moment in self._moments if moment.at <= start] or self._moments[:1]
            if changed := change(span, known[-1]):
                (before if start < self._died.at else after).append((changed[0], Amend(entry, changed[1]), end))
        before = before[-_MOST_AMENDS:]
        choices = [before[-count:] for count in range(1, len(before) + 1)]
        choices += [before[-1:] + after[:count] for count in range(1, len(after) + 1) if before]
        choices += [before + after] * bool(before[1:] and after)
        best, best_rank = None, 0
        for chosen in choices:
            if (rank := self._trials.rank([amend for _, amend, _ in chosen], chosen[-1][2])) > best_rank:
                best, best_rank = chosen, rank
            if rank == 2:
                break
        if best is None:
            return None
        amends = [amend for _, amend, _ in best]
        entries = f"{'entry' if len(amends) == 1 else 'entries'} {', '.join(str(amend.entry) for amend in amends)}"
        return self._chance(f"{best[0][0]} in {entries}", amends, best[-1][2], None, amends)

    def _spans(self) -> Iterator[tuple[int, commands.Span, Seconds, Seconds]]:
        """The spans from the origin to a few after the death, each whole, with its start and its end."""
        beyond = 0
        for passage in self._reader.story(from_entry=self._trials.first_entry):
            self._trials.spend(1)
            if (span := spans.as_span(passage.step.command)) and not passage.step.cut:
                whole = passage.step.offset + spans.length(span)
                if (beyond := beyond + (passage.clock - whole >= self._died.at)) > _MOST_AMENDS // 2:
                    return
                if whole:
                    span = structs.replace(span, duration=format_duration(whole, gap=""))
                    yield passage.step.entry, span, passage.clock - whole, passage.clock

    def _attended(self, span: commands.Span, moment: Moment) -> tuple[str, commands.Span] | None:
        if span.medic or not moment.medic or moment.patient.sheet.npc:
            return None
        return f"{moment.medic} attending", structs.replace(span, medic=moment.medic)

    def _resting(self, span: commands.Span, moment: Moment) -> tuple[str, commands.Span] | None:
        name = self._died.who
        excepted = span.except_ if isinstance(span, commands.Rest) else ()
        moved, others = (tuple(each for each in group if each != name) for group in (span.moved, excepted))
        rest = commands.Rest(span.duration, moved, False, span.medic, span.kit, except_=others)
        return (
            None
            if rest == span
            else (f"rest in place of {'marching' if span.travel or span.moved else 'activity'}", rest)
        )

    def _chance(
        self,
        text: str,
        made: Sequence[Correction],
        last_at: Seconds,
        deadline: Seconds | None,
        last: Sequence[Correction],
    ) -> Chance:
        outcome = self._trials.run(made, last_at)
        assert outcome
        death, name = outcome.death, self._died.who
        if death is None:
            result = f"{name} survives"
        elif death.at > self._trials.present:
            result = f"{name} is alive now, and still needs help before {format_moment(death.at)}"
            result += f", or dies {words.dying(death.cause)}"
        else:
            result = f"{name} lives until {format_moment(death.at)}, to die {words.dying(death.cause)}"
        told = f"{text[0].upper()}{text[1:]}: {result}."
        return Chance(
            told,
            list(map(spell, made)),
            deadline,
            "dies-later" if death else "survives",
            death,
            list(map(spell, last)),
            list(made),
        )


def _better(new: Outcome | None, old: Outcome | None) -> bool:
    if new is None or old is None:
        return new is not None
    return old.death is not None and (new.death is None or new.death.at > old.death.at)
