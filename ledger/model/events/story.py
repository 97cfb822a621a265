"""Events about the campaign, its characters and its clock."""

from typing import Any, Generic

from typing_extensions import TypeVar

from ledger.model.events.base import CharacterEvent, Event
from ledger.model.facts import Activity, Doom, Roll
from ledger.model.gametime import Seconds
from ledger.model.house_rules import AnyHouseRules
from ledger.model.sheet import AnySheet

_Sheet = TypeVar("_Sheet", bound=AnySheet, default=AnySheet, covariant=True)


class CampaignStarted(Event, frozen=True, tag="campaign-started"):
    """The campaign began, with its seed and every house rule."""

    name: str
    seed: int
    house_rules: AnyHouseRules
    game: str | None = None  # none for classic


class HouseRulesChanged(Event, frozen=True, tag="house-rules-changed"):
    """The house rules changed from this moment on."""

    changed: dict[str, str]
    house_rules: AnyHouseRules


class SessionStarted(Event, frozen=True, tag="session-started"):
    """A session of play began."""

    title: str | None


class Noted(Event, frozen=True, tag="noted"):
    """Someone wrote something down."""

    text: str
    about: str | None
    secret: bool

    @property
    def subject(self) -> str | None:
        return self.about


class TimePassed(Event, frozen=True, tag="time-passed"):
    """A span ended at this second. `ignored` names the options that a correction left without effect."""

    seconds: Seconds
    resting: bool
    medic: str | None
    ignored: tuple[str, ...] = ()
    medics: tuple[str, ...] = ()  # those who attended besides `medic`
    roll: Roll | None = None  # where dice gave its length


class ClockStopped(Event, frozen=True, tag="clock-stopped"):
    """A span was ended early, because someone was about to die."""

    dying: str
    doom: Doom


class CharacterAdded(CharacterEvent, Generic[_Sheet], frozen=True, tag="character-added"):
    """A character joined the story."""

    sheet: _Sheet


class SheetEdited(CharacterEvent, frozen=True, tag="sheet-edited"):
    """A character's sheet changed. `changed` names the fields."""

    sheet: AnySheet
    changed: tuple[str, ...]


class Renamed(CharacterEvent, frozen=True, tag="renamed"):
    """A character took a new `name`. Events before this one have the old one, and those after it the new."""

    name: str


class Revealed(CharacterEvent, frozen=True, tag="revealed"):
    """A hidden NPC became known to the players."""


class Hidden(CharacterEvent, frozen=True, tag="hidden"):
    """An NPC whom the players knew was hidden again."""


class NameMasked(Event, frozen=True, tag="name-masked"):
    """A name that a merged copy kept from the players is kept from them here too, behind its `alias` if it has one."""

    name: str
    alias: str | None


class NameUnmasked(Event, frozen=True, tag="name-unmasked"):
    """The players may learn a secret name that no character has any longer."""

    name: str


class Blamed(CharacterEvent, frozen=True, tag="blamed"):
    """Someone was behind the hazard or the affliction that follows."""

    by: str


class RosterRowSkipped(CharacterEvent, frozen=True, tag="roster-row-skipped"):
    """A roster named someone who is dead or retired, whose sheet stays as it was."""


class Retired(CharacterEvent, frozen=True, tag="retired"):
    """A character left the story."""


class Returned(CharacterEvent, frozen=True, tag="returned"):
    """A retired character came back. Their timers had stood still for `frozen` seconds."""

    frozen: Seconds


class Arrived(CharacterEvent, frozen=True, tag="arrived"):
    """A character who has just joined came from another campaign, in this `state`: their wounds and timers."""

    state: dict[str, Any]


class ActivitySet(CharacterEvent, frozen=True, tag="activity-set"):
    """A character's standing activity was set."""

    activity: Activity
