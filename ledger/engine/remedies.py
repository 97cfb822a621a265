"""Candidate remedies for a patient, as the rules suggest them. Whether one works is known only by simulating it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from ledger.engine.generics import CharacterT, Decorator, WorldT, registering
from ledger.engine.rulebook import LAST
from ledger.model.character import Character
from ledger.model.commands import Command, Span
from ledger.model.gametime import Seconds

_World: TypeAlias = Any  # a `World`, which cannot be imported here since it holds the game
_Medic = TypeVar("_Medic", bound=Character)
# Returns a remedy's follow-up commands and their times, given the time of the death to avert and the current time.
Aftercare: TypeAlias = Callable[[Seconds, Seconds], Iterable[tuple[Seconds, Command]]]


@dataclass(frozen=True)
class Remedy:
    """Commands to give together `against` some causes of death. `text` describes them; `kind` is their category."""

    kind: str
    text: str
    commands: tuple[Command, ...]
    against: tuple[str, ...]
    helper: str | None = None  # who must be conscious to give it
    needs_medic: bool = False  # the helper must also be able to act as a medic
    by_referee: bool = False  # only the referee can give it: it is advised, but never counts as a missed chance
    rolled: bool = False  # dice decide how well it works
    leaves: str | None = None  # for a stopgap, the cause of death that it can itself lead to
    replaces_stopgaps: bool = False
    routine: bool = False  # worth advising even while it gains no time
    timely: bool = field(default=True, compare=False)  # false if too early to start a missed chance
    aftercare: Aftercare = field(default=lambda death, present: (), compare=False)
    repeats: bool = False  # giving it again at once may help again


def by_merit(
    world: _World, medics: Iterable[_Medic], patient: Character | None, skill: str | None = None
) -> list[_Medic]:
    """Sort those who are able to give care, the most skilled first. Of equals, the patient comes last.

    A medic's own wounds count against their skill. `skill` is the one that the care calls for, if there are several.
    """
    able = (it for it in medics if it.sheet.skill(skill) is not None and not it.incapacitated)

    def rank(medic: _Medic) -> tuple[int, bool]:
        merit = (medic.sheet.skill(skill) or 0) + world.game.care.handicap(world, medic, skill)
        return -merit, bool(patient and medic.name == patient.name)

    return sorted(able, key=rank)


def best_medic(
    world: _World, medics: Iterable[_Medic], patient: Character | None, skill: str | None = None
) -> _Medic | None:
    return next(iter(by_merit(world, medics, patient, skill)), None)


class Helpers(Generic[CharacterT]):
    """Those who can help at one moment: everyone but the hidden and any `foes`. Many cases can share one."""

    def __init__(self, world: _World, foes: Collection[str] = ()) -> None:
        self._world = world
        self.sides: dict[str, list[CharacterT]] = {}
        for each in world.playing.values():
            if each.name not in foes and not each.sheet.hidden:
                self.sides.setdefault(each.sheet.team, []).append(each)
        self._best: dict[tuple[str, str | None], list[CharacterT]] = {}

    def best_for(self, patient: Character, skill: str | None) -> CharacterT | None:
        """Return a patient's best medic. That is one of the side's best two, even if the other is the patient."""
        if (side := patient.sheet.team, skill) not in self._best:
            self._best[side, skill] = by_merit(self._world, self.sides.get(side, ()), None, skill)[:2]
        return best_medic(self._world, self._best[side, skill], patient, skill)


class Case(Generic[WorldT, CharacterT]):
    """A patient at one moment. `at_hand` lists the `helpers` who are on the patient's side."""

    def __init__(self, world: WorldT, patient: CharacterT, helpers: Helpers[CharacterT]) -> None:
        self.world = world
        self.patient = patient
        self.at_hand = helpers.sides.get(patient.sheet.team, [])
        self._helpers = helpers

    @cached_property
    def medic(self) -> CharacterT | None:
        return self.medic_for(None)

    def medic_for(self, skill: str | None) -> CharacterT | None:
        return self._helpers.best_for(self.patient, skill)

    @cached_property
    def bystander(self) -> CharacterT | None:
        """Someone else who is conscious."""
        return next((it for it in self.at_hand if it.life == "conscious" and it is not self.patient), None)

    def called(self, helper: Character) -> str:
        return f"{helper.name} (an NPC)" if helper.sheet.npc and not self.patient.sheet.npc else helper.name


Offer: TypeAlias = Callable[[Case[WorldT, CharacterT]], Iterable[Remedy]]
# Given a span, the patient and the best medic at its start, returns a better use of that time as (text, command).
BetterSpan: TypeAlias = Callable[[Span, Character, str | None], tuple[str, Span] | None]


@dataclass
class CareRules(Generic[WorldT, CharacterT]):
    offers: list[tuple[int, Offer[WorldT, CharacterT]]] = field(default_factory=list)
    # Each of these compares a character before and after a write, and may return a cause and a warning.
    warnings: list[Callable[[CharacterT, CharacterT], tuple[str, str] | None]] = field(default_factory=list)
    # What a medic's own state adds to the skill that some care calls for: 0, or less.
    handicap: Callable[[WorldT, CharacterT, str | None], int] = lambda world, medic, skill: 0
    better_spans: list[BetterSpan] = field(default_factory=list)  # the autopsy tries each on the spans before a death
    untried: tuple[str, ...] = ()  # the commands of a medic that are no remedy, so that no search tries them

    def remedy(self, *, rank: int = LAST) -> Decorator[Offer[WorldT, CharacterT]]:
        """Register a function that yields each `Remedy` that fits a `Case`. A lower `rank` is tried first."""
        return registering(lambda offer: self.offers.append((rank, offer)))

    def remedies(self, case: Case[WorldT, CharacterT]) -> list[Remedy]:
        """Return every remedy that the rules offer, the simplest first."""
        offers = sorted(self.offers, key=lambda each: (each[0], each[1].__qualname__))
        return [remedy for _, offer in offers for remedy in offer(case) if remedy.commands]
