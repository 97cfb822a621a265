"""A party or a bestiary, from whatever a referee has: a table, a workbook, a Foundry actor or stat blocks."""

import re
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from ledger import BadFile, Refused
from ledger.engine.game import Game
from ledger.errors import Option
from ledger.games.catalog import DEFAULT
from ledger.model import limits, names
from ledger.model.commands.spelling import quoted
from wounds.inputs.roster import columns, foundry, labelled_blocks, stat_blocks, tables, workbooks
from wounds.inputs.roster.headings import has_a_measure
from wounds.inputs.roster.numbering import NamesUsed, names_used, numbered
from wounds.inputs.roster.reading import Choices, RosterReading, faulty
from wounds.inputs.text import as_text

__all__ = ["Choices", "NamesUsed", "ReadRoster", "names_used", "read_roster"]

_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # it comes along when a roster is copied from a chat


class ReadRoster(NamedTuple):
    """`rows` are the fields of `RosterRow`s. `remarks` say how the file was read, and what in it was ignored."""

    rows: list[dict[str, Any]]
    remarks: list[str]


def read_roster(data: bytes, choices: Choices, used: NamesUsed = lambda: None, game: Game = DEFAULT) -> ReadRoster:
    """Read a roster's rows. Raises `BadFile`, naming the row and the column at fault."""
    reading = RosterReading(choices, game)
    rows = list(islice(numbered(_rows(data, reading), choices, used), limits.CHARACTERS_IN_PLAY + 1))
    if len(rows) > limits.CHARACTERS_IN_PLAY:
        raise BadFile(f"a roster can list {limits.CHARACTERS_IN_PLAY:,} characters at the most: see ", Option("only"))
    for row in rows:
        row |= {flag: True for flag in ("npc", "mook", "hidden") if getattr(choices, flag)}
        if choices.mook or choices.hidden:
            row.pop("npc", None)  # they imply it, whatever the file says
    _require_sound(rows, reading, used)
    reading.finish()
    return ReadRoster(rows, reading.remarks)


def _rows(data: bytes, reading: RosterReading) -> list[dict[str, Any]]:
    if workbooks.is_workbook(data):
        return columns.rows_of([tables.chosen_sheet(workbooks.sheets(data), reading)], reading)
    if reading.choices.sheet:
        raise BadFile(Option("sheet"), " is for a workbook, and this is none")
    text = _CODE_FENCE.sub("", as_text(data, "it")).rstrip("\r\n") + "\n"
    from_a_file = reading.words.game.definition is not None
    if foundry.is_json(text):
        if from_a_file:
            raise BadFile(f"a Foundry actor can be read only into {DEFAULT.name}: give a table or a stat block")
        return foundry.rows_of(text, reading)
    found = tables.in_text(text, reading)
    # A table without the game's measures may be for changing sheets, or only a price list among the stat blocks.
    is_a_csv = any(table.separator not in ("", "|") and table.header[1:] for table in found)
    if not is_a_csv and (labelled_blocks if from_a_file else stat_blocks).has_any(text, reading):
        if not any(has_a_measure(table.header, reading) for table in found):
            return (labelled_blocks.rows_of if from_a_file else stat_blocks.rows_of)(text, reading)
        reading.remarks.append("reading the table, and ignoring whatever stat blocks are beside it")
    if not found:
        raise _no_roster(text, reading)
    return columns.rows_of(found, reading)


def _no_roster(text: str, reading: RosterReading) -> BadFile:
    first = re.split(r"[,;\t|]", text.strip(" \n|").partition("\n")[0])
    mapping = quoted(f"{first[0].strip()[:40]}=name")
    hint: list[str | Option] = [" (", Option("column"), f" {mapping} maps that heading)"] if first[1:] else []
    return BadFile(
        "no row has a column headed Name, and no paragraph a stat block. ",
        f"Give a table with a header such as {reading.words.header}",
        *hint,
        f", or stat blocks that have a name and {reading.words.measures_in_words}",
    )


def _require_sound(rows: list[dict[str, Any]], reading: RosterReading, used: NamesUsed) -> None:
    """Refuse a newcomer who could not join, while the file's own headings are still at hand to name."""
    known = cache(lambda: None if (found := used()) is None else set(map(names.fold, found)))
    for number, row in enumerate(rows, 1):
        try:
            columns.try_alone(row, reading)
        except Refused as refusal:
            # A row for someone in play may well have only a few cells.
            if (taken := known()) is not None and names.fold(row["name"]) not in taken:
                reason = re.sub(r"^row [0-9]+, ", "", str(refusal))
                raise faulty(row["name"], f"row {row.get('row', number)}, {reason}", *_hint(row, reading)) from None


def _hint(row: dict[str, Any], reading: RosterReading) -> list[str | Option]:
    """If a row has none of the game's measures, name the columns that might hold one."""
    if row.keys() & reading.words.game.setup.measures or not (unread := reading.unread("column")):
        return []
    example = quoted(f"{unread[0]}={reading.words.measures[-1]}")
    return [f". If {names.listing(unread[:6], 'or')} holds it, say so, as in ", Option("column"), f" {example}"]
