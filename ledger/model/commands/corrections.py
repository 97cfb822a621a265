"""The commands that change the past. Each is itself an entry: nothing is ever deleted or overwritten."""

from typing import Annotated, Any, TypeAlias

from ledger.model.commands.base import AnyCommand, Command, EntryNumber, Word, argument, option

_LAST_SESSION = "Take back everything since the newest `session start`. Given again, the session before."


class Undo(Command, frozen=True, tag="undo"):
    """Take back the newest action that stands: an entry, or all that were written together."""

    example = "undo 2"
    count: Annotated[EntryNumber | None, argument("How many actions; 1 if left out.")] = None
    last_session: Annotated[bool, option(_LAST_SESSION)] = False
    last_fight: Annotated[bool, option("Take back the newest fight, and everything since.")] = False


class Redo(Command, frozen=True, tag="redo"):
    """Reverse the last undo, so long as nothing else has been written since."""

    example = "redo"
    count: Annotated[EntryNumber | None, argument("How many actions; left out, the whole last undo.")] = None


class PartialCommand(Command, frozen=True, tag="part"):
    """An amend's `new`, where only some fields change. One that is null is dropped. The log keeps the whole command."""

    fields: dict[str, Any]


class Amend(Command, frozen=True, tag="amend"):
    """Change a part of an entry, or replace its whole command, and work out again everything after it."""

    example = "amend 5 --damage 4"
    entry: Annotated[EntryNumber, argument("The entry to change.")]
    new: Annotated[
        AnyCommand,
        argument("The command that it should have been, or only what differs, as in --name Bob.", "COMMAND", "command"),
    ]
    with_care: Annotated[bool, option("If a blow moves, also move the care that it got.")] = False
    all_targets: Annotated[bool, option("Change that part for each target of the command that wrote it.")] = False


class Insert(Command, frozen=True, tag="insert", kw_only=True):
    """Put a command into the past, after an entry or at a moment, and work out again everything after it."""

    example = "insert 5 cauterize Feldman left-arm --medic Merv"
    entry: Annotated[EntryNumber | None, argument("The entry that it follows.")] = None
    time: Annotated[
        Word | None, option('The moment instead, such as "Day 2 14:00". A span is cut there.', "MOMENT", "moment")
    ] = None
    new: Annotated[AnyCommand, argument("The command that was forgotten.", "COMMAND", "command")]
    alongside: Annotated[
        bool, option("With --time and a `wait` or `rest`: add no time, but lend its options to the time that passed.")
    ] = False


class Retract(Command, frozen=True, tag="retract"):
    """Take an entry out of the story, and work out again everything after it."""

    example = "retract 5"
    entry: Annotated[EntryNumber, argument("The entry to take out.")]


Correction: TypeAlias = Amend | Insert | Retract
CHANGE_THE_PAST = (Undo, Redo, Amend, Insert, Retract)
