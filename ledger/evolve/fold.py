"""The fold, and the table that finds each event's function."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ledger.events import Event
from ledger.state import Character, World
from ledger.values.facts import Roll
from ledger.values.gametime import Seconds

_Applier = TypeVar("_Applier", bound=Callable[[World, Any], None])

APPLIERS: dict[type[Event], Callable[[World, Any], None]] = {}


def evolve(world: World, event: Event) -> None:
    APPLIERS[type(event)](world, event)


def fold(world: World, events: Iterable[Event]) -> None:
    for event in events:
        APPLIERS[type(event)](world, event)


def applies(*kinds: type[Event]) -> Callable[[_Applier], _Applier]:
    def register(applier: _Applier) -> _Applier:
        APPLIERS.update(dict.fromkeys(kinds, applier))
        return applier

    return register


def tally(character: Character, roll: Roll, at: Seconds) -> None:
    """Remember a roll's place in its second, so that the next one for the same purpose is keyed apart."""
    character.last_rolls[f"{roll.rule} {roll.location}"] = (at, roll.nth)
