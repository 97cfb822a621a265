"""Dice notation: parsing it and rolling it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import shake_256
from itertools import accumulate, islice
from typing import NamedTuple

from msgspec import Struct

from ledger.errors import Invalid
from ledger.model import limits

_DICE = r"([0-9]{0,9})d([0-9]{0,9})(?:x([0-9]{1,4}))?"
_TERM = re.compile(rf"([+-])(?:{_DICE}|([0-9]{{1,9}}))")
_MULTIPLIED = re.compile(r"\((.+)\)x([0-9]{1,4})")
_MOST_TERMS = 8


class DiceSet(NamedTuple):
    """So many dice of so many sides, whose sum counts `times` over. That is negative for dice that are taken away."""

    number: int
    sides: int
    times: int = 1

    def spelled(self) -> str:
        factor = "" if abs(self.times) == 1 else f"x{abs(self.times)}"
        return f"{'-' if self.times < 0 else '+'}{self.number}d{self.sides}{factor}"


class Dice(Struct, frozen=True):
    """So many dice of so many sides, `times` over, with any `more` dice, plus a number. A total below 0 counts as 0."""

    label: str
    number: int
    sides: int
    plus: int = 0
    times: int = 1
    more: tuple[DiceSet, ...] = ()

    @property
    def terms(self) -> tuple[DiceSet, ...]:
        return (DiceSet(self.number, self.sides, self.times), *self.more)

    @property
    def is_simple(self) -> bool:
        return self.times == 1 and not self.more

    @property
    def low(self) -> int:
        return max(0, self.number + self.plus) if self.is_simple else self.total(self._extreme(high=False))

    @property
    def high(self) -> int:
        return max(0, self.number * self.sides + self.plus) if self.is_simple else self.total(self._extreme(high=True))

    def total(self, faces: Iterable[int]) -> int:
        left = iter(faces)
        return max(0, self.plus + sum(term.times * sum(islice(left, term.number)) for term in self.terms))

    def faces(self, key: str) -> tuple[int, ...]:
        # Use a hash, not `random`, so that every future Python version gives the same numbers.
        each = [term.sides for term in self.terms for _ in range(term.number)]
        stream = shake_256(key.encode()).digest(8 * len(each))
        return tuple(int.from_bytes(stream[8 * n : 8 * n + 8]) % sides + 1 for n, sides in enumerate(each))

    def faces_of(self, total: int) -> tuple[int, ...]:
        """Return the faces that make a total, or none if it can be made in several ways."""
        if total and self.is_simple and self.number == 1:
            return (total - self.plus,)
        return self._extreme(high=total == self.high) if total and total in (self.low, self.high) else ()

    def _extreme(self, *, high: bool) -> tuple[int, ...]:
        return tuple(it.sides if (it.times > 0) == high else 1 for it in self.terms for _ in range(it.number))

    @lru_cache(64)  # noqa: B019 (dice are small values, so it does no harm to keep them)
    def chances(self) -> dict[int, float]:
        """Return the probability of each total."""
        totals = {self.plus: 1.0}
        for term in self.terms:
            earlier, totals = totals, defaultdict(float)
            for rolled, share in enumerate(_shares(term), term.number):
                for total, chance in earlier.items():
                    totals[total + rolled * term.times] += chance * share
        chances: dict[int, float] = {}
        for total in sorted(totals):
            chances[max(0, total)] = chances.get(max(0, total), 0) + totals[total]
        return chances


def _shares(term: DiceSet) -> list[float]:
    """Return the probability of each sum of a term's dice, from the lowest up."""
    ways = [1]
    for _ in range(term.number):
        running = [0] * term.sides + list(accumulate(ways + [0] * (term.sides - 1)))
        ways = [after - before for before, after in zip(running, running[term.sides :], strict=False)]
    return [count / term.sides**term.number for count in ways]


def between(low: int, high: int) -> Dice:
    """Return dice that give each whole number from `low` to `high` with equal probability."""
    return Dice(f"{low}-{high}", 1, high - low + 1, low - 1)


def six_sided(number: int) -> Dice:
    return Dice(f"{number}d6", number, 6)


@lru_cache(64)
def parse_dice(text: str, what: str = "damage") -> Dice:
    """Parse dice such as `2d6+1`, `d8`, `3d` (three six-sided dice), `1d8+1+1d4`, `2d6x2` or `(2d6+1)x2`."""
    typed, times = re.sub("[*\u00d7]", "x", "".join(text.lower().split())).replace("\u2212", "-"), 1
    if whole := _MULTIPLIED.fullmatch(typed):
        typed, times = whole[1], int(whole[2])
    parts = _TERM.findall(typed := f"+{typed}")
    terms = [
        DiceSet(int(number or 1), int(sides or 6), int(f"{sign}{factor or 1}") * times)
        for sign, number, sides, factor, _ in parts
        if number or sides
    ]
    plus = [int(sign + number) * times for sign, *_, number in parts if number]
    if _TERM.sub("", typed) or not terms or len(terms) + len(plus) != len(parts):
        raise Invalid(f"{what} is a whole number from 0 to {limits.NUMBER:,}, or dice such as 2d6+1, not {text!r}")
    label = "".join(term.spelled() for term in terms).removeprefix("+") + (f"{sum(plus):+}" if sum(plus) else "")
    reach = sum(it.number * it.sides * abs(it.times) for it in terms) + sum(plus)
    if len(terms) > _MOST_TERMS:
        raise Invalid(f"{text!r}: add up {_MOST_TERMS} sets of dice at the most")
    in_range = all(it.number and it.times and 1 <= it.sides <= limits.NUMBER for it in terms)
    if not (in_range and sum(it.number for it in terms) <= limits.DICE and reach <= limits.NUMBER):
        raise Invalid(f"{text!r}: roll 1 to {limits.DICE} dice that can show {limits.NUMBER:,} at the most")
    return Dice(label, terms[0].number, terms[0].sides, sum(plus), terms[0].times, tuple(terms[1:]))
