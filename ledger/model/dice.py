"""Dice notation: parsing it and rolling it."""

import re
from functools import lru_cache
from hashlib import shake_256
from itertools import accumulate

from msgspec import Struct

from ledger.errors import Invalid
from ledger.model import limits

_NOTATION = re.compile(r"([0-9]{0,9})d([0-9]{0,9})([+-][0-9]{1,9})?")


class Dice(Struct, frozen=True):
    """So many dice of so many sides, plus a number. A total below 0 counts as 0."""

    label: str
    number: int
    sides: int
    plus: int = 0

    @property
    def low(self) -> int:
        return max(0, self.number + self.plus)

    @property
    def high(self) -> int:
        return max(0, self.number * self.sides + self.plus)

    def throw(self, key: str) -> int:
        return max(0, sum(self.faces(key)) + self.plus)

    def faces(self, key: str) -> tuple[int, ...]:
        # Use a hash, not `random`, so that every future Python version gives the same numbers.
        stream = shake_256(key.encode()).digest(8 * self.number)
        return tuple(int.from_bytes(stream[at : at + 8]) % self.sides + 1 for at in range(0, len(stream), 8))

    def faces_of(self, total: int) -> tuple[int, ...]:
        """Return the faces that make a total, or none if it can be made in several ways."""
        shown = total - self.plus
        if total == 0 or not (self.number == 1 or shown in (self.number, self.number * self.sides)):
            return ()
        return (shown // self.number,) * self.number

    def chances(self) -> dict[int, float]:
        """Return the probability of each total."""
        return _chances(self)


@lru_cache(64)
def _chances(dice: Dice) -> dict[int, float]:
    ways = [1]  # of making each sum, from the lowest up
    for _ in range(dice.number):
        running = [0] * dice.sides + list(accumulate(ways + [0] * (dice.sides - 1)))
        ways = [after - before for before, after in zip(running, running[dice.sides :], strict=False)]
    chances: dict[int, float] = {}
    for total, count in enumerate(ways, dice.number + dice.plus):
        chances[max(0, total)] = chances.get(max(0, total), 0) + count / dice.sides**dice.number
    return chances


def between(low: int, high: int) -> Dice:
    """Return dice that give each whole number from `low` to `high` with equal probability."""
    return Dice(f"{low}-{high}", 1, high - low + 1, low - 1)


def six_sided(number: int) -> Dice:
    return Dice(f"{number}d6", number, 6)


@lru_cache(64)
def parse_dice(text: str, what: str = "damage") -> Dice:
    """Parse dice such as `2d6+1`, `d8`, or `3d` (three six-sided dice)."""
    found = _NOTATION.fullmatch("".join(text.lower().split()))
    if not found or not (found[1] or found[2]):
        raise Invalid(f"{what} is a whole number from 0 to {limits.NUMBER:,}, or dice such as 2d6+1, not {text!r}")
    number, sides, plus = int(found[1] or 1), int(found[2] or 6), int(found[3] or 0)
    dice = Dice(f"{number}d{sides}{f'{plus:+}' if plus else ''}", number, sides, plus)
    if not (1 <= number <= limits.DICE and 1 <= sides <= limits.NUMBER and dice.high <= limits.NUMBER):
        raise Invalid(f"{text!r}: roll 1 to {limits.DICE} dice that can show {limits.NUMBER:,} at the most")
    return dice
