"""The moments between a death's origin and the death at which someone could have intervened."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypeGuard

from ledger import Character, World
from ledger.engine.budget import budget
from ledger.engine.remedies import Case, Helpers, Remedy, best_medic
from ledger.model import events
from ledger.model.gametime import Seconds
from projections.lookahead.trials import Trials


class Moment(NamedTuple):
    """A point in the story at which someone could have helped the patient."""

    at: Seconds
    after: int | None  # the entry that the moment directly follows, or None inside a span
    patient: Character
    remedies: list[Remedy]
    medic: str | None  # the best medic who is able to act
    conscious: frozenset[str]
    medics: frozenset[str]
    struck: bool = False  # the patient has just been hit

    def can_give(self, remedy: Remedy) -> bool:
        return remedy.helper is None or remedy.helper in (self.medics if remedy.needs_medic else self.conscious)


def moments(trials: Trials) -> Iterator[Moment]:
    """Yield a moment for each entry, and each second of a span, that affects the living patient or who can help them.

    Anyone who would have helped at one of those moments is added to `trials.slice`, so that replays include them.
    """
    world, died = trials.what_if.world.copy(), trials.died
    begun, foes, known = False, set(), set(trials.names)  # the patient, and the best helpers so far
    for step in trials.what_if.story():
        begun = begun or step.entry == trials.first_entry
        own = (it for it in step.events if isinstance(it, events.CharacterEvent) and it.who in trials.names)
        foes |= {it.doer for it in own if it.doer and world.game.gist(it).attack}
        by_second = [list(happened) for _, happened in groupby(step.events, key=lambda event: event.at)]
        for happened in by_second:
            world.fold(happened)
            world.clock = happened[0].at
            name = trials.name_in(world)
            if died in happened and world.character(name).death:
                return
            budget().require(1)
            affected = (event.who for event in happened if _matters(event, world))
            concerned = {who for who in affected if who in trials.names or _has_medic_skill(world, who)}
            ends_entry = happened is by_second[-1] and not step.cut
            ends_span = ends_entry and step.span is not None
            rules_change = isinstance(happened[0], events.HouseRulesChanged)
            is_within_turns = world.fight is not None and not ends_entry  # where nothing can be inserted
            if begun and name in world.playing and not is_within_turns and (concerned or ends_span or rules_change):
                moment = _moment(world, name, step.entry if ends_entry else None, foes)
                helpers = set(filter(None, [moment.medic, *(it.helper for it in moment.remedies)]))
                if concerned.isdisjoint(known | helpers) and not (ends_span or rules_change):
                    continue  # only a bystander was affected, who could be a medic but is not the best
                known |= helpers
                trials.slice.widen(helpers)
                blows = (it for it in happened if it.subject in trials.names and world.game.gist(it).attack)
                yield moment._replace(struck=any(blows))


def _has_medic_skill(world: World, name: str) -> bool:
    return name in world.playing and world.playing[name].sheet.medic_skill is not None


def _matters(event: events.Event, world: World) -> TypeGuard[events.CharacterEvent]:
    """Check whether an event changes a character, beyond keeping a count such as their hours of rest."""
    only_counts = isinstance(event, events.RestCounted) or world.game.words.tone(event) == "count"
    return isinstance(event, events.CharacterEvent) and not only_counts


def _moment(world: World, name: str, after: int | None, foes: set[str]) -> Moment:
    patient, cast = world.playing[name], world.playing.values()
    # Those with a place in a fight act only on their own turns, which are tried apart.
    fighters = {place.name for place in world.fight.order} if world.fight and world.fight.round else set()
    case = Case(world, patient, Helpers(world, foes | fighters))
    remedies = [
        it for it in world.game.care.remedies(case) if not it.by_referee and (it.helper or name not in fighters)
    ]
    # A patient who attends themselves may faint, so someone else is asked first.
    attendant = best_medic(world, (it for it in case.at_hand if it is not patient), patient) or case.medic
    conscious = frozenset(each.name for each in cast if each.life == "conscious")
    medics = frozenset(each.name for each in cast if each.is_medic)
    return Moment(
        world.clock,
        after,
        patient.copy(),
        remedies,
        attendant.name if attendant else None,
        conscious,
        medics,
    )
