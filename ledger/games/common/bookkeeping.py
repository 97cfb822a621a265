"""The handlers of the administrative commands: starting a campaign, house rules, sessions and notes."""

from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused
from ledger.games.common.game import common
from ledger.model import commands, events
from ledger.model.facts import UNKNOWN
from ledger.model.house_rules import HouseRules


@common.play.decides(commands.Init)
def init(scene: Scene, command: commands.Init) -> None:
    if scene.entry != 1:
        raise Refused("this campaign has begun already: `init` is only ever entry 1")
    rules = scene.game.setup.usual_rules.changed(command.house_rules)
    _require_own_names(scene, rules)
    scene.record(events.CampaignStarted(0, "G4", command.name or "Campaign", command.seed or 0, rules, command.game))


@common.play.decides(commands.SetHouseRules)
def set_house_rules(scene: Scene, command: commands.SetHouseRules) -> None:
    if not command.changes:
        raise Invalid("give at least one house rule, as in natural_healing=2")
    before, rules = scene.rules, scene.rules.changed(command.changes)
    _require_own_names(scene, rules)
    scene.record(events.HouseRulesChanged(scene.now, "G8", rules.differences(before), rules))
    for character in scene.everyone():
        scene.game.vitality.fit(scene, character, before)


def _require_own_names(scene: Scene, rules: HouseRules) -> None:
    """Raise `Invalid` if a new affliction has the name of a cause of death, since its deaths are named after it."""
    rulebook = scene.game.rulebook
    for name in rules.afflictions.keys() - scene.rules.afflictions.keys():
        if name == UNKNOWN or name in rulebook.causes or (name in rulebook.ailments and rulebook.ailments[name].kills):
            raise Invalid(f"afflictions.{name}: the rules have a death of that name already, so choose another")


@common.play.decides(commands.StartSession)
def start_session(scene: Scene, command: commands.StartSession) -> None:
    scene.record(events.SessionStarted(scene.now, "G4", command.title))


@common.play.decides(commands.Note)
def note(scene: Scene, command: commands.Note) -> None:
    about = scene.anyone(command.about).name if command.about else None
    scene.record(events.Noted(scene.now, "G8", command.text, about, command.secret))
