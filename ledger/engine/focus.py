"""The part of a game that a forecast has to play."""

from collections.abc import Callable, Collection
from typing import Any, Generic

from ledger.engine.generics import CharacterT


class Focus(Generic[CharacterT]):
    """What can bear on one character's death within some time. That is everything, unless the game knows better."""

    name = "everything"  # each focus of a game has its own, for the key of a cached risk
    unplayed: Collection[object] = ()  # the timers that cannot bear on a death
    only_countdowns = False  # whether time matters only through plain timers, and not through the count of rest

    def pared(self, character: CharacterT) -> CharacterT:
        """Return the character without whatever cannot bear on a death. The original is not changed."""
        return character

    def retimed(self, character: CharacterT, change: Callable[[Any], Any]) -> CharacterT:
        """Return a copy with a `change` to the record of each state that is held. It is needed by `only_countdowns`."""
        raise NotImplementedError


EVERYTHING = Focus[Any]()
