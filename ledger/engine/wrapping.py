"""Conversion of the commands of a plug-in, or of a game's file, to and from the form stored in the log."""

import msgspec

from ledger.engine.codec import as_read_back
from ledger.engine.game import Game
from ledger.errors import MissingPlugin, Refused
from ledger.model.commands import Command
from ledger.model.commands.fields import name_of
from ledger.model.commands.spelling import spell
from ledger.model.commands.wrapped import Act, PluginCommand, Wrapped


class NotInGame(Refused):
    """A stored command does not fit the game as it is defined at that point of the story."""


def as_stored(command: Command) -> Command:
    if command.from_plugin:
        return PluginCommand(spell(command), msgspec.to_builtins(command), command.from_plugin)
    return Act(spell(command), as_read_back(command)) if command.from_file else command


def to_decide(game: Game, command: Command) -> Command:
    """Unwrap a stored command. Raises `MissingPlugin` or `NotInGame` if the game has no such command."""
    if not isinstance(command, Wrapped):
        return command
    kind = game.story_commands.get(str(command.data.get("command")))
    try:
        if kind:
            return msgspec.convert(command.data, kind)
        why = "which is not installed"
    except msgspec.ValidationError as error:
        why = f"and the one installed has another `{name_of(kind or command)}` ({error})"
    if isinstance(command, PluginCommand):
        raise MissingPlugin(f"`{command.line}` cannot be decided without the plug-in {command.plugin}, {why}")
    raise NotInGame(f"`{command.line}` is not a command of {game.name} at that point")
