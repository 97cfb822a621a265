"""Ready sets of house rules: the TOML files beside this one. `preset=NAME` stands for all that its file holds."""

from collections.abc import Mapping

from msgspec import structs

from ledger.commands import Command, Init, SetHouseRules
from ledger.corrections import Amend, Insert
from ledger.values.house_rules import Value, readers
from ledger.values.house_rules.toml import flattened

KEY = "preset"
NAMES = ("gritty", "heroic")


def spelled_out(settings: Mapping[str, Value]) -> dict[str, Value]:
    """The other settings win over the preset's."""
    others = {key: value for key, value in settings.items() if key.strip().lower() != KEY}
    chosen = next((value for key, value in settings.items() if key not in others), None)
    if chosen is None:
        return others
    import tomllib  # only a preset pays for these
    from importlib.resources import files

    name = readers.read(KEY, chosen, readers.one_of(*NAMES))
    return dict(flattened(tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8")))) | others


def without_presets(command: Command) -> Command:
    """The log keeps a preset's values, so that a later release can change the preset and not the campaign."""
    match command:
        case Init():
            return structs.replace(command, house_rules=spelled_out(command.house_rules))
        case SetHouseRules():
            return SetHouseRules(spelled_out(command.changes))
        case Amend() | Insert():
            return structs.replace(command, new=without_presets(command.new))
    return command
