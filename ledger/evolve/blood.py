"""Applies bleeding, tourniquets and lost blood."""

from ledger import events
from ledger.evolve.fold import applies
from ledger.state import World


@applies(events.BleedingStarted)
def _bleeding_started(world: World, event: events.BleedingStarted) -> None:
    location = world.playing[event.who].locations[event.location]
    location.bleeding, location.bleeding_origin, location.bled_at = event.bleeding, event.origin, event.at


@applies(events.BleedingStopped)
def _bleeding_stopped(world: World, event: events.BleedingStopped) -> None:
    world.playing[event.who].locations[event.location].bleeding = event.bleeding


@applies(events.TourniquetApplied)
def _tourniquet_applied(world: World, event: events.TourniquetApplied) -> None:
    location = world.playing[event.who].locations[event.location]
    location.tourniquet, location.tourniquet_origin = event.tourniquet, event.origin
    location.applied_at = location.adjusted_at = event.at


@applies(events.TourniquetAdjusted)
def _tourniquet_adjusted(world: World, event: events.TourniquetAdjusted) -> None:
    location = world.playing[event.who].locations[event.location]
    location.tourniquet, location.adjusted_at = event.tourniquet, event.at


@applies(events.TourniquetFellOverdue, events.TourniquetReprieved, events.TourniquetRemoved)
def _tourniquet_moved(world: World, event: events.TourniquetMoved) -> None:
    world.playing[event.who].locations[event.location].tourniquet = event.tourniquet


@applies(events.BloodFlowChanged, events.BloodRestored)
def _blood_counted(world: World, event: events.BloodCounted) -> None:
    character = world.playing[event.who]
    character.blood, character.leaks = event.blood, event.leaks


@applies(events.BloodSignsChanged)
def _blood_signs_changed(world: World, event: events.BloodSignsChanged) -> None:
    character = world.playing[event.who]
    character.blood_sign, character.blood_ma = event.sign, event.ma
