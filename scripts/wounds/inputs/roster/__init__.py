"""A party or a bestiary, from whatever a referee has: a table, a workbook, a Foundry actor or stat blocks."""

import re
from itertools import islice
from typing import Any, NamedTuple

from ledger import BadFile
from ledger.errors import Option
from ledger.model import limits
from wounds.inputs.roster import columns, foundry, stat_blocks, tables, workbooks
from wounds.inputs.roster.headings import has_a_measure
from wounds.inputs.roster.numbering import NamesUsed, names_used, numbered
from wounds.inputs.roster.reading import Choices, Reading
from wounds.inputs.text import as_text

__all__ = ["Choices", "NamesUsed", "Roster", "names_used", "read_roster"]

_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # it comes along when a roster is copied from a chat
_WE_NEED = (
    "no row has a column headed Name, and no paragraph a stat block. Give a table with a header such as Name,ST,Hits (",
    Option("column"),
    " who=name maps another heading), or blocks such as 'Wolf, ST 10, DX 14'",
)


class Roster(NamedTuple):
    """`rows` are the fields of `RosterRow`s. `remarks` say how the file was read, and what in it was ignored."""

    rows: list[dict[str, Any]]
    remarks: list[str]


def read_roster(data: bytes, choices: Choices, used: NamesUsed = tuple) -> Roster:
    """Read a roster's rows. Raises `BadFile`, naming the row and the column at fault."""
    reading = Reading(choices)
    rows = list(islice(numbered(_rows(data, reading), choices, used), limits.CHARACTERS_IN_PLAY + 1))
    if len(rows) > limits.CHARACTERS_IN_PLAY:
        raise BadFile(f"a roster can list {limits.CHARACTERS_IN_PLAY:,} characters at the most: see ", Option("only"))
    for row in rows:
        row |= {flag: True for flag in ("npc", "mook", "hidden") if getattr(choices, flag)}
        if choices.mook or choices.hidden:
            row.pop("npc", None)  # they imply it, whatever the file says
    reading.finish()
    return Roster(rows, reading.remarks)


def _rows(data: bytes, reading: Reading) -> list[dict[str, Any]]:
    if workbooks.is_workbook(data):
        return columns.rows_of([tables.chosen_sheet(workbooks.sheets(data), reading)], reading)
    if reading.choices.sheet:
        raise BadFile(Option("sheet"), " is for a workbook, and this is none")
    text = _CODE_FENCE.sub("", as_text(data, "it"))
    if foundry.is_json(text):
        return foundry.rows_of(text, reading)
    found = tables.in_text(text, reading)
    # A table without ST or hits may be for changing sheets, or only a price list among the stat blocks.
    is_a_csv = any(table.separator not in ("", "|") and table.header[1:] for table in found)
    if not is_a_csv and stat_blocks.has_any(text):
        if not any(has_a_measure(table.header, reading) for table in found):
            return stat_blocks.rows_of(text, reading)
        reading.remarks.append("reading the table, and ignoring whatever stat blocks are beside it")
    if not found:
        raise BadFile(*_WE_NEED)
    return columns.rows_of(found, reading)
