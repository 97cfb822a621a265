"""Facts about conditions, shock, consciousness and death. Every hazard is told with these."""

from ledger.events.base import CharacterEvent
from ledger.values.facts import Condition, Life, Roll, Shock, Stage, Unchecked
from ledger.values.gametime import Seconds


class SaveRolled(CharacterEvent, frozen=True, tag="save-rolled"):
    """A save was made, or failed, against full ST; or, where it was `given`, against another number."""

    against: str
    roll: Roll
    st: int
    saved: bool
    given: bool = False


class DurationRolled(CharacterEvent, frozen=True, tag="duration-rolled"):
    """Dice gave the length of a timer, which `what` names."""

    what: str
    seconds: Seconds
    roll: Roll


class HarmAvoided(CharacterEvent, frozen=True, tag="harm-avoided"):
    """Something that would have harmed a character did not."""

    harm: str
    thanks_to: str


class ConditionBegan(CharacterEvent, frozen=True, tag="condition-began"):
    """A condition began, or was renewed. `roll` is the one that chose it, if any."""

    condition: Condition
    roll: Roll | None = None


class ConditionEnded(CharacterEvent, frozen=True, tag="condition-ended"):
    """A condition ended, `by` time, healing, treatment, rest, cure, miracle, cpr or graft."""

    condition: Condition
    by: str
    helper: str | None = None


class StageSet(CharacterEvent, frozen=True, tag="stage-set"):
    """A staged condition was set, rose, or (at stage 0) ended."""

    condition: str
    stage: Stage


class WoundLeftUnchecked(CharacterEvent, frozen=True, tag="wound-left-unchecked"):
    """A wound will be looked at in the next night check, which counts from `since` and from `rested` seconds."""

    wound: Unchecked
    since: Seconds
    rested: Seconds


class NightChecked(CharacterEvent, frozen=True, tag="night-checked"):
    """The night check came: `result` is `against` less the points of the `jabs`, or null where there were none."""

    jabs: tuple[Unchecked, ...]
    against: int
    result: int | None


class ShockChanged(CharacterEvent, frozen=True, tag="shock-changed"):
    """ST reached another stage of shock, or left it. `since` starts the present hour of shock."""

    st: int
    shock: Shock | None
    since: Seconds


class ShockDeepened(CharacterEvent, frozen=True, tag="shock-deepened"):
    """Untended shock cost a point of whole-body damage, of which there is now `total`."""

    total: int


class Stabilized(CharacterEvent, frozen=True, tag="stabilized"):
    """A medic, or a miracle, stabilised a character."""

    medic: str | None


class Destabilized(CharacterEvent, frozen=True, tag="destabilized"):
    """New damage undid a stabilising."""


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
