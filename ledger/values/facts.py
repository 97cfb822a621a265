"""The immutable values that events carry and the state keeps."""

from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from ledger.values.gametime import Seconds

Kind: TypeAlias = Literal["head", "chest", "abdomen", "limb"]
Kit: TypeAlias = Literal["none", "basic", "doctor"]
Activity: TypeAlias = Literal["active", "resting"]
HitType: TypeAlias = Literal["cut", "club", "jab", "stun", "plain"]
# What ends a condition, besides `cure`: nothing, its `until`, or the course of its wound or its location's infection.
Lasts: TypeAlias = Literal["cure", "time", "wound", "swelling", "treatment", "infection"]
Severity: TypeAlias = Literal["healthy", "wounded", "minor", "major", "severe", "critical", "fatal"]
Bleeding: TypeAlias = Literal["none", "capillary", "venous", "arterial"]
Tourniquet: TypeAlias = Literal["none", "on", "overdue"]
Infection: TypeAlias = Literal["clean", "infected"]
Life: TypeAlias = Literal["conscious", "unconscious", "dead"]
BloodSign: TypeAlias = Literal["adrenaline", "clammy-skin"]
Shock: TypeAlias = Literal[
    "disorientation", "air-hunger", "dazed", "weakness", "thready-pulse", "clammy-skin", "nausea", "dilated-pupils",
    "vomiting", "convulsions", "comatose",
]  # fmt: skip

DEFAULT_BODY: dict[str, Kind] = {
    "head": "head",
    "chest": "chest",
    "abdomen": "abdomen",
    "left-arm": "limb",
    "right-arm": "limb",
    "left-leg": "limb",
    "right-leg": "limb",
}
_TRUNK: dict[str, Kind] = {"head": "head", "chest": "chest", "abdomen": "abdomen"}
BODIES: dict[str, dict[str, Kind]] = {
    "human": DEFAULT_BODY,
    "quadruped": _TRUNK
    | {"left-foreleg": "limb", "right-foreleg": "limb", "left-hindleg": "limb", "right-hindleg": "limb"},
    "winged": DEFAULT_BODY | {"left-wing": "limb", "right-wing": "limb"},
    "serpent": _TRUNK | {"tail": "limb"},
}
KNOWN_LOCATIONS = frozenset(location for body in BODIES.values() for location in body)
WHOLE_BODY = "body"
ROLLED = "random"  # in the place of a location
EVERYTHING = "all"


class Sheet(Struct, frozen=True, gc=False):
    """A character's numbers. `body` gives each location's kind, in body order."""

    body: dict[str, Kind]
    hits: dict[str, int] = {}
    armor: dict[str, int] = {}
    st: int | None = None
    dx: int | None = None
    ma: int | None = None
    medic_skill: int | None = None
    kit: Kit = "basic"
    hits_per_point: int | None = None
    npc: bool = False
    berserk: bool = False
    lotus: bool = False
    mook: bool = False
    hidden: bool = False
    bloodless: bool = False
    size: int = 1
    supplies: int | None = None

    @property
    def group(self) -> str:
        """Which of `names.GROUPS` the character is in."""
        return "hidden" if self.hidden else "npcs" if self.npc else "party"

    @property
    def bleeds(self) -> bool:
        return self.st is not None and not (self.mook or self.bloodless)

    def points(self, damage: int) -> int:
        """G3: damage on the scale of ST, rounded up."""
        return -(-damage // (self.hits_per_point or 1))


class Count(Struct, frozen=True, gc=False):
    """A running count, exact at any second: (value + rate * (now - since)) / scale."""

    value: int = 0
    rate: int = 0
    since: Seconds = 0
    scale: int = 1

    def at(self, now: Seconds) -> int:
        """The count, times its scale."""
        return self.value + self.rate * (now - self.since)

    def exactly(self, now: Seconds) -> Fraction:
        return Fraction(self.at(now), self.scale)

    def reaches(self, target: int) -> Seconds:
        """The first whole second at which a running count stands at the target or above."""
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
    """A kind of condition.

    `signs` is what the referee can describe aloud. One that is `part_of` another is cured with it, and is not listed
    by itself. One that `kills` ends in a miracle; `lethal` gives it a timer as well. A `permanent` one outlasts
    `heal NAME all`. One with a `course` is an affliction.
    """

    name: str
    rule: str
    signs: str
    lasts: Lasts = "cure"
    dx: int = 0
    adjective: str = ""
    unconscious: bool = False
    kills: bool = False
    lethal: Lethal | None = None
    needs_cpr: bool = False
    leaks: bool = False
    blocks_healing: bool = False
    part_of: str | None = None
    permanent: bool = False
    lasts_at_least: Seconds | str = 0  # though its wound has healed; a time, or the name of a house rule
    ma: int = 0
    course: Course | None = None


class Condition(Struct, frozen=True, gc=False):
    """Something that ails a character, or one location. `wound` is the entry of the wound that it goes with, or 0.

    One that is not built in carries its own `ailment`, so that it runs on, and can be told, without its plug-in.
    """

    name: str
    rule: str
    origin: int
    since: Seconds
    lasts: Lasts = "cure"
    until: Seconds | None = None
    location: str | None = None
    wound: int = 0
    dx: int = 0
    ribs: int = 0
    detail: str = ""
    ailment: Ailment | UnsetType = UNSET

    @property
    def course(self) -> Course | None:
        return self.ailment.course if self.ailment else None

    @property
    def key(self) -> tuple[str, str | None, int, bool]:
        """An affliction may share a built-in condition's name, such as poison, and is still another."""
        return self.name, self.location, self.wound, self.course is not None


class Stage(Struct, frozen=True, gc=False):
    """Where a staged condition stands, and how often it rises."""

    number: int
    origin: int
    since: Seconds
    every: Seconds | None = None
    deadly_since: Seconds | None = None


class Leak(Struct, frozen=True, gc=False):
    """One entry's share of the blood lost, in percent. It serves blame only: the exact total is a `Count`."""

    origin: int
    spilled: float
    per_second: float


class Unchecked(Struct, frozen=True, gc=False):
    """A wound that waits for the night check: a jab with its points, or an open wound with none."""

    origin: int
    location: str
    points: int = 0


UNKNOWN = "unknown"


class Doom(Struct, frozen=True, gc=False):
    """A death that is coming unless someone acts.

    Where the `cause` is "unknown", the forecast reached its bound at that second, and cannot say what comes later.
    """

    cause: str
    at: Seconds


# The medic skill for a talent of The Fantasy Trip, the best first. It is a ruling of G1.
TALENTS = {"Master Physicker": 90, "Physicker": 60}
