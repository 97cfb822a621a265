"""How a game describes its characters to the read side, which never looks inside one."""

import typing
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Generic

from msgspec import defstruct

from ledger.engine.generics import CharacterT, WorldT
from ledger.model import names
from ledger.model.description import Description, Gauge, Part, Plot, Sample, Shade
from ledger.model.gametime import Seconds

_SHADES = typing.get_args(Shade)


class Display(ABC, Generic[WorldT, CharacterT]):
    # The classes that `describe`, `glimpse` and `sample` return, for a game that adds fields of its own.
    description: type[Description] = Description
    glimpsed: type[Description] = Description
    sample_type: type[Sample] = Sample

    @abstractmethod
    def describe(self, world: WorldT, character: CharacterT) -> Description: ...

    def for_players(self, description: Description) -> Description:
        """Return the description of one of the party, without what only the referee may read."""
        return description

    @abstractmethod
    def glimpse(self, world: WorldT, character: CharacterT) -> Description:
        """Describe as much of an NPC as the players can see."""

    def health(self, world: WorldT, character: CharacterT) -> float:
        """Return the share of their health that a character has left: by default, that of their main gauge."""
        main = next((it for it in self.describe(world, character).gauges if it.max), None)
        if not (main and main.max):
            return 1
        return 1 - main.value / main.max if main.harm else main.value / main.max

    def severity(self, world: WorldT, character: CharacterT, location: str | None) -> str:
        """Return a word for how hurt a location is or, with none, the worst one."""
        parts = self.describe(world, character).locations
        return severity_of([parts[location]] if location and location in parts else parts.values())

    def plots(self, world: WorldT, character: CharacterT) -> list[Plot]:
        """Return what charts show of a character over time: by default, each gauge that has a maximum."""
        return [Plot(_key(it), it.name, high=it.max) for it in self.describe(world, character).gauges if it.max]

    def sample(self, world: WorldT, character: CharacterT, at: Seconds) -> Sample:
        """Return a character's charted values at one moment."""
        return sample_of(at, {_key(it): it.value for it in self.describe(world, character).gauges if it.max})


def severity_of(parts: Iterable[Part]) -> str:
    """Return the state of the worst of these locations or, in a game where they have none, its shade."""
    worst = max(parts, key=lambda it: (it.gravity, _SHADES.index(it.shade)), default=None)
    return "" if worst is None else worst.state if worst.gravity or worst.shade == _SHADES[0] else worst.shade


def sample_of(at: Seconds, values: Mapping[str, float]) -> Sample:
    return _sample_type(tuple(values))(at, **values)


@cache
def _sample_type(keys: tuple[str, ...]) -> type[Sample]:
    return typing.cast(type[Sample], defstruct("Sample", [(key, float) for key in keys], bases=(Sample,)))


def _key(gauge: Gauge) -> str:
    return "_".join(names.words_of(gauge.name))
