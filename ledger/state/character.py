"""One character's state, and the readings that are plain arithmetic on it."""

from copy import copy

from msgspec import Struct, structs

from ledger.values.facts import (
    Activity,
    Bleeding,
    BloodSign,
    Condition,
    Count,
    Infection,
    Kind,
    Leak,
    Life,
    Severity,
    Sheet,
    Shock,
    Stage,
    Tourniquet,
    Unchecked,
)
from ledger.values.gametime import DAY, Seconds

MAJOR_OR_WORSE = frozenset({"major", "severe", "critical", "fatal"})
SEVERE_OR_WORSE = frozenset({"severe", "critical", "fatal"})
INCAPACITATING_ST = -3


class Wound(Struct, frozen=True, gc=False, array_like=True):
    """What is left of one entry's damage to one location."""

    damage: int
    dealt: int
    fresh: bool


class Location(Struct, gc=False, omit_defaults=True):
    """One part of a body. `severity`, `bleeding`, `tourniquet` and `infection` are the states of its four machines."""

    name: str
    kind: Kind
    damage: int = 0
    severity: Severity = "healthy"
    wounds: dict[int, Wound] = {}  # by entry, oldest first
    carried: float = 0.0  # in eighths, which a float holds exactly
    treated_at: Seconds | None = None
    nature_gave: float = 0.0
    nature_at: Seconds | None = None
    bleeding: Bleeding = "none"
    bleeding_origin: int = 0
    bled_at: Seconds = 0
    tourniquet: Tourniquet = "none"
    tourniquet_origin: int = 0
    applied_at: Seconds = 0
    adjusted_at: Seconds = 0
    infection: Infection = "clean"
    infection_origin: int = 0
    infected_until: Seconds | None = None

    @property
    def fresh(self) -> bool:
        return any(wound.fresh for wound in self.wounds.values())

    @property
    def open_bleeding(self) -> Bleeding:
        """The kind of bleeding that no tourniquet holds."""
        return self.bleeding if self.tourniquet == "none" else "none"

    def forget_what_is_over(self, now: Seconds) -> None:
        if (self.treated_at or 0) + DAY < now:
            self.treated_at = None
        if (self.nature_at or 0) + DAY < now:
            self.nature_at, self.nature_gave = None, 0.0
        if self.bleeding == self.tourniquet == "none":
            self.bleeding_origin = self.bled_at = self.tourniquet_origin = self.applied_at = self.adjusted_at = 0
        if self.infection == "clean" and (self.infected_until or 0) < now:
            self.infection_origin, self.infected_until = 0, None


class NightCheck(Struct, frozen=True, gc=False):
    """The wounds that wait for T9's check, and the clock and the rest count at the oldest of them."""

    wounds: tuple[Unchecked, ...]
    since: Seconds
    rested: Seconds


class Death(Struct, frozen=True, gc=False):
    cause: str
    at: Seconds


class Character(Struct, gc=False, omit_defaults=True):
    """All that is known of one character at one moment."""

    name: str
    sheet: Sheet
    order: int
    joined_at: Seconds
    locations: dict[str, Location]
    rest: Count
    life: Life = "conscious"
    deaths: tuple[Death, ...] = ()
    retired_at: Seconds | None = None
    activity: Activity = "active"
    rest_days: int = 0
    strain: dict[str, Count] = {}  # by rule
    fatigue: int = 0
    blood: Count = Count()
    leaks: tuple[Leak, ...] = ()
    blood_sign: BloodSign | None = None
    blood_ma: int = 0
    body_wounds: dict[int, int] = {}  # points by entry, oldest first
    shock: Shock | None = None
    shock_since: Seconds = 0
    stabilized: bool = False
    conditions: tuple[Condition, ...] = ()
    stages: dict[str, Stage] = {}
    night: NightCheck | None = None
    last_rolls: dict[str, tuple[Seconds, int]] = {}  # by purpose: the second, and the count within it
    former_names: tuple[str, ...] = ()  # oldest first
    secret_names: tuple[str, ...] = ()  # the former names that were used only while hidden

    @property
    def names(self) -> tuple[str, ...]:
        """All that events may call this character. The first never changes, and none is ever another's."""
        return (*self.former_names, self.name)

    @property
    def public_names(self) -> tuple[str, ...]:
        """Those that the players know, oldest first."""
        return () if self.sheet.hidden else tuple(name for name in self.names if name not in self.secret_names)

    def public_name(self, name: str) -> str:
        """Return what the players read where an event has one of this character's names."""
        return self.public_names[0] if name in self.secret_names and not self.sheet.hidden else name

    def go_by(self, name: str) -> None:
        """Take a name, in a copy for the players, and forget the secret ones."""
        known = (each for each in self.former_names if each not in self.secret_names and each != name)
        self.name, self.former_names, self.secret_names = name, tuple(known), ()

    @property
    def dx(self) -> int | None:
        return None if self.sheet.dx is None else self.sheet.dx + sum(held.dx for held in self.conditions)

    @property
    def hurt(self) -> bool:
        return bool(self.body_wounds) or any(location.damage for location in self.locations.values())

    @property
    def death(self) -> Death | None:
        return self.deaths[-1] if self.life == "dead" else None

    @property
    def body_damage(self) -> int:
        return sum(self.body_wounds.values())

    @property
    def st(self) -> int | None:
        """T11: full ST, less each location's cost and whole-body damage."""
        if self.sheet.st is None:
            return None
        return self.sheet.st - self.body_damage - sum(self.cost(at) for at in self.locations.values() if at.damage)

    @property
    def incapacitated(self) -> bool:
        st = self.st
        return (
            self.life != "conscious"
            or (st is not None and st <= INCAPACITATING_ST)
            or any(location.severity in SEVERE_OR_WORSE for location in self.locations.values())
        )

    @property
    def up_and_about(self) -> bool:
        """G5: whether a plain `wait` counts as activity."""
        return self.life == "conscious" and self.activity == "active"

    @property
    def is_medic(self) -> bool:
        """G1: has the skill, and is in a state to use it."""
        return self.sheet.medic_skill is not None and not self.incapacitated

    def cost(self, location: Location) -> int:
        """T11: the ST that a location's damage takes. One limb costs full ST at the most."""
        points = self.sheet.points(location.damage)
        return min(points, self.sheet.st or 0) if location.kind == "limb" else points

    def having(self, name: str, location: str | None = None) -> list[Condition]:
        return [held for held in self.conditions if held.name == name and location in (None, held.location)]

    def own_time(self, clock: Seconds) -> Seconds:
        """G7: the second at which to read this character's counts, which stop at death or retirement."""
        if death := self.death:
            return death.at
        return clock if self.retired_at is None else self.retired_at

    def copy(self) -> "Character":
        twin = copy(self)
        twin.locations = {name: structs.replace(at, wounds=at.wounds.copy()) for name, at in self.locations.items()}
        twin.strain = self.strain.copy()
        twin.body_wounds = self.body_wounds.copy()
        twin.stages = self.stages.copy()
        twin.last_rolls = self.last_rolls.copy()
        return twin

    def without_traces(self, now: Seconds) -> "Character":
        """A copy with nothing left of what is over. Two who are then equal will fare alike from here on."""
        twin = self.copy()
        for location in twin.locations.values():
            location.forget_what_is_over(now)
        twin.last_rolls = {purpose: last for purpose, last in self.last_rolls.items() if last[0] == now}
        twin.shock_since = self.shock_since if self.shock else 0
        twin.blood = self.blood if self.blood.rate else structs.replace(self.blood, since=0)
        return twin
