"""The handlers of the administrative commands: starting a campaign, house rules, sessions and notes."""

from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused
from ledger.games.common.afflictions import require_own_names
from ledger.games.common.game import common
from ledger.model import commands, events


@common.play.decides(commands.Init)
def init(scene: Scene, command: commands.Init) -> None:
    if scene.entry != 1:
        raise Refused("this campaign has begun already: `init` is only ever entry 1")
    rules = scene.game.setup.usual_rules.changed(command.house_rules)
    require_own_names(scene, rules)
    scene.record(events.CampaignStarted(0, "G4", command.name or "Campaign", command.seed or 0, rules, command.game))


@common.play.decides(commands.SetHouseRules)
def set_house_rules(scene: Scene, command: commands.SetHouseRules) -> None:
    if not command.changes:
        raise Invalid("give at least one house rule, as in natural_healing=2")
    rules = scene.rules.changed(command.changes)
    require_own_names(scene, rules)
    scene.record(events.HouseRulesChanged(scene.now, "G8", rules.differences(scene.rules), rules))
    scene.everyone()  # mark everyone as touched, so that the change applies at once to all timers


@common.play.decides(commands.StartSession)
def start_session(scene: Scene, command: commands.StartSession) -> None:
    scene.record(events.SessionStarted(scene.now, "G4", command.title))


@common.play.decides(commands.Note)
def note(scene: Scene, command: commands.Note) -> None:
    about = scene.anyone(command.about).name if command.about else None
    scene.record(events.Noted(scene.now, "G8", command.text, about, command.secret))
