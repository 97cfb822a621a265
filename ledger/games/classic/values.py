"""The immutable value types used in classic's events and character state."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from ledger.model import facts, words
from ledger.model.facts import Course, Lethal
from ledger.model.gametime import Seconds

Kit: TypeAlias = Literal["none", "basic", "doctor"]
# What ends a condition, besides `cure`: nothing, its `until`, or the course of its wound or its location's infection.
Lasts: TypeAlias = Literal["cure", "time", "wound", "swelling", "treatment", "infection"]
HitType: TypeAlias = Literal["cut", "club", "jab", "stun", "plain"]
Severity: TypeAlias = Literal["healthy", "wounded", "minor", "major", "severe", "critical", "fatal"]
Bleeding: TypeAlias = Literal["none", "capillary", "venous", "arterial"]
Tourniquet: TypeAlias = Literal["none", "on", "overdue"]
Infection: TypeAlias = Literal["clean", "infected"]
BloodSign: TypeAlias = Literal["adrenaline", "clammy-skin"]


Shock: TypeAlias = Literal[
    "disorientation", "air-hunger", "dazed", "weakness", "thready-pulse", "clammy-skin", "nausea", "dilated-pupils",
    "vomiting", "convulsions", "comatose",
]  # fmt: skip


# The medic skill that each talent of The Fantasy Trip counts as, best first (a ruling of G1).
TALENTS = {"Master Physicker": 90, "Physicker": 60}


# A struct lists its base's fields first, and these have an order of their own. So only type checkers see the base.
if TYPE_CHECKING:
    _AnAilment: TypeAlias = facts.Ailment
else:
    _AnAilment = Struct


class Ailment(_AnAilment, frozen=True, gc=False, omit_defaults=True):
    """A kind of condition: see the shared `Ailment`. A `permanent` one outlasts `heal NAME all`."""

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
    lasts_at_least: Seconds | str = 0
    ma: int = 0
    course: Course | None = None


class Condition(facts.Condition, frozen=True, gc=False):
    """Something that ails a character, or one location, with what it costs in DX and the ribs that it has broken."""

    ailment_type = Ailment

    lasts: Lasts = "cure"
    ailment: Ailment | UnsetType = UNSET
    dx: int = 0
    ribs: int = 0

    def costs(self) -> list[str]:
        if not (self.ribs or self.ailment):  # as with most, which an export has by the thousand
            return [f"DX {self.dx}"] if self.dx else []
        ribs, ma = self.ribs and words.count(self.ribs, "broken rib"), self.ailment and self.ailment.ma
        return [it for it in (ribs, self.dx and f"DX {self.dx}", ma and f"MA {ma}") if it]


class Stage(Struct, frozen=True, gc=False):
    """Where a staged condition stands, and how often it rises."""

    number: int
    origin: int
    since: Seconds
    every: Seconds | None = None
    deadly_since: Seconds | None = None
    key = until = None  # each kind has one stage at a time, which never runs out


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
