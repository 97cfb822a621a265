"""What every event has."""

from msgspec import Struct

from ledger.values.facts import Roll
from ledger.values.gametime import Seconds


class Event(Struct, frozen=True, gc=False, tag_field="event"):
    """A fact: when it happened on the game clock, and the id of the rule behind it."""

    at: Seconds
    rule: str


class _Caused(Event, frozen=True, kw_only=True):
    origin: int = 0


class CharacterEvent(_Caused, frozen=True):
    """A fact about one character. `origin` is the entry at the root of it (the blow, say), or 0 for none."""

    who: str

    def rolls(self) -> list[Roll]:
        """The dice that went into it, in the order they were thrown."""
        return [roll for name in ("location_roll", "roll") if (roll := getattr(self, name, None))]


class LocationEvent(CharacterEvent, frozen=True):
    """A fact about one location of a body."""

    location: str
