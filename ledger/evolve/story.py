"""Applies the events of the campaign, its cast and its clock."""

from msgspec import structs

from ledger import events
from ledger.evolve.fold import applies
from ledger.state import Character, Location, World
from ledger.values.facts import Count


@applies(events.CampaignStarted)
def _started(world: World, event: events.CampaignStarted) -> None:
    world.name, world.seed, world.rules = event.name, event.seed, event.house_rules


@applies(events.HouseRulesChanged)
def _rules_changed(world: World, event: events.HouseRulesChanged) -> None:
    world.rules = event.house_rules


@applies(events.SessionStarted)
def _session_started(world: World, event: events.SessionStarted) -> None:
    world.session += 1


@applies(events.TimePassed)
def _time_passed(world: World, event: events.TimePassed) -> None:
    world.clock = event.at


@applies(events.CharacterAdded)
def _added(world: World, event: events.CharacterAdded) -> None:
    world.added += 1
    locations = {name: Location(name, kind) for name, kind in event.sheet.body.items()}
    world.playing[event.who] = Character(
        event.who, event.sheet, world.added, event.at, locations, Count(since=event.at)
    )


@applies(events.SheetEdited)
def _edited(world: World, event: events.SheetEdited) -> None:
    world.playing[event.who].sheet = event.sheet


@applies(events.SuppliesUsed)
def _supplies_used(world: World, event: events.SuppliesUsed) -> None:
    medic = world.playing[event.who]
    medic.sheet = structs.replace(medic.sheet, supplies=event.left)


@applies(events.Renamed)
def _renamed(world: World, event: events.Renamed) -> None:
    def rename(character: Character) -> None:
        secret = (*character.secret_names, character.name) if character.sheet.hidden else character.secret_names
        character.secret_names = tuple(name for name in secret if name != event.name)
        character.former_names, character.name = character.names, event.name

    world.alter(event.who, rename)


@applies(events.Revealed)
def _revealed(world: World, event: events.Revealed) -> None:
    def reveal(character: Character) -> None:
        character.sheet = structs.replace(character.sheet, hidden=False)

    world.alter(event.who, reveal)


@applies(events.Retired)
def _retired(world: World, event: events.Retired) -> None:
    world.depart(event.who, retired_at=event.at)


@applies(events.ActivitySet)
def _activity_set(world: World, event: events.ActivitySet) -> None:
    world.playing[event.who].activity = event.activity


@applies(events.Noted, events.ClockStopped, events.RosterRowSkipped, events.HarmAvoided)
def _only_recorded(world: World, event: events.Event) -> None:
    """These are for readers, and change nothing."""
