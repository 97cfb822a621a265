"""A character's state in classic, and the values computed directly from it."""

from collections.abc import Callable
from typing import Self

from msgspec import Struct, structs

from ledger.games.classic.sheet import Sheet
from ledger.games.classic.values import (
    Bleeding,
    BloodSign,
    Condition,
    Infection,
    Leak,
    Severity,
    Shock,
    Stage,
    Tourniquet,
    Unchecked,
)
from ledger.model import character as shared
from ledger.model.character import later, renumbered, traced
from ledger.model.facts import Count
from ledger.model.gametime import DAY, Seconds

MAJOR_OR_WORSE = frozenset({"major", "severe", "critical", "fatal"})
SEVERE_OR_WORSE = frozenset({"severe", "critical", "fatal"})
INCAPACITATING_ST = -3
_LOCATION_TIMES = ("treated_at", "nature_at", "bled_at", "applied_at", "adjusted_at", "infected_until")
_LOCATION_ORIGINS = ("bleeding_origin", "tourniquet_origin", "infection_origin")


class Wound(Struct, frozen=True, gc=False, array_like=True):
    """What is left of one entry's damage to one location."""

    damage: int
    dealt: int
    fresh: bool


class Location(shared.Location, gc=False, omit_defaults=True):
    """One part of a body. `severity`, `bleeding`, `tourniquet` and `infection` are the states of its four machines."""

    damage: int = 0
    severity: Severity = "healthy"
    wounds: dict[int, Wound] = {}  # keyed by the entry that caused each, oldest first
    carried: float = 0.0  # the fraction kept for the next healing; in eighths, which a float holds exactly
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
        """The location's kind of bleeding, or "none" while a tourniquet is on."""
        return self.bleeding if self.tourniquet == "none" else "none"

    def forget_what_is_over(self, now: Seconds) -> None:
        if (self.treated_at or 0) + DAY < now:
            self.treated_at = None
        if (self.nature_at or 0) + DAY < now:
            self.nature_at, self.nature_gave = None, 0.0
        if self.tourniquet == "none":
            self.tourniquet_origin = self.applied_at = self.adjusted_at = 0
        if self.bleeding == self.tourniquet == "none":
            self.bleeding_origin = self.bled_at = 0
        if self.infection == "clean" and (self.infected_until or 0) < now:
            self.infection_origin, self.infected_until = 0, None


class NightCheck(Struct, frozen=True, gc=False):
    """The wounds that wait for T9's check, and the clock and the rest count at the oldest of them."""

    wounds: tuple[Unchecked, ...]
    since: Seconds
    rested: Seconds


