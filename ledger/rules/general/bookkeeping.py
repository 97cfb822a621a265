"""The commands about the table itself: the campaign, its house rules, sessions and notes."""

from ledger import commands, events
from ledger.engine.registry import decides
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused
from ledger.rules.general.afflictions import require_own_names
from ledger.rules.medical import severity
from ledger.values.house_rules import DEFAULTS


@decides(commands.Init)
def init(scene: Scene, command: commands.Init) -> None:
    if scene.entry != 1:
        raise Refused("this campaign has begun already: `init` is only ever entry 1")
    rules = DEFAULTS.changed(command.house_rules)
    require_own_names(rules, DEFAULTS)
    scene.record(events.CampaignStarted(0, "G4", command.name or "Campaign", command.seed or 0, rules))


@decides(commands.SetHouseRules)
def set_house_rules(scene: Scene, command: commands.SetHouseRules) -> None:
    if not command.changes:
        raise Invalid("give at least one house rule, as in natural_healing=2")
    rules = scene.rules.changed(command.changes)
    require_own_names(rules, scene.rules)
    scene.record(events.HouseRulesChanged(scene.now, "G8", rules.differences(scene.rules), rules))
    for character in scene.everyone():
        severity.reassess(scene, character)


@decides(commands.StartSession)
def start_session(scene: Scene, command: commands.StartSession) -> None:
    scene.record(events.SessionStarted(scene.now, "G4", command.title))


@decides(commands.Note)
def note(scene: Scene, command: commands.Note) -> None:
    about = scene.anyone(command.about).name if command.about else None
    scene.record(events.Noted(scene.now, "G8", command.text, about, command.secret))
