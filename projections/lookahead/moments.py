"""The moments, from a death's origin to the death, at which someone could have stepped in."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ledger import Character, World, events
from ledger.evolve import fold
from ledger.rulebook import Case, Remedy
from ledger.values.gametime import Seconds
from projections.lookahead.trials import Trials


class Moment(NamedTuple):
    """`after` is the entry that it directly follows, or None within a span. `medic` is the best who is able."""

    at: Seconds
    after: int | None
    patient: Character
    remedies: list[Remedy]
    medic: str | None
    conscious: frozenset[str]
    medics: frozenset[str]

    def can_give(self, remedy: Remedy) -> bool:
        return remedy.helper is None or remedy.helper in (self.medics if remedy.needs_medic else self.conscious)


def moments(trials: Trials) -> Iterator[Moment]:
    """One after each entry, and one at each second of a span in which something happens, while the patient lives."""
    world, died = trials.what_if.world.copy(), trials.died
    begun, foes = False, set()
    for step in trials.what_if.story():
        begun = begun or step.entry == trials.first_entry
        foes |= {it.by for it in step.events if isinstance(it, events.Hit) and it.who in trials.names and it.by}
        by_second = [list(happened) for _, happened in groupby(step.events, key=lambda event: event.at)]
        for happened in by_second:
            fold(world, happened)
            world.clock = happened[0].at
            name = trials.name_in(world)
            if died in happened and world.character(name).death:
                return
            trials.spend(len(happened) + len(world.playing) // 4)
            ends_entry = happened is by_second[-1] and not step.cut
            if begun and name in world.playing and (ends_entry or any(map(_matters, happened))):
                yield _moment(world, name, step.entry if ends_entry else None, foes)


def _matters(event: events.Event) -> bool:
    return not isinstance(event, events.RestCounted | events.StrainCounted)


def _moment(world: World, name: str, after: int | None, foes: set[str]) -> Moment:
    patient, cast = world.playing[name], world.playing.values()
    case = Case(world, patient, foes)
    conscious = frozenset(each.name for each in cast if each.life == "conscious")
    medics = frozenset(each.name for each in cast if each.is_medic)
    return Moment(
        world.clock,
        after,
        patient.copy(),
        [remedy for remedy in case.remedies() if not remedy.by_referee],
        case.medic.name if case.medic else None,
        conscious,
        medics,
    )
