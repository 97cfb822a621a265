"""The functions that apply the shared events to the world. They run no rules and roll no dice."""

from msgspec import structs

from ledger.engine.world import World
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character, Death, Sighting
from ledger.model.facts import Condition, Count


@common.replay.applies(events.CampaignStarted)
def _started(world: World, event: events.CampaignStarted) -> None:
    world.name, world.seed, world.rules = event.name, event.seed, event.house_rules


@common.replay.applies(events.HouseRulesChanged)
def _rules_changed(world: World, event: events.HouseRulesChanged) -> None:
    world.rules = event.house_rules


@common.replay.applies(events.SessionStarted)
def _session_started(world: World, event: events.SessionStarted) -> None:
    world.session += 1


@common.replay.applies(events.TimePassed)
def _time_passed(world: World, event: events.TimePassed) -> None:
    world.clock = event.at


@common.replay.applies(events.CharacterAdded)
def _added(world: World, event: events.CharacterAdded) -> None:
    world.added += 1
    setup, rest = world.game.setup, Count(since=event.at)
    body = event.sheet.body
    locations = dict(zip(body, map(setup.character.location_type, body, body.values()), strict=True))
    world.playing[event.who] = setup.character(event.who, event.sheet, world.added, event.at, locations, rest)


@common.replay.applies(events.SheetEdited, events.Renamed, events.Revealed, events.Hidden)
def _altered(world: World, event: events.CharacterEvent) -> None:
    """Apply a change to a name or a sheet, which can also befall the dead and the retired."""

    def change(character: Character) -> None:
        match event:
            case events.SheetEdited():
                character.sheet = event.sheet
            case events.Renamed():
                unseen = character.sheet.hidden and character.name not in character.public_names
                secret = (*character.secret_names, character.name) if unseen else character.secret_names
                character.secret_names = tuple(name for name in secret if name != event.name)
                character.former_names, character.name = character.names, event.name
            case events.Revealed():
                character.sheet, character.last_seen = structs.replace(character.sheet, hidden=False), None
            case events.Hidden():
                character.last_seen = Sighting(event.origin, event.at, character.public_names)
                character.sheet = structs.replace(character.sheet, hidden=True)

    world.alter(event.who, change)


@common.replay.applies(events.Retired)
def _retired(world: World, event: events.Retired) -> None:
    world.depart(event.who, retired_at=event.at)


@common.replay.applies(events.Returned)
def _returned(world: World, event: events.Returned) -> None:
    character = world.recall(event.who)
    character.retired_at = None
    if character.death:
        world.depart(event.who, retired_at=None)
    else:
        character.postpone(event.frozen)


@common.replay.applies(events.Arrived)
def _arrived(world: World, event: events.Arrived) -> None:
    joined, character = world.playing[event.who], world.game.codec.convert(event.state, world.game.setup.character)
    world.playing[event.who] = structs.replace(character, name=event.who, order=joined.order, sheet=joined.sheet)


@common.replay.applies(events.ActivitySet)
def _activity_set(world: World, event: events.ActivitySet) -> None:
    world.playing[event.who].activity = event.activity


@common.replay.applies(
    events.Noted,
    events.ClockStopped,
    events.RosterRowSkipped,
    events.HarmAvoided,
    events.Blamed,
    events.NameMasked,
    events.NameUnmasked,
)
def only_recorded(world: World, event: events.Event) -> None:
    """Do nothing: these events are only informational."""


@common.replay.applies(events.SaveRolled, events.DurationRolled, events.LocationRolled)
def tally_rolls(world: World, event: events.CharacterEvent) -> None:
    for roll in event.rolls():
        world.playing[event.who].tally(roll, event.at)


@common.replay.applies(events.ConditionBegan)
def _condition_began(world: World, event: events.ConditionBegan) -> None:
    character = world.playing[event.who]
    character.conditions = _without(character.conditions, event.condition) + (event.condition,)  # noqa: RUF005 (quicker)
    if event.roll:
        character.tally(event.roll, event.at)


@common.replay.applies(events.ConditionEnded)
def _condition_ended(world: World, event: events.ConditionEnded) -> None:
    character = world.playing[event.who]
    character.conditions = _without(character.conditions, event.condition)


def _without(conditions: tuple[Condition, ...], one: Condition) -> tuple[Condition, ...]:
    name = one.name
    for held in conditions:
        if held.name == name and held.wound == one.wound and (held == one or held.key == one.key):  # a key is slow
            place = conditions.index(held)
            return conditions[:place] + conditions[place + 1 :]
    return conditions


@common.replay.applies(events.FellUnconscious, events.Woke)
def _life_changed(world: World, event: events.LifeChanged) -> None:
    world.playing[event.who].life = event.life


@common.replay.applies(events.Died)
def _died(world: World, event: events.Died) -> None:
    character = world.playing[event.who]
    character.life, character.deaths = event.life, (*character.deaths, Death(event.cause, event.at))
    world.depart(event.who, retired_at=None)


@common.replay.applies(events.MiracleWorked)
def _miracle_worked(world: World, event: events.MiracleWorked) -> None:
    character = world.recall(event.who) if event.revived else world.playing[event.who]
    character.life = event.life
    character.postpone(event.frozen)


@common.replay.applies(events.RestBegan, events.RestPaused)
def _rest_counted(world: World, event: events.RestCounted) -> None:
    world.playing[event.who].rest = event.rest


@common.replay.applies(events.RestBroken)
def _rest_broken(world: World, event: events.RestBroken) -> None:
    character = world.playing[event.who]
    character.rest, character.rest_days = event.rest, 0


@common.replay.applies(events.Rested)
def _rested(world: World, event: events.Rested) -> None:
    world.playing[event.who].rest_days = event.day
