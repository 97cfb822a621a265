"""Events about rest and exertion."""

from ledger.model.events.base import CharacterEvent
from ledger.model.facts import Count


class RestCounted(CharacterEvent, frozen=True):
    """`rest` is the rest count from now on, in seconds."""

    rest: Count


class RestBegan(RestCounted, frozen=True, tag="rest-began"):
    """A character lay down."""


class RestPaused(RestCounted, frozen=True, tag="rest-paused"):
    """A character got up, or was moved."""


class RestBroken(RestCounted, frozen=True, tag="rest-broken"):
    """Damage, or too long a stretch of activity, set the rest count to 0."""

    by_damage: bool


class Rested(CharacterEvent, frozen=True, tag="rested"):
    """A character with something to mend completed a day of rest, which cleared this much `fatigue`."""

    day: int
    fatigue: int
