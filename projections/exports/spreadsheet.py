"""The CSV export, with one row per event."""

import csv
import io
import re
from collections.abc import Iterator

from ledger import Passage
from ledger.model import events, names
from projections.exports.selection import Selection
from projections.narration import Line, Narrator

COLUMNS = (
    "entry", "session", "real_time_utc", "game_time", "game_seconds", "event", "rule", "character", "location", "by",
    "damage_before", "damage_after", "severity", "roll", "dice", "roll_source", "origin_entry", "text", "note",
    "author",
)  # fmt: skip
# Matches wherever a formula could start, even in a spreadsheet that splits at semicolons or tabs and ignores quotes.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def write(selection: Selection) -> Iterator[str]:
    buffer = io.StringIO("\ufeff")  # without a byte order mark, Excel misreads accents
    buffer.seek(1)
    writer, narrator = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC), selection.narrator
    writer.writerow(COLUMNS)
    for passage in selection.passages():
        for event in passage.step.events:
            wanted = not selection.names or event.subject in selection.names
            if wanted and (line := narrator.line(event, passage.step.entry, passage.recorded)):
                cells = _cells(passage, narrator.seen(event), line, narrator)
                writer.writerow(_as_text(cells.get(column)) for column in COLUMNS)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _cells(passage: Passage, event: events.Event, line: Line, narrator: Narrator) -> dict[str, object]:
    cells: dict[str, object] = {
        "entry": line.entry,
        "session": passage.session,
        "real_time_utc": line.recorded.replace("T", " ").removesuffix("+00:00"),
        "game_time": line.time,
        "game_seconds": line.at,
        "event": line.event,
        "rule": line.rule,
        "character": line.who,
        "location": line.location,
        "by": event.doer if isinstance(event, events.CharacterEvent) else getattr(event, "medic", None),
        "origin_entry": getattr(event, "origin", None) or None,
        "text": line.full,
        "author": passage.author,
    }
    if not narrator.for_players:
        cells["note"] = passage.note
    elif line.who and narrator.is_npc(line.who):
        return cells
    if (reading := narrator.game.gist(event).reading) and reading.before is not None:
        cells |= {"damage_before": reading.before, "damage_after": reading.after, "severity": reading.state}
    if (roll := getattr(event, "roll", None)) and narrator.shows_dice(event):
        # A spreadsheet would read 3-6 as a date.
        dice = roll.dice if "d" in roll.dice else f"{roll.low} to {roll.high}"
        cells |= {"roll": roll.value, "dice": dice, "roll_source": roll.source}
    return cells


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return _BEFORE_A_FORMULA.sub("'", names.UNPRINTABLE.sub("\ufffd", cell))