class Character(shared.Character, gc=False, omit_defaults=True):
    """A character's wounds, blood, shock and strain."""

    location_type = Location
    condition_type = Condition

    sheet: Sheet
    locations: dict[str, Location]
    conditions: tuple[Condition, ...] = ()
    strain: dict[str, Count] = {}  # time under strain, keyed by rule (L7 or L8)
    fatigue: int = 0
    blood: Count = Count()
    leaks: tuple[Leak, ...] = ()
    blood_sign: BloodSign | None = None
    blood_ma: int = 0
    body_wounds: dict[int, int] = {}  # points of whole-body damage by entry, oldest first
    shock: Shock | None = None
    shock_since: Seconds = 0
    stabilized: bool = False
    stages: dict[str, Stage] = {}
    night: NightCheck | None = None

    @property
    def dx(self) -> int | None:
        return None if self.sheet.dx is None else self.sheet.dx + sum(held.dx for held in self.conditions)

    @property
    def hurt(self) -> bool:
        return bool(self.body_wounds) or any(location.damage for location in self.locations.values())

    @property
    def body_damage(self) -> int:
        return sum(self.body_wounds.values())

    @property
    def st(self) -> int | None:
        """The current ST: full ST minus each location's cost and whole-body damage (T11). None without ST."""
        if self.sheet.st is None:
            return None
        left = self.sheet.st - self.body_damage if self.body_wounds else self.sheet.st
        for location in self.locations.values():
            if location.damage:
                left -= self.cost(location)
        return left

    @property
    def grave_locations(self) -> list[Location]:
        return [location for location in self.locations.values() if location.severity in SEVERE_OR_WORSE]

    @property
    def incapacitated(self) -> bool:
        st = self.st
        return self.life != "conscious" or (st is not None and st <= INCAPACITATING_ST) or bool(self.grave_locations)

    def cost(self, location: Location) -> int:
        """Return the ST lost to a location's damage (T11). A limb never costs more than full ST."""
        points = self.sheet.points(location.damage)
        return min(points, self.sheet.st or 0) if location.kind == "limb" else points

    @property
    def needs_rest(self) -> bool:
        return super().needs_rest or bool(self.blood.value or self.blood.rate or self.fatigue or self.strain)

    @property
    def harmed_by_activity(self) -> bool:
        return bool(self.grave_locations)

    def copy(self) -> Self:
        return structs.replace(
            self,
            locations={name: structs.replace(at, wounds=at.wounds.copy()) for name, at in self.locations.items()},
            last_rolls=self.last_rolls.copy(),
            strain=self.strain.copy(),
            body_wounds=self.body_wounds.copy(),
            stages=self.stages.copy(),
        )

    def without_traces(self, now: Seconds) -> Self:
        twin = super().without_traces(now)
        for location in twin.locations.values():
            location.forget_what_is_over(now)
        twin.shock_since = self.shock_since if self.shock else 0
        twin.blood = self.blood if self.blood.rate else structs.replace(self.blood, since=0)
        return twin

    def blame_on(self, entry: int) -> None:
        super().blame_on(entry)
        for name, at in self.locations.items():
            if all_of := list(at.wounds.values()):
                at.wounds = {entry: Wound(sum(it.damage for it in all_of), sum(it.dealt for it in all_of), at.fresh)}
            self.locations[name] = traced(at, entry, *_LOCATION_ORIGINS)
        self.body_wounds = {entry: self.body_damage} if self.body_wounds else {}
        if self.leaks:
            self.leaks = (Leak(entry, sum(it.spilled for it in self.leaks), sum(it.per_second for it in self.leaks)),)
        self.stages = {name: traced(stage, entry, "origin") for name, stage in self.stages.items()}
        if night := self.night:
            self.night = structs.replace(night, wounds=tuple(traced(it, entry, "origin") for it in night.wounds))

    def renumber(self, new: Callable[[int], int]) -> None:
        super().renumber(new)
        for name, at in self.locations.items():
            at.wounds = {entry and new(entry): wound for entry, wound in at.wounds.items()}
            self.locations[name] = renumbered(at, new, *_LOCATION_ORIGINS)
        self.body_wounds = {entry and new(entry): points for entry, points in self.body_wounds.items()}
        self.leaks = tuple([renumbered(leak, new, "origin") for leak in self.leaks])
        self.stages = {name: renumbered(stage, new, "origin") for name, stage in self.stages.items()}
        if night := self.night:
            self.night = structs.replace(night, wounds=tuple([renumbered(it, new, "origin") for it in night.wounds]))

    def postpone(self, seconds: Seconds) -> None:
        super().postpone(seconds)
        self.locations = {name: later(at, seconds, *_LOCATION_TIMES) for name, at in self.locations.items()}
        self.blood = later(self.blood, seconds, "since")
        self.strain = {rule: later(count, seconds, "since") for rule, count in self.strain.items()}
        self.stages = {name: later(stage, seconds, "since", "deadly_since") for name, stage in self.stages.items()}
        self.night = self.night and later(self.night, seconds, "since")
        self.shock_since += seconds


def blows(location: Location) -> dict[int, float]:
    """Return the unhealed damage of each wound in a location, by entry, capped at what the blow dealt before strain."""
    return {entry: min(wound.damage, wound.dealt) for entry, wound in location.wounds.items()}
