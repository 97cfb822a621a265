"""The registry of installed games, one of which each campaign file names."""

from ledger.engine.game import Game
from ledger.engine.gate import command_from
from ledger.games.classic import classic
from ledger.model import names
from ledger.model.commands.base import Command

DEFAULT = classic  # the game of a campaign that names none
_INSTALLED = {DEFAULT.name: DEFAULT}


def install(game: Game) -> Game:
    """Register a game, so that this process can create and open its campaigns."""
    if _INSTALLED.setdefault(game.name, game) is not game:
        raise ValueError(f"there is already a game named {game.name}")
    return game


def game_named(name: str | None) -> Game:
    return DEFAULT if name is None else _INSTALLED[names.match_slug(name, _INSTALLED, "a game that is installed")]


def read_command(data: object, game: Game = DEFAULT) -> Command:
    """Make a command from JSON text or its decoded form. Raises `Invalid`, naming the field at fault."""
    return command_from(game, data)
