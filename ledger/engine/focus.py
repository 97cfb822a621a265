"""The part of a game that a forecast has to play."""

from collections.abc import Callable, Collection
from typing import Any, Generic

from ledger.engine.generics import CharacterT


class Focus(Generic[CharacterT]):
    """What can bear on one character's death within some time. That is everything, unless the game knows better."""

    name = "everything"  # which tells it from the others of its game
    unplayed: Collection[object] = ()  # the countdowns that cannot
    only_countdowns = False  # whether nothing else that changes with time can, such as the count of rest

    def pared(self, character: CharacterT) -> CharacterT:
        """Return the character without whatever cannot bear on a death. The original is not changed."""
        return character

    def retimed(self, character: CharacterT, change: Callable[[Any], Any]) -> CharacterT:
        """Return a copy with a `change` to the record of each state that is held. It is needed by `only_countdowns`."""
        raise NotImplementedError


EVERYTHING = Focus[Any]()
