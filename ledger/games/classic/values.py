"""The immutable value types used in classic's events and character state."""

from typing import Literal, TypeAlias

from msgspec import Struct

from ledger.model.gametime import Seconds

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
