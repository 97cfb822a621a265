"""The ranges of a table that is rolled on, such as `1-4`, checked for holes and overlaps."""

import re
from collections.abc import Mapping

from ledger.games.language.compiling.faults import fault
from ledger.games.language.compiling.terms import LARGEST
from ledger.games.language.play.book import HitTable
from ledger.model import limits
from ledger.model.dice import Dice, plain_dice

_RANGE = re.compile(r"([0-9]{1,5})(?:\s*[-–]\s*([0-9]{1,5})|(\+))?")  # noqa: RUF001


def spans_of(key: str, text: str) -> list[range]:
    """Read ranges such as `1-4, 6` or `13+`."""
    spans = []
    for part in text.split(","):
        found = _RANGE.fullmatch(part.strip())
        if not found or not int(found[1]) <= int(found[2] or found[1]) <= limits.NUMBER:
            raise fault(key, f"{part.strip()[:40]!r} is not a total, or a range such as 1-4")
        spans.append(range(int(found[1]), LARGEST + 1 if found[3] else int(found[2] or found[1]) + 1))
    return spans


def by_total(key: str, ranges: Mapping[str, str], dice: Dice | None, *, beyond: bool = False) -> dict[int, str]:
    """Return the row for each total, given each row's ranges. With `beyond`, a bonus may reach rows past the dice."""
    rows: dict[int, str] = {}
    for row, text in ranges.items():
        for span in spans_of(f"{key}.{row}", text):
            is_open = span.stop > LARGEST
            for total in range(span.start, max(span.start, dice.high if dice else 0) + 1) if is_open else span:
                if total in rows:
                    raise fault(f"{key}.{row}", f"{total} belongs to {rows[total]} already")
                if dice and not (beyond or dice.low <= total <= dice.high):
                    raise fault(f"{key}.{row}", f"{dice.label} cannot give {total}")
                rows[total] = row
    if not (every := [*rows, *([max(0, dice.low), dice.high] if dice else [])]):
        raise fault(key, "it needs a row")
    skipped = set(range(dice.low, dice.high + 1)).difference(dice.totals) if dice else ()
    if holes := [it for it in range(min(every), max(every) + 1) if it not in rows and it not in skipped]:
        tens = ": for tens and units, write 1d6x10+1d6" if dice and dice.label == "1d66" else ""
        raise fault(key, f"nothing is listed for a roll of {holes[0]}{f' on {dice.label}' if dice else ''}{tens}")
    return rows


def table_of(ranges: Mapping[str, str]) -> HitTable:
    """Return the table of a body that was typed with `add --body`. Its die has as many sides as its highest total."""
    totals = [int(total) for text in ranges.values() for total in re.findall(r"[0-9]{1,4}", text)]
    sides = max([1, *totals])
    dice = plain_dice(1, sides)
    return HitTable(dice, by_total("body", ranges, dice))
