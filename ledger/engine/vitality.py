"""The hooks through which shared rules use a game's own model of damage. Each game overrides them in subclasses."""

from collections.abc import Iterator
from typing import Generic, NamedTuple

from ledger.engine.generics import CharacterT, SceneT, WorldT
from ledger.errors import Option, Refused
from ledger.model import names
from ledger.model.commands.base import Command
from ledger.model.facts import Condition, Roll
from ledger.model.house_rules import HouseRules
from ledger.model.house_rules.afflictions import Affliction


class Trouble(NamedTuple):
    """Something that ails a character, and the entry that it comes from.

    A wound has `points` left to heal. `kills` has the causes of death that its own timers can bring.
    """

    origin: int
    name: str
    location: str | None = None
    points: int = 0
    kills: frozenset[str] = frozenset()


class Vitality(Generic[SceneT, WorldT, CharacterT]):
    """The hooks that apply the damage and healing of afflictions and rest in one game."""

    deaths_by_damage: tuple[str, ...] = ()  # the causes of death that an affliction's damage can lead to

    def troubles(self, patient: CharacterT) -> Iterator[Trouble]:
        """Yield all that ails a character, so that a death or a piece of care can be traced to a blow."""
        return (Trouble(held.origin, held.name, held.location) for held in patient.conditions)

    def save_target(self, victim: CharacterT, dice: int) -> int:
        """Return what an affliction's save is rolled under, where the command does not say. Raises `Refused`."""
        raise no_target(victim.name, "number", dice)

    def condition_of(self, held: Condition, defined: Affliction) -> Condition:
        """Return an affliction's condition, with whatever the game adds to it."""
        return held

    def harm(self, scene: SceneT, victim: CharacterT, held: Condition, amount: int, roll: Roll | None) -> None:
        raise Refused(f"{names.plain(held.name)} does damage, which an affliction cannot do in this game")

    def can_heal(self, patient: CharacterT, held: Condition) -> bool:
        """Return whether a healing affliction has anything left to heal."""
        return False

    def heal(self, scene: SceneT, patient: CharacterT, held: Condition, amount: int, roll: Roll | None) -> None:
        """Apply an affliction's healing. It is called only while `can_heal` is true."""

    def treatment(self, world: WorldT, patient: CharacterT, held: Condition, medic: CharacterT) -> list[Command]:
        """Return the commands by which a medic treats an affliction."""
        return []

    def can_rest(self, character: CharacterT) -> bool:
        """Return whether lying down adds to a character's count of rest."""
        return True

    def fatigue(self, patient: CharacterT) -> int:
        """Return the fatigue that a day of rest would clear."""
        return 0

    def rest(self, scene: SceneT, patient: CharacterT) -> None:
        """Apply the benefits of a completed day of rest."""

    def fit(self, scene: SceneT, character: CharacterT, before: HouseRules | None = None) -> None:
        """Fit a character to today's rules, from those just `before` or else from another time. Raises `Refused`."""

    def why_unhealed(self, patient: CharacterT) -> str | None:
        """Return the reason why rest can never heal a patient, or None if it can."""
        return None


def no_target(name: str, stat: str, dice: int) -> Refused:
    return Refused(
        f"{name} has no {stat} to save against: give the most that {dice}d6 may total, with ", Option("save_under")
    )
