"""Dice thrown at the table, put into the commands of a piece of advice or a missed chance."""

from collections.abc import Sequence

from msgspec import structs

from ledger import Invalid
from ledger.engine.game import Game
from ledger.engine.wrapping import as_played
from ledger.model import words
from ledger.model.commands import Command
from ledger.model.commands.corrections import Insert
from ledger.model.commands.fields import fields_of


def with_throws(game: Game, commands: Sequence[Command], throws: Sequence[int]) -> list[Command]:
    """Return the commands with the throws filled in, in order: one for the first roll of each command that rolls."""
    left, given = list(throws), []
    for command in commands:
        inner = as_played(game, command.new if isinstance(command, Insert) else command)
        field = next((it.name for it in fields_of(type(inner)) if it.is_roll), None)
        if field and left:
            inner = structs.replace(inner, **{field: left.pop(0)})
            command = structs.replace(command, new=inner) if isinstance(command, Insert) else inner
        given.append(command)
    if left:
        raise Invalid(f"it takes {words.count(len(throws) - len(left), 'throw')}, not {len(throws)}", field="roll")
    return given
