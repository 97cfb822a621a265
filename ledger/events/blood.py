"""Facts about bleeding, tourniquets and lost blood."""

from typing import Literal

from ledger.events.base import CharacterEvent, LocationEvent
from ledger.values.facts import Bleeding, BloodSign, Count, Leak, Tourniquet


class BleedingStarted(LocationEvent, frozen=True, tag="bleeding-started"):
    """A hit opened a vessel of this `kind`. The location bleeds at its worst kind, from the wound named by `origin`."""

    kind: Bleeding
    bleeding: Bleeding


class BleedingStopped(LocationEvent, frozen=True, tag="bleeding-stopped"):
    """A location's bleeding ended."""

    by: Literal["clotting", "pressure", "cautery", "tourniquet", "miracle", "healing"]
    was: Bleeding
    bleeding: Bleeding
    medic: str | None = None


class TourniquetMoved(LocationEvent, frozen=True):
    """A limb's tourniquet went to a new state."""

    tourniquet: Tourniquet
    medic: str | None = None


class TourniquetApplied(TourniquetMoved, frozen=True, tag="tourniquet-applied"):
    """A medic put a tourniquet on."""


class TourniquetAdjusted(TourniquetMoved, frozen=True, tag="tourniquet-adjusted"):
    """A medic eased and retightened a tourniquet."""


class TourniquetFellOverdue(TourniquetMoved, frozen=True, tag="tourniquet-fell-overdue"):
    """A tourniquet went too long without adjustment."""


class TourniquetReprieved(TourniquetMoved, frozen=True, tag="tourniquet-reprieved"):
    """A longer interval in the house rules left a tourniquet overdue no more."""


class TourniquetRemoved(TourniquetMoved, frozen=True, tag="tourniquet-removed"):
    """A tourniquet came off."""


class BloodCounted(CharacterEvent, frozen=True):
    """`blood` is the percentage lost from now on, and `leaks` says which entries it is owed to."""

    blood: Count
    leaks: tuple[Leak, ...]


class BloodFlowChanged(BloodCounted, frozen=True, tag="blood-flow-changed"):
    """Blood is being lost at a new rate, or no longer."""


class BloodRestored(BloodCounted, frozen=True, tag="blood-restored"):
    """Rest or a miracle gave back `percent` of the full volume."""

    percent: float


class BloodSignsChanged(CharacterEvent, frozen=True, tag="blood-signs-changed"):
    """The blood lost passed a mark at which it shows differently, or costs a different amount of MA."""

    lost: float
    sign: BloodSign | None
    ma: int
