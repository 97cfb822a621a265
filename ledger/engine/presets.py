"""Ready sets of house rules, which a game has as TOML files. `preset=NAME` stands for all that its file holds."""

from collections.abc import Mapping

from msgspec import structs

from ledger.engine.game import Game
from ledger.model.commands import Command, Init, SetHouseRules
from ledger.model.commands.corrections import Amend, Insert
from ledger.model.house_rules import Value, readers
from ledger.model.house_rules.toml import flattened

KEY = "preset"


def spelled_out(game: Game, settings: Mapping[str, Value]) -> dict[str, Value]:
    """The other settings win over the preset's."""
    others = {key: value for key, value in settings.items() if key.strip().lower() != KEY}
    chosen = next((value for key, value in settings.items() if key not in others), None)
    if chosen is None or not game.presets:
        return dict(settings)
    import tomllib  # only a preset pays for these
    from importlib.resources import files

    name = readers.read(KEY, chosen, readers.one_of(*game.presets))
    return (
        dict(flattened(tomllib.loads(files(game.presets[name]).joinpath(f"{name}.toml").read_text("utf-8")))) | others
    )


def without_presets(game: Game, command: Command) -> Command:
    """The log keeps a preset's values, so that a later release can change the preset and not the campaign."""
    match command:
        case Init():
            return structs.replace(command, house_rules=spelled_out(game, command.house_rules))
        case SetHouseRules():
            return SetHouseRules(spelled_out(game, command.changes))
        case Amend() | Insert():
            return structs.replace(command, new=without_presets(game, command.new))
    return command
