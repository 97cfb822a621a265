"""The entries that one command wrote for its several targets."""

from itertools import takewhile

import msgspec

from ledger.engine.wrapping import as_played
from ledger.errors import Refused
from ledger.model.commands import Command
from ledger.model.commands.corrections import Insert
from ledger.model.commands.fields import fields_of, patient_of
from ledger.storage.store import Store
from ledger.timeline.changes import steps_of
from ledger.timeline.looking_back import world_before


def fellows_of(store: Store, entry: int) -> dict[str, int]:
    """Return the entry that still stands for each target of the command that wrote this one, in their order.

    It is empty if that command had one target.
    """
    if not (steps_of(store, entry) and (action := store.log.action_of(entry))):
        return {}
    game, codec = world_before(store, entry).game, store.log.game.codec
    rows = takewhile(lambda row: row.action == action, store.log.rows(action))
    try:
        shared = {row.entry: _without_its_target(as_played(game, _given(row.decode(codec).command))) for row in rows}
    except Refused:  # the action changed the game, so it was no single command
        return {}
    alike = (step for number, it in shared.items() if it == shared[entry] for step in steps_of(store, number))
    found = {name: step.entry for step in alike if (name := patient_of(step.command))}
    return found if len(found) > 1 and entry in found.values() else {}


def _given(command: Command) -> Command:
    return command.new if isinstance(command, Insert) else command


def _without_its_target(command: Command) -> object:
    """Return what all the targets of a command share. Whoever has the turn is not named as hitting themselves."""
    own = {it.key for it in fields_of(type(command)) if it.role in ("targets", "location", "medic")}
    own |= {"name", "by", "part_of"}
    return {key: value for key, value in msgspec.to_builtins(command).items() if key not in own}
