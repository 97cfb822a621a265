"""The ranges of a table that is rolled on, such as `1-4`, checked for holes and overlaps."""

import re
from collections.abc import Mapping

from ledger.games.language.compiling.faults import fault
from ledger.games.language.play.book import HitTable
from ledger.model import limits
from ledger.model.dice import Dice, plain_dice

_RANGE = re.compile(r"([0-9]{1,5})(?:\s*[-–]\s*([0-9]{1,5}))?")  # noqa: RUF001


def by_total(key: str, ranges: Mapping[str, str], dice: Dice, *, beyond: bool = False) -> dict[int, str]:
    """Return the row for each total, given each row's ranges. With `beyond`, a bonus may reach rows past the dice."""
    rows: dict[int, str] = {}
    for row, text in ranges.items():
        for part in text.split(","):
            found = _RANGE.fullmatch(part.strip())
            if not found or not int(found[1]) <= int(found[2] or found[1]) <= limits.NUMBER:
                raise fault(f"{key}.{row}", f"{part.strip()[:40]!r} is not a total, or a range such as 1-4")
            for total in range(int(found[1]), int(found[2] or found[1]) + 1):
                if total in rows:
                    raise fault(f"{key}.{row}", f"{total} belongs to {rows[total]} already")
                if not (beyond or dice.low <= total <= dice.high):
                    raise fault(f"{key}.{row}", f"{dice.label} cannot give {total}")
                rows[total] = row
    every = range(min([dice.low, *rows]), max([dice.high, *rows]) + 1)
    if (hole := next((total for total in every if total not in rows), None)) is not None:
        raise fault(key, f"nothing is listed for a roll of {hole} on {dice.label}")
    return rows


def table_of(ranges: Mapping[str, str]) -> HitTable:
    """Return the table of a body that was typed with `add --body`. Its die has as many sides as its highest total."""
    totals = [int(total) for text in ranges.values() for total in re.findall(r"[0-9]{1,4}", text)]
    sides = max([1, *totals])
    dice = plain_dice(1, sides)
    return HitTable(dice, by_total("body", ranges, dice))
