"""Reading of a game, given its name or its file."""

import os

from ledger import Invalid, read_game
from ledger.engine.game import Game
from ledger.games.catalog import game_named
from wounds.inputs.text import read_text


def is_a_file(typed: str) -> bool:
    """Return whether a game was given as a file, or as `-` for standard input. No game's name has a dot or a slash."""
    return typed == "-" or any(mark in typed for mark in (".", "/", os.sep))


def game_from(typed: str | None, after: Game | None = None) -> Game:
    if typed is None or not is_a_file(typed):
        return game_named(typed)
    try:
        return read_game(read_text(typed), after)
    except Invalid as fault:
        raise fault.within(f"{typed}: ") from None
