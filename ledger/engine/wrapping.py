"""The log keeps a command of a plug-in, or of a game's file, in a wrapper, so that it can be read without them.

A command is wrapped as it is stored or published, and unwrapped when it is read back to be decided.
"""

import msgspec
from msgspec import structs

from ledger.engine.codec import as_read_back
from ledger.engine.game import Game
from ledger.errors import MissingPlugin, Refused
from ledger.model.commands import Command
from ledger.model.commands.corrections import CHANGE_THE_PAST, Amend, Insert
from ledger.model.commands.fields import name_of
from ledger.model.commands.spelling import spell
from ledger.model.commands.wrapped import Act, PluginCommand, Wrapped


class NotInGame(Refused):
    """A stored command does not fit the game as it is defined at that point of the story."""


def as_stored(command: Command) -> Command:
    if isinstance(command, Amend | Insert):
        return structs.replace(command, new=as_stored(command.new))
    if command.from_plugin:
        return PluginCommand(spell(command), msgspec.to_builtins(command), command.from_plugin)
    return Act(spell(command), as_read_back(command)) if command.from_file else command


def as_played(game: Game, command: Command) -> Command:
    """Return a command that was stored, or made for another version of the game, as one of this game's own.

    Raises `MissingPlugin` or `NotInGame` if the game has no such command.
    """
    if type(command) in game.play.handlers or isinstance(command, CHANGE_THE_PAST):
        return command
    data = command.data if isinstance(command, Wrapped) else as_read_back(command)
    kind = game.story_commands.get(str(data.get("command")))
    try:
        if kind:
            return msgspec.convert(data, kind)
        why = "which is not installed"
    except msgspec.ValidationError as error:
        why = f"and the one installed has another `{name_of(kind or command)}` ({error})"
    if isinstance(command, PluginCommand):
        raise MissingPlugin(f"`{command.line}` cannot be decided without the plug-in {command.plugin}, {why}")
    raise NotInGame(f"`{spell(command)}` is not a command of {game.name} at that point")
