"""The base classes of events."""

from collections.abc import Callable
from typing import ClassVar, Literal, Self, TypeAlias

from msgspec import Struct

from ledger.model.facts import Roll
from ledger.model.gametime import Seconds
from ledger.model.slots import PerGame

# `detail` is for medical records, and `count` only for data. A story omits both, except that a condition ended.
Tone: TypeAlias = Literal["death", "harm", "care", "plain", "detail", "count"]
# Who is told of an event in full: the referee alone, the players if it is about one of the party, or anyone.
Audience: TypeAlias = Literal["referee", "party", "anyone"]


class Event(Struct, frozen=True, gc=False, tag_field="event"):
    """A fact: when it happened on the game clock, and the id of the rule behind it."""

    at: Seconds
    rule: str

    @property
    def subject(self) -> str | None:
        """The character whom it is about."""
        return None

    @property
    def place(self) -> str | None:
        """The location that it is about."""
        return getattr(self, "location", None)

    @property
    def hides_its_dice(self) -> bool:
        """Whether players must not learn which dice were rolled."""
        return False

    def masked(self, mask: Callable[[str], str], *, of_an_npc: bool) -> Self:
        """Return the event for the players, with `mask` applied to any typed text that lies within its fields."""
        return self


AnyEvent: TypeAlias = PerGame[Event]


class _Caused(Event, frozen=True, kw_only=True):
    origin: int = 0


class CharacterEvent(_Caused, frozen=True):
    """A fact about one character. `origin` is the entry at the root of it (the blow, say), or 0 for none."""

    by_names_a_way: ClassVar[bool] = False  # in other events, a field `by` says who or what did it

    who: str

    @property
    def subject(self) -> str:
        return self.who

    @property
    def doer(self) -> str | None:
        """Who dealt the blow or gave the care."""
        by = None if self.by_names_a_way else getattr(self, "by", None)
        return by or getattr(self, "medic", None) or getattr(self, "helper", None)

    def rolls(self) -> list[Roll]:
        """Return the rolls behind this event, in the order they were made."""
        found = [getattr(self, "location_roll", None), getattr(self, "roll", None)]
        if parts := getattr(self, "parts", None):
            found += [part.roll for part in parts]
        return [*filter(None, found)]


class LocationEvent(CharacterEvent, frozen=True):
    """A fact about one location of a body."""

    location: str


class _Addressed(CharacterEvent, frozen=True, kw_only=True):
    tone: Tone = "plain"
    audience: Audience = "referee"


class Addressed(_Addressed, frozen=True):
    """An event of a kind so general that each one says how it is told, and to whom. By default, players never hear."""

    def roll_name(self, roll: Roll) -> str:
        """Name one of its rolls, to begin a sentence."""
        return "The roll"
