"""The hooks through which shared rules use a game's own model of damage. Each game overrides them in subclasses."""

import typing
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from msgspec import defstruct

from ledger.errors import Refused
from ledger.model import names
from ledger.model.commands.base import Command
from ledger.model.description import Gauge, Plot, Sample
from ledger.model.facts import Ailment, Condition, Roll
from ledger.model.gametime import Seconds


class Trouble(NamedTuple):
    """Something that ails a character, and the entry that it comes from.

    A wound has `points` left to heal. `kills` has the causes of death that its own timers can bring.
    """

    origin: int
    name: str
    location: str | None = None
    points: int = 0
    kills: frozenset[str] = frozenset()


class Vitality:
    """The hooks that apply the damage and healing of afflictions and rest in one game."""

    deaths_by_damage: tuple[str, ...] = ()  # the causes of death that an affliction's damage can lead to

    def troubles(self, patient: Any) -> Iterator[Trouble]:
        """Yield all that ails a character, so that a death or a piece of care can be traced to a blow."""
        return (Trouble(held.origin, held.name, held.location) for held in patient.conditions)

    def harm(self, scene: Any, victim: Any, held: Condition, amount: int, roll: Roll | None) -> None:
        raise Refused(f"{names.plain(held.name)} does damage, which an affliction cannot do in this game")

    def can_heal(self, patient: Any, held: Condition) -> bool:
        """Return whether a healing affliction has anything left to heal."""
        return False

    def heal(self, scene: Any, patient: Any, held: Condition, amount: int, roll: Roll | None) -> None:
        """Apply an affliction's healing. It is called only while `can_heal` is true."""

    def treatment(self, patient: Any, held: Condition, medic: Any) -> list[Command]:
        """Return the commands by which a medic treats an affliction."""
        return []

    def fatigue(self, patient: Any) -> int:
        """Return the fatigue that a day of rest would clear."""
        return 0

    def rest(self, scene: Any, patient: Any) -> None:
        """Apply the benefits of a completed day of rest."""

    def fit(self, scene: Any, character: Any) -> None:
        """Fit a character who comes from another time or campaign to the rules of today. Raises `Refused`."""

    def why_unhealed(self, patient: Any) -> str | None:
        """Return the reason why rest can never heal a patient, or None if it can."""
        return None

    def costs(self, held: Condition, kind: Ailment) -> list[str]:
        """Return a condition's penalties as text, such as `DX -2`."""
        return []


class Vitals:
    """The values that charts show of a character over time: by default, each gauge that has a maximum."""

    sample_type: type[Sample] = Sample

    def plots(self, world: Any, character: Any) -> list[Plot]:
        gauges = world.game.describe(world, character).gauges
        return [Plot(_key(each), each.name, high=each.max) for each in gauges if each.max]

    def sample(self, world: Any, character: Any, at: Seconds) -> Sample:
        """Return a character's charted values at one moment."""
        values = {_key(each): each.value for each in world.game.describe(world, character).gauges if each.max}
        return sample_of(at, values)


def sample_of(at: Seconds, values: Mapping[str, float]) -> Sample:
    return _sample_type(tuple(values))(at, **values)


@cache
def _sample_type(keys: tuple[str, ...]) -> type[Sample]:
    return typing.cast(type[Sample], defstruct("Sample", [(key, float) for key in keys], bases=(Sample,)))


def _key(gauge: Gauge) -> str:
    return "_".join(names.words_of(gauge.name))
