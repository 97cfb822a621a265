"""Conversion of a plug-in's commands to and from the form stored in the log."""

import msgspec

from ledger.engine.game import Game
from ledger.errors import MissingPlugin
from ledger.model.commands import Command, PluginCommand
from ledger.model.commands.fields import name_of
from ledger.model.commands.spelling import spell


def as_stored(command: Command) -> Command:
    if not command.from_plugin:
        return command
    return PluginCommand(command.from_plugin, spell(command), msgspec.to_builtins(command))


def to_decide(game: Game, command: Command) -> Command:
    """Unwrap a stored plug-in command. Raises `MissingPlugin` if no installed plug-in can run it."""
    if not isinstance(command, PluginCommand):
        return command
    needs = f"`{command.line}` cannot be decided without the plug-in {command.plugin}"
    kind = game.story_commands.get(str(command.data.get("command")))
    if kind is None:
        raise MissingPlugin(f"{needs}, which is not installed")
    try:
        return msgspec.convert(command.data, kind)
    except msgspec.ValidationError as error:
        raise MissingPlugin(f"{needs}, and the one installed has another `{name_of(kind)}` ({error})") from None
