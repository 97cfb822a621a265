"""Events for bleeding, tourniquets and blood loss, and the functions that apply them to the state."""

from typing import Literal

from ledger.games.classic.game import World, classic
from ledger.games.classic.values import Bleeding, BloodSign, Leak, Tourniquet
from ledger.model.events.base import CharacterEvent, LocationEvent
from ledger.model.facts import Count


class BleedingStarted(LocationEvent, frozen=True, tag="bleeding-started"):
    """A hit opened a vessel of this `kind`. The location bleeds at its worst kind, from the wound named by `origin`."""

    kind: Bleeding
    bleeding: Bleeding


class BleedingStopped(LocationEvent, frozen=True, tag="bleeding-stopped"):
    """A location's bleeding ended."""

    by_names_a_way = True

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


@classic.replay.applies(BleedingStarted)
def _bleeding_started(world: World, event: BleedingStarted) -> None:
    location = world.playing[event.who].locations[event.location]
    location.bleeding, location.bleeding_origin, location.bled_at = event.bleeding, event.origin, event.at


@classic.replay.applies(BleedingStopped)
def _bleeding_stopped(world: World, event: BleedingStopped) -> None:
    world.playing[event.who].locations[event.location].bleeding = event.bleeding


@classic.replay.applies(
    TourniquetApplied, TourniquetAdjusted, TourniquetFellOverdue, TourniquetReprieved, TourniquetRemoved
)
def _tourniquet_moved(world: World, event: TourniquetMoved) -> None:
    limb = world.playing[event.who].locations[event.location]
    limb.tourniquet = event.tourniquet
    if isinstance(event, TourniquetApplied):
        limb.tourniquet_origin, limb.applied_at = event.origin, event.at
    if isinstance(event, TourniquetApplied | TourniquetAdjusted):
        limb.adjusted_at = event.at


@classic.replay.applies(BloodFlowChanged, BloodRestored)
def _blood_counted(world: World, event: BloodCounted) -> None:
    character = world.playing[event.who]
    character.blood, character.leaks = event.blood, event.leaks


@classic.replay.applies(BloodSignsChanged)
def _blood_signs_changed(world: World, event: BloodSignsChanged) -> None:
    character = world.playing[event.who]
    character.blood_sign, character.blood_ma = event.sign, event.ma
