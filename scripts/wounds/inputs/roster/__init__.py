"""A party or a bestiary, from whatever a referee has: a table, a workbook, stat blocks, JSON or YAML."""

import re
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from ledger import Refused
from ledger.engine.game import Game
from ledger.errors import Option
from ledger.games.catalog import DEFAULT
from ledger.model import limits, names
from ledger.model.commands.spelling import quoted
from ledger.model.progress import counted
from wounds.inputs.roster import columns, formats
from wounds.inputs.roster.numbering import NamesUsed, names_used, numbered
from wounds.inputs.roster.reading import Candidate, Choices, RosterReading, faulty, require_few

__all__ = ["Choices", "NamesUsed", "ReadRoster", "names_used", "read_roster"]


class ReadRoster(NamedTuple):
    """`rows` are the fields of `RosterRow`s. `remarks` say how the file was read, and what in it was ignored."""

    rows: list[dict[str, Any]]
    remarks: list[str]


def read_roster(data: bytes, choices: Choices, used: NamesUsed = lambda: None, game: Game = DEFAULT) -> ReadRoster:
    """Read a roster's rows. Raises `BadFile`, naming the row and the column at fault."""
    reading = RosterReading(choices, game)
    in_tables, listed = formats.contents(data, reading)
    rows = list(
        islice(numbered(_with_listed(in_tables, listed, reading), choices, used), limits.CHARACTERS_IN_PLAY + 1)
    )
    require_few(len(rows))
    for row in rows:
        row |= {flag: True for flag in ("npc", "mook", "hidden") if getattr(choices, flag)}
        if choices.mook or choices.hidden:
            row.pop("npc", None)  # they imply it, whatever the file says
    is_an_index = any(names.fold(it["name"]) in reading.in_blocks for it in in_tables)
    rows = _sound(rows, {it.get("row") for it in in_tables if not is_an_index}, reading, used)
    reading.finish()
    return ReadRoster(rows, reading.remarks)


def _with_listed(rows: list[dict[str, Any]], listed: list[Candidate], reading: RosterReading) -> list[dict[str, Any]]:
    """Return the rows of tables, and one for each block or record that is wanted.

    A bestiary may have a creature twice. The second then adds to the first, unless they disagree.
    """
    wanted = [it for it in listed if reading.wants(it.name)]
    if rows:  # beside a table, a score with no name above it is more likely a note than a creature
        reading.ignore("nameless stat block", [f"at line {it.line}" for it in wanted if not it.name])
        wanted = [it for it in wanted if it.name]
    rows, by_name = rows.copy(), {names.fold(row["name"]): row for row in rows}
    for name, line, fields in counted("Reading the roster", wanted):
        try:
            own = {key: it for key, it in fields().items() if it is not None and key not in ("name", "row")}
        except Refused as fault:
            raise faulty(name, f"line {line}: " * bool(line), *fault.parts) from None
        if (first := by_name.get(names.fold(name))) is None:
            rows.append(by_name.setdefault(names.fold(name), {"name": name, "row": line} | own))
        elif all(first.get(key, value) == value for key, value in own.items()):
            first |= own
        else:
            reading.remarks.append(f"leaving out a second {name}{f', at line {line}' * bool(line)}, unlike the first")
    return rows


def _sound(
    rows: list[dict[str, Any]], in_tables: set[int | None], reading: RosterReading, used: NamesUsed
) -> list[dict[str, Any]]:
    """Refuse a newcomer who could not join, while the file's own headings are still at hand to name.

    A block or a record, such as a ghost's with no hit points, is only left out, as long as some others can join.
    So is a row of a table that is an index of the blocks.
    """
    known = cache(lambda: None if (found := used()) is None else set(map(names.fold, found)))
    sound, faults = [], []
    for row in counted("Checking the roster", rows):
        try:
            columns.try_alone(row, reading)
        except Refused as refusal:
            reason = re.sub(r"^row [0-9]+, ", "", str(refusal))
            # A row for someone in play may well have only a few cells.
            if (taken := known()) is not None and names.fold(row["name"]) not in taken:
                place = f"{'row' if row['row'] in in_tables else 'line'} {row['row']}, " * bool(row["row"])
                faults.append(faulty(row["name"], f"{place}{reason}", *_hint(row, reading)))
                if row["row"] in in_tables:
                    raise faults[-1] from None
                reading.remarks.append(f"leaving out {row['name'][: limits.NAME_LENGTH]}: {reason}")
                continue
        sound.append(row)
    if faults and (not sound or reading.choices.only):
        raise faults[0]
    return sound


def _hint(row: dict[str, Any], reading: RosterReading) -> list[str | Option]:
    """If a row has none of the game's measures, name the columns that might hold one."""
    if row.keys() & reading.words.game.setup.measures or not (unread := reading.unread("column")):
        return []
    example = quoted(f"{unread[0]}={reading.words.likeliest_measure}")
    return [f". If {names.listing(unread[:6], 'or')} holds it, say so, as in ", Option("column"), f" {example}"]
