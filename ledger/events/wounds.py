"""Facts about damage and its healing."""

from typing import Literal

from ledger.events.base import CharacterEvent, LocationEvent
from ledger.values.facts import Count, HitType, Infection, Kit, Roll, Severity
from ledger.values.gametime import Seconds


class DamageChanged(LocationEvent, frozen=True):
    """A location's damage went from `before` to `damage`, and its severity from `was` to `severity`."""

    before: int
    damage: int
    was: Severity
    severity: Severity


class Hit(DamageChanged, frozen=True, tag="hit"):
    """A blow landed: `dealt`, less `armor`. It made the wound named by `origin`. `points` is null without ST."""

    dealt: int
    armor: int
    points: int | None
    type: HitType
    weapon: str | None
    by: str | None
    roll: Roll | None
    location_roll: Roll | None = None


class Damaged(DamageChanged, frozen=True, tag="damaged"):
    """A hazard wounded a location."""

    source: str
    dealt: int
    armor: int
    points: int
    roll: Roll | None


class Strained(DamageChanged, frozen=True, tag="strained"):
    """Activity or being moved deepened the wound that is named by `origin`."""

    fatigue: int
    strain: Count


class SeverityReassessed(DamageChanged, frozen=True, tag="severity-reassessed"):
    """A changed sheet or house rule gave the same damage another severity."""


class Mended(DamageChanged, frozen=True):
    """Healing: `wounds` gives what is left of each wound that it reached, and `carried` the fraction kept."""

    wounds: dict[int, int]
    carried: float


class Treated(Mended, frozen=True, tag="treated"):
    """A medic's roll, halved for each of `halvings`, less `nature`, plus the fraction `brought` from before."""

    medic: str
    care: Literal["first-aid", "with-rest", "without-rest"]
    kit: Kit
    roll: Roll
    halvings: tuple[Literal["no-kit", "wound", "no-doctors-kit"], ...]
    nature: float
    brought: float


class HealedNaturally(Mended, frozen=True, tag="healed-naturally"):
    """A day of rest gave a location `amount`, on top of the fraction `brought` from before."""

    amount: float
    halved: bool
    brought: float


class Healed(Mended, frozen=True, tag="healed"):
    """The referee's word took damage away, as a spell or a potion `by` someone would."""

    by: str | None = None
    roll: Roll | None = None


class MadeWhole(CharacterEvent, frozen=True, tag="made-whole"):
    """The referee's word ended fatigue, strain and any night check to come. The events after it heal the rest."""

    by: str | None


class BodyDamaged(CharacterEvent, frozen=True, tag="body-damaged"):
    """A hazard did damage to the whole body, which now has `total` points of it."""

    source: str
    dealt: int
    points: int
    total: int
    roll: Roll | None


class BodyHealed(CharacterEvent, frozen=True, tag="body-healed"):
    """Whole-body damage healed. `wounds` gives what is left of each entry's share that it reached."""

    points: int
    total: int
    wounds: dict[int, int]
    by: str | None = None
    roll: Roll | None = None


class Infected(LocationEvent, frozen=True, tag="infected"):
    """A location became infected, or its infection began anew."""

    infection: Infection
    until: Seconds


class InfectionEnded(LocationEvent, frozen=True, tag="infection-ended"):
    """An infection ran its course, or was cured."""

    infection: Infection
    cured: bool
