"""Candidate remedies for a patient, as the rules suggest them. Whether one works is known only by simulating it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias

from ledger.engine.world import CharacterT, RulesT, World
from ledger.model.character import Character
from ledger.model.commands import Command, Span
from ledger.model.gametime import Seconds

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


class Case(Generic[CharacterT, RulesT]):
    """A patient at one moment, and who could help. That is only their own side, but for `foes` and the hidden."""

    def __init__(self, world: World[CharacterT, RulesT], patient: CharacterT, foes: Collection[str] = ()) -> None:
        self.world = world
        self.patient = patient
        self._foes = foes

    @cached_property
    def medic(self) -> CharacterT | None:
        """The best able medic: first by not being the patient, and then by skill."""
        able = (each for each in self.at_hand() if each.is_medic)
        return max(able, key=lambda it: (it is not self.patient, it.sheet.medic_skill), default=None)

    @cached_property
    def bystander(self) -> CharacterT | None:
        """Someone else who is conscious."""
        awake = (each for each in self.at_hand() if each.life == "conscious" and each is not self.patient)
        return next(awake, None)

    def called(self, helper: Character) -> str:
        return f"{helper.name} (an NPC)" if helper.sheet.npc and not self.patient.sheet.npc else helper.name

    def remedies(self) -> list[Remedy]:
        """Return every remedy that the rules offer, the simplest first."""
        return [remedy for _, offer in self.world.game.offers for remedy in offer(self) if remedy.commands]

    def at_hand(self) -> Iterable[CharacterT]:
        side = (each for each in self.world.playing.values() if each.sheet.team == self.patient.sheet.team)
        return (each for each in side if each.name not in self._foes and not each.sheet.hidden)


Offer: TypeAlias = Callable[[Any], Iterable[Remedy]]
# Given a span, the patient and the best medic at its start, returns a better use of that time as (text, command).
BetterSpan: TypeAlias = Callable[[Span, Any, str | None], tuple[str, Span] | None]
