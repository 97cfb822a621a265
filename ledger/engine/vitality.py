"""What the shared rules ask of a game, whose idea of damage they do not know. A game answers in subclasses."""

import typing
from functools import cache
from typing import Any

from msgspec import defstruct

from ledger.errors import Refused
from ledger.model import names
from ledger.model.commands.base import Command
from ledger.model.description import Gauge, Plot, Sample
from ledger.model.facts import Ailment, Condition, Roll
from ledger.model.gametime import Seconds


class Vitality:
    """How a game takes the damage and the healing that afflictions and rest bring."""

    deaths_by_damage: tuple[str, ...] = ()  # the causes of death that an affliction's damage can lead to

    def harm(self, scene: Any, victim: Any, held: Condition, amount: int, roll: Roll | None) -> None:
        raise Refused(f"{names.plain(held.name)} does damage, which an affliction cannot do in this game")

    def can_heal(self, patient: Any, held: Condition) -> bool:
        """Whether an affliction that heals has anything to do."""
        return False

    def heal(self, scene: Any, patient: Any, held: Condition, amount: int, roll: Roll | None) -> None:
        """Heal by an affliction. It is called only while `can_heal` holds."""

    def treatment(self, patient: Any, held: Condition, medic: Any) -> list[Command]:
        """Return the commands by which a medic treats an affliction."""
        return []

    def fatigue(self, patient: Any) -> int:
        """Return the fatigue that a day of rest would clear."""
        return 0

    def rest(self, scene: Any, patient: Any) -> None:
        """Give what a completed day of rest gives."""

    def why_unhealed(self, patient: Any) -> str | None:
        """Say what keeps rest from ever healing a patient, if something does."""
        return None

    def costs(self, held: Condition, kind: Ailment) -> list[str]:
        """Put what a condition costs into words, such as `DX -2`."""
        return []


class Vitals:
    """What the charts show of a character over time. Left as it is, that is each gauge that has a most."""

    sample_type: type[Sample] = Sample

    def plots(self, world: Any, character: Any) -> list[Plot]:
        gauges = world.game.describe(world, character).gauges
        return [Plot(_key(each), each.name, high=each.max) for each in gauges if each.max]

    def sample(self, world: Any, character: Any, at: Seconds) -> Sample:
        """Return the numbers at a moment."""
        values = {_key(each): each.value for each in world.game.describe(world, character).gauges if each.max}
        return _sample_type(tuple(values))(at, **values)


@cache
def _sample_type(keys: tuple[str, ...]) -> type[Sample]:
    return typing.cast(type[Sample], defstruct("Sample", [(key, float) for key in keys], bases=(Sample,)))


def _key(gauge: Gauge) -> str:
    return "_".join(names.words_of(gauge.name))
