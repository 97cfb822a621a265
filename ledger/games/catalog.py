"""The games that a campaign can be played by: those written in Python, those that ship as files, and anyone's file."""

from functools import cache
from typing import TYPE_CHECKING

from msgspec import structs

from ledger.engine.game import Game
from ledger.engine.gate import command_from
from ledger.engine.presets import spelled_out
from ledger.errors import Invalid
from ledger.games.classic import classic
from ledger.model import names
from ledger.model.commands.base import Command
from ledger.model.commands.corrections import Amend, Insert
from ledger.model.commands.setup import Init, SetHouseRules, UseGame

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

DEFAULT = classic  # the game of a campaign that names none
_INSTALLED = {DEFAULT.name: DEFAULT}


def install(game: Game) -> Game:
    """Register a game, so that this process can create and open its campaigns."""
    if _INSTALLED.setdefault(game.name, game) is not game:
        raise ValueError(f"there is already a game named {game.name}")
    return game


def game_names() -> list[str]:
    """Return the names of the games that ship."""
    return [*_INSTALLED, *_shipped()]


def game_named(name: str | None) -> Game:
    if name is None:
        return DEFAULT
    if name not in _INSTALLED:
        name = names.match_slug(name, game_names(), "a game that is installed")
    return _INSTALLED.get(name) or stored_game(_shipped_in_full(name))


def read_game(text: str, after: Game | None = None) -> Game:
    """Make a game from the text of a new TOML file. Raises `Invalid`, naming each key at fault.

    If it is to be played `after` another game, it may keep that one's names, even those that have been taken since.
    """
    from ledger.games.language.compiler import linted  # imported late, so that classic campaigns start faster

    return linted(text, after.definition if after else None, _shipped_in_full)


def stored_game(text: str) -> Game:
    """Make a game from a text that was accepted once. It is only compiled, so that no later check can refuse it."""
    from ledger.games.language.compiler import load

    return load(text)[0]


def self_contained(played: Game, command: Command) -> Command:
    """Write out in full the preset or the game that a command names, so that the log depends on no file."""
    match command:
        case Init():
            return structs.replace(command, house_rules=spelled_out(played, command.house_rules))
        case SetHouseRules():
            return SetHouseRules(spelled_out(played, command.changes))
        case UseGame():
            return _with_definition(played, command)
        case Amend() | Insert():
            return structs.replace(command, new=self_contained(played, command.new))
    return command


def _with_definition(played: Game, command: UseGame) -> UseGame:
    if not (command.definition or command.game):
        raise Invalid("say which game: its name, or its file", field="game")
    game = read_game(command.definition, played) if command.definition else game_named(command.game)
    if game.definition is None:
        raise Invalid(f"{game.name} is written in Python, and a campaign can change only to a game that is a file")
    return UseGame(game.name, game.definition)


@cache
def _shipped_in_full(name: str) -> str:
    """Return a shipped game's text, merged with that of any game that it extends."""
    from ledger.games.language.compiling.faults import Faults
    from ledger.games.language.extending import in_full

    return in_full(_shipped_text(name), _shipped_in_full, Faults())


def _shipped_text(name: str) -> str:
    files = _shipped()
    return files[names.match_slug(name, files, "a game that ships as a file")].read_text("utf-8")


def _shipped() -> dict[str, "Traversable"]:
    from importlib.resources import files

    found = (file for file in files("ledger.games.library").iterdir() if file.name.endswith(".toml"))
    return {
        file.name.removesuffix(".toml"): file
        for file in sorted(found, key=lambda file: file.name.removesuffix(".toml"))
    }


def read_command(data: object, game: Game = DEFAULT) -> Command:
    """Make a command from JSON text or its decoded form. Raises `Invalid`, naming the field at fault."""
    return command_from(game, data)
