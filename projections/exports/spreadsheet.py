"""The CSV export, with one row per event."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import structs

from ledger.model import events, names
from ledger.model.facts import REFEREE
from projections.blame import Blame
from projections.exports.selection import Selection
from projections.narration import Line, Narrator

COLUMNS = (
    "entry", "session", "real_time_utc", "game_time", "game_seconds", "event", "rule", "character", "location", "by",
    "damage_before", "damage_after", "severity", "roll", "dice", "roll_source", "origin_entry", "text", "note",
    "author", "audience",
)  # fmt: skip
# Matches wherever a formula could start, even in a spreadsheet that splits at semicolons or tabs and ignores quotes.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def write(selection: Selection) -> Iterator[str]:
    buffer = io.StringIO("\ufeff")  # without a byte order mark, Excel misreads accents
    buffer.seek(1)
    writer, narrator = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC), selection.recorder
    writer.writerow(COLUMNS)
    for passage in selection.passages():
        entry, recorded = passage.step.entry, passage.recorded
        first = entry, passage.session, recorded.replace("T", " ").removesuffix("+00:00")
        last = None if narrator.for_players else _as_text(passage.note), _as_text(passage.author), selection.audience
        for event in passage.step.events:
            wanted = not selection.names or event.subject in selection.names
            if wanted and (line := narrator.line(event, entry, recorded)):
                seen = narrator.seen(event)
                if (
                    isinstance(event, events.Died)
                    and event.cause != REFEREE
                    and not (blame := Blame(narrator.reader, passage, event)).struck(event.origin)
                ):
                    seen = structs.replace(seen, origin=blame.origin())  # and not a save that someone typed
                writer.writerow((*first, *_cells(seen, line, narrator), *last))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _cells(event: events.Event, line: Line, narrator: Narrator) -> tuple[object, ...]:
    """Return the columns from `game_time` to `text`."""
    by = event.doer if isinstance(event, events.CharacterEvent) else getattr(event, "medic", None)
    damage: tuple[object, ...] = (None, None, None)
    dice = damage
    if not (narrator.for_players and line.who and narrator.is_npc(line.who)):
        if (reading := narrator.game.gist(event).reading) and reading.before is not None:
            damage = reading.before, reading.after, _as_text(reading.state)
        if (roll := getattr(event, "roll", None)) and narrator.shows_dice(event):
            # A spreadsheet would read 3-6 as a date.
            dice = roll.value, _as_text(roll.dice) if "d" in roll.dice else f"{roll.low} to {roll.high}", roll.source
    about = map(_as_text, (line.rule, line.who, line.location, by))
    origin = getattr(event, "origin", None) or None
    return _as_text(line.time), line.at, line.event, *about, *damage, *dice, origin, _as_text(line.full)


@lru_cache(1024)
def _as_text(cell: str | None) -> str | None:
    if cell is None or (cell[:1].isalnum() and cell.isprintable() and ";" not in cell):
        return cell
    return _BEFORE_A_FORMULA.sub("'", names.UNPRINTABLE.sub("\ufffd", cell))
