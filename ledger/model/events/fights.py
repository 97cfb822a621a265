"""Events about fights and effects."""

from typing import Literal, TypeAlias

from ledger.model.effect import Effect
from ledger.model.events.base import Addressed, CharacterEvent, Event
from ledger.model.facts import Roll
from ledger.model.gametime import Seconds

# Why an effect ended: its time or its turn came, the referee cured it, its giver no longer holds it, its state or its
# affliction ended, another took its place, or its bearer died.
Ending: TypeAlias = Literal["time", "cure", "released", "rule", "replaced", "death"]


class FightBegan(Event, frozen=True, tag="fight-began"):
    """A fight began, in round 0."""

    title: str | None


class FightNamed(Event, frozen=True, tag="fight-named"):
    """The running fight got a title."""

    title: str


class FightEnded(Event, frozen=True, tag="fight-ended"):
    """The fight ended, in this `round`."""

    round: int


class Placed(CharacterEvent, frozen=True, tag="placed"):
    """A character joined the order, or has a new `number` in it."""

    number: int
    roll: Roll | None = None


class RoundBegan(Event, frozen=True, tag="round-began"):
    """A round began, so many `seconds` after the one before."""

    round: int
    seconds: Seconds


class _OfOne(Event, frozen=True):
    who: str

    @property
    def subject(self) -> str:
        return self.who


class LeftOrder(_OfOne, frozen=True, tag="left-order"):
    """A character gave up their place in the order."""


class TurnBegan(_OfOne, frozen=True, tag="turn-began"):
    """A character's turn began."""


class TurnReached(_OfOne, frozen=True, tag="turn-reached"):
    """The fight stands at this character's turn, in this `round`. These actions are `due` from them."""

    round: int
    due: tuple[str, ...] = ()


class TurnsStopped(Event, frozen=True, tag="turns-stopped"):
    """A turn ended, and nobody in the order is alive to take the next."""


class EffectChanged(Addressed, frozen=True):
    """A fact about one giver's effect."""

    effect: Effect


class EffectBegan(EffectChanged, frozen=True, tag="effect-began"):
    """An effect was put on a character. It replaces the same giver's earlier one."""

    @property
    def doer(self) -> str | None:
        return self.effect.by


class EffectRetimed(EffectChanged, frozen=True, tag="effect-retimed"):
    """An effect has another end, as when the turn that it waited for will not come."""


class EffectEnded(EffectChanged, frozen=True, tag="effect-ended"):
    """An effect ended. What it gave `goes_on` if its bearer has that from another as well."""

    why: Ending
    goes_on: bool = False
