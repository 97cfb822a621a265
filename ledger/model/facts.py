"""The immutable values that events carry and the state keeps."""

from fractions import Fraction
from typing import ClassVar, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from ledger.model.gametime import Seconds
from ledger.model.slots import PerGame

Activity: TypeAlias = Literal["active", "resting"]
Life: TypeAlias = Literal["conscious", "unconscious", "dead"]


class Count(Struct, frozen=True, gc=False):
    """A running count, exact at any second: (value + rate * (now - since)) / scale."""

    value: int = 0
    rate: int = 0
    since: Seconds = 0
    scale: int = 1

    def at(self, now: Seconds) -> int:
        """Return the count at `now`, multiplied by its scale."""
        return self.value + self.rate * (now - self.since)

    def exactly(self, now: Seconds) -> Fraction:
        return Fraction(self.at(now), self.scale)

    def reaches(self, target: int) -> Seconds:
        """Return the first whole second at which a running count is at or above the target."""
        return self.since - (self.value - target * self.scale) // self.rate

    def running(self, rate: int, now: Seconds) -> "Count":
        return Count(self.at(now), rate, now, self.scale)


class Roll(Struct, frozen=True, gc=False):
    """One throw of the dice. `rule`, `location` and `nth` (within its second) say what it was for."""

    value: int
    dice: str
    low: int
    high: int
    source: Literal["table", "random", "low", "high"]
    rule: str
    location: str | None
    nth: int
    faces: tuple[int, ...] | UnsetType = UNSET  # kept only where a rule looks at the single dice


class DamagePart(Struct, frozen=True, gc=False, omit_defaults=True):
    """The damage of one type in a blow, before any rule."""

    amount: int
    type: str | None = None
    roll: Roll | None = None


class Lethal(Struct, frozen=True, gc=False):
    """Death of `cause`, `after` so many seconds, or as many as the house rule of that name gives."""

    cause: str
    after: Seconds | str


class Course(Struct, frozen=True, gc=False, omit_defaults=True):
    """How an affliction runs: what it does `every` so many seconds, and what ends it besides `cure`."""

    damage: int | str | None = None
    heals: int | str | None = None
    every: Seconds | None = None
    ended_by: tuple[str, ...] = ()


class Ailment(Struct, frozen=True, gc=False, omit_defaults=True):
    """A kind of condition. One with a `course` is an affliction.

    `signs` is what the referee can describe aloud. One that is `part_of` another is cured with it, and is not listed
    by itself. One that `kills` ends in a miracle; `lethal` gives it a timer as well.
    """

    name: str
    rule: str
    signs: str
    lasts: str = "cure"  # or "time", if its `until` ends it too; a game may have other ends
    kills: bool = False
    lethal: Lethal | None = None
    part_of: str | None = None
    lasts_at_least: Seconds | str = 0  # even if its wound heals sooner; seconds, or a house rule's name
    course: Course | None = None


class Condition(Struct, frozen=True, gc=False):
    """Something that ails a character, or one location. `wound` is the entry of the wound that it goes with, or 0.

    One that is not built in carries its own `ailment`, so that it runs on, and can be told, without its plug-in.
    """

    ailment_type: ClassVar[type[Ailment]] = Ailment

    name: str
    rule: str
    origin: int
    since: Seconds
    lasts: str = "cure"
    until: Seconds | None = None
    location: str | None = None
    wound: int = 0
    detail: str = ""
    ailment: Ailment | UnsetType = UNSET

    @property
    def course(self) -> Course | None:
        return self.ailment.course if self.ailment else None

    @property
    def key(self) -> tuple[str, str | None, int, bool]:
        """The condition's identity. An affliction is distinct from a built-in condition that has the same name."""
        return self.name, self.location, self.wound, self.course is not None

    def costs(self) -> list[str]:
        """Return its penalties in words, in a game where conditions have any."""
        return []


AnyCondition: TypeAlias = PerGame[Condition]

UNKNOWN = "unknown"
NO_SIGNS = "it has taken hold"  # the `signs` of an affliction that was given none


class Doom(Struct, frozen=True, gc=False):
    """A death that is coming unless someone acts.

    Where the `cause` is "unknown", the forecast reached its bound at that second, and cannot say what comes later.
    """

    cause: str
    at: Seconds


Basis: TypeAlias = Literal["exact", "sampled", "cut-short", "unfinished"]


class Risk(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """The chance of death within an hour if nobody acts, and the `soonest` second on the clock for it.

    `basis` is left out if it is exact. A sampled risk is within about 3 points; one that is cut short may be far out.
    If death is certain but its time is not, `at_soonest` is the chance that it comes at that very second.
    """

    percent: float
    soonest: Seconds
    basis: Basis = "exact"
    at_soonest: float | None = None


REFEREE = "referee"  # the cause of a death by `kill`
DAMAGE_RULE = "G6"  # a roll for the damage or the healing that a command gives as dice is for this rule
