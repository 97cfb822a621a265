"""Events about saves, conditions, consciousness and death."""

from typing import Generic

from msgspec import UNSET, UnsetType
from typing_extensions import TypeVar

from ledger.model.events.base import CharacterEvent
from ledger.model.facts import AnyCondition, Life, Roll
from ledger.model.gametime import Seconds

_Condition = TypeVar("_Condition", bound=AnyCondition, default=AnyCondition, covariant=True)


class SaveRolled(CharacterEvent, frozen=True, tag="save-rolled"):
    """A save was made, or failed, against `st`: the sheet's number, or another that was `given`."""

    against: str
    roll: Roll
    st: int
    saved: bool
    given: bool = False

    @property
    def place(self) -> str | None:
        return self.roll.location


class DurationRolled(CharacterEvent, frozen=True, tag="duration-rolled"):
    """Dice gave the length of a timer, which `what` names."""

    what: str
    seconds: Seconds
    roll: Roll


class LocationRolled(CharacterEvent, frozen=True, tag="location-rolled"):
    """Dice chose the location that a hazard strikes."""

    location: str
    location_roll: Roll


class HarmAvoided(CharacterEvent, frozen=True, tag="harm-avoided"):
    """Something that would have harmed a character did not."""

    harm: str
    thanks_to: str


class ConditionBegan(CharacterEvent, Generic[_Condition], frozen=True, tag="condition-began"):
    """A condition began, or was renewed. `roll` is the one that chose it, if any."""

    condition: _Condition
    roll: Roll | None = None
    secret: bool | UnsetType = UNSET

    @property
    def place(self) -> str | None:
        return self.condition.location


class ConditionEnded(CharacterEvent, Generic[_Condition], frozen=True, tag="condition-ended"):
    """A condition ended, `by` time, healing, treatment, rest, cure, miracle, or some care of the game's own."""

    by_names_a_way = True

    condition: _Condition
    by: str
    helper: str | None = None
    secret: bool | UnsetType = UNSET

    @property
    def place(self) -> str | None:
        return self.condition.location


class LifeChanged(CharacterEvent, frozen=True):
    """`life` is conscious, unconscious or dead from now on."""

    life: Life


class FellUnconscious(LifeChanged, frozen=True, tag="fell-unconscious"):
    """A character lost consciousness."""

    reason: str


class Woke(LifeChanged, frozen=True, tag="woke"):
    """A character came round."""


class Died(LifeChanged, frozen=True, tag="died"):
    """A character died. `blame` lists the entries that had a share in it, the greatest first."""

    cause: str
    location: str | None
    blame: tuple[int, ...]


class MiracleWorked(LifeChanged, frozen=True, tag="miracle-worked"):
    """The referee worked a miracle. The timers of one `revived` had stood still for `frozen` seconds."""

    revived: bool
    frozen: Seconds
    by: str | UnsetType | None = UNSET
