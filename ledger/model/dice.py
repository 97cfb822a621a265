"""Dice as values: what they can show, and how likely each total is. `notation` reads them from text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import shake_256
from itertools import accumulate, combinations_with_replacement, count, groupby, islice, product
from math import comb, factorial, prod
from typing import NamedTuple, TypeAlias

Fall: TypeAlias = int | tuple[int, ...]  # how some dice fell: their total, or what each die came to
_RAREST_EXPLOSION = 1e-6  # a die stops exploding once it is this unlikely to go on, so that it has a greatest total
_MOST_WORK = 3_000_000  # roughly, the multiplications that working out some chances may take
_MOST_WAYS = 3_000


class Die(NamedTuple):
    """A die. It can explode `again` so many times: its highest face adds another throw.

    If it explodes `both_ways`, a first throw of 1 takes the next throw off.
    """

    sides: int
    again: int = 0
    both_ways: bool = False

    def exploding(self, *, once: bool = False, both_ways: bool = False) -> "Die":
        if self.sides == 1:
            return self
        again = 1 if once else next(n for n in count(2) if self.sides**-n < _RAREST_EXPLOSION)
        return Die(self.sides, again, both_ways)

    @property
    def high(self) -> int:
        return self.sides * (self.again + 1)

    @property
    def low(self) -> int:
        return 1 - self.sides * self.again if self.both_ways else 1

    def explodes_on(self, face: int) -> bool:
        return bool(self.again) and (face == self.sides or (self.both_ways and face == 1))

    def result(self, throws: Iterator[int]) -> int:
        """Return what the die comes to, taking as many throws as it needs."""
        if not self.explodes_on(first := next(throws)):
            return first
        further = Die(self.sides, self.again - 1).result(throws)
        return first + further if first == self.sides else first - further

    def first_throw(self, result: int) -> int:
        return min(max(1, result), self.sides)

    def chances(self) -> dict[int, float]:
        faces = range(1, self.sides + 1)
        found = {face: 1 / self.sides for face in faces if not self.explodes_on(face)}
        for further, chance in Die(self.sides, self.again - 1).chances().items() if self.again else ():
            found[self.sides + further] = chance / self.sides
            if self.both_ways:
                found[1 - further] = chance / self.sides
        return found

    def spelled(self) -> str:
        return f"d{self.sides}" + ("e" + "b" * self.both_ways + "o" * (self.again == 1) if self.again else "")


class DiceSet(NamedTuple):
    """Dice that are read together. Their sum counts `times` over, which is negative for dice that are taken away.

    Only so many of the highest count if `keep` is positive, and of the lowest if it is negative. With `at_least`, the
    throws of that much or more are counted in place of a sum.
    """

    dice: tuple[Die, ...]
    times: int = 1
    keep: int = 0
    at_least: int = 0

    @property
    def is_plain(self) -> bool:
        return not (self.keep or self.at_least or any(die.again for die in self.dice))

    def value(self, results: Iterable[int]) -> int:
        scores = list(map(self._score, self.dice, results) if self.at_least else results)
        return self.times * sum(sorted(scores, reverse=self.keep > 0)[: abs(self.keep)] if self.keep else scores)

    def _score(self, die: Die, result: int) -> int:
        if not self.at_least:
            return result
        explosions = max(0, result - 1) // die.sides if self.at_least <= die.sides else 0
        return explosions + (result - explosions * die.sides >= self.at_least)

    def kinds(self) -> list[tuple[Die, int]]:
        """Return each run of equal dice, with its length."""
        return [(die, len(list(same))) for die, same in groupby(self.dice)]

    def chances(self) -> dict[int, float]:
        """Return the probability of each value, before `times`."""
        kinds = [(self._scores(die), number) for die, number in self.kinds()]
        if self.keep:
            return _kept(kinds, self.keep)
        if self.is_plain and len(kinds) == 1:
            return dict(enumerate(_shares(len(self.dice), self.dice[0].sides), len(self.dice)))
        return _summed([scores for scores, number in kinds for _ in range(number)])

    def _scores(self, die: Die) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for result, chance in die.chances().items():
            scores[self._score(die, result)] += chance
        return scores

    def spelled(self) -> str:
        runs = [f"{number}{die.spelled()}" for die, number in self.kinds()]
        text = runs[0] if len(runs) == 1 else f"({','.join(runs)})"
        text += f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        text += f"cs{self.at_least}" if self.at_least else ""
        return ("-" if self.times < 0 else "+") + text + ("" if abs(self.times) == 1 else f"x{abs(self.times)}")


@dataclass(frozen=True)
class Dice:
    """Some sets of dice, plus a number. If they are `floored`, a total below 0 counts as 0."""

    label: str
    sets: tuple[DiceSet, ...] = field(compare=False)
    plus: int = 0
    floored: bool = True

    @cached_property
    def each(self) -> tuple[Die, ...]:
        return tuple(die for it in self.sets for die in it.dice)

    @cached_property
    def is_plain(self) -> bool:
        """Whether no die explodes, and all are added up."""
        return all(it.is_plain for it in self.sets)

    @cached_property
    def is_simple(self) -> bool:
        """Whether these are plain dice of one size, which can make every total from `low` to `high`."""
        return self.is_plain and len(self.sets) == len(set(self.each)) == 1 and self.sets[0].times == 1

    @cached_property
    def low(self) -> int:
        return self.total(self._extreme(high=False))

    @cached_property
    def high(self) -> int:
        return self.total(self._extreme(high=True))

    def total(self, faces: Iterable[int]) -> int:
        if self.is_simple:
            total = self.plus + sum(faces)
        else:
            left = iter(faces)
            total = self.plus + sum(it.value(islice(left, len(it.dice))) for it in self.sets)
        return max(0, total) if self.floored else total

    def faces(self, key: str) -> tuple[int, ...]:
        """Return what each die comes to in the roll that a key stands for."""
        if not self.is_plain:
            return tuple(die.result(throws_of(die, f"{key}\n{n}")) for n, die in enumerate(self.each))
        # Use a hash, not `random`, so that every future Python version gives the same numbers.
        stream = shake_256(key.encode()).digest(8 * len(self.each))
        return tuple([int.from_bytes(stream[8 * n : 8 * n + 8]) % die.sides + 1 for n, die in enumerate(self.each)])

    def faces_of(self, total: int) -> tuple[int, ...]:
        """Return the faces for a total of one die, or for the lowest or the highest total; otherwise none."""
        if total == 0 and self.floored and self.is_plain:
            return ()
        if len(self.each) == 1 and self.sets[0].times == 1 and not self.sets[0].at_least:
            return (total - self.plus,)
        return self._extreme(high=total == self.high) if total in (self.low, self.high) else ()

    def read(self, fall: Fall) -> tuple[int, tuple[int, ...]]:
        """Return the total of a fall, and its faces if they are known."""
        return (fall, self.faces_of(fall)) if isinstance(fall, int) else (self.total(fall), fall)

    def _extreme(self, *, high: bool) -> tuple[int, ...]:
        return tuple(die.high if (it.times > 0) == high else die.low for it in self.sets for die in it.dice)

    @property
    def totals(self) -> Sequence[int]:
        """The totals that can come up, from the lowest. Where those are too hard to work out, all in their range."""
        return ([] if self.is_simple else list(self.chances())) or range(self.low, self.high + 1)

    @lru_cache(64)  # noqa: B019 (dice are small values, so it does no harm to keep them)
    def chances(self) -> dict[int, float]:
        """Return the probability of each total, or nothing if that would take too long to work out."""
        if not self.is_simple and self._work() > _MOST_WORK:
            return {}
        sets = ({value * it.times: chance for value, chance in it.chances().items()} for it in self.sets)
        chances: dict[int, float] = defaultdict(float)
        for total, chance in sorted(_summed([{self.plus: 1.0}, *sets]).items()):
            chances[max(0, total) if self.floored else total] += chance
        return dict(chances)

    def _work(self) -> int:
        results = [die.high - die.low + 1 for die in self.each]
        if all(it.at_least and not it.keep for it in self.sets):
            return len(results) * sum(results)
        # To keep some dice, it follows how many of each kind are left.
        keeping = (abs(it.keep) * prod(n + 1 for _, n in it.kinds()[1:]) for it in self.sets)
        return sum(results) ** 2 * max(1, *keeping)

    @lru_cache(64)  # noqa: B019
    def falls(self, *, with_faces: bool) -> dict[Fall, float]:
        """Return the probability of each total or, `with_faces`, of each set of faces. If there are too many, none."""
        if not with_faces:
            return dict(self.chances().items()) if len(self.chances()) <= _MOST_WAYS else {}
        kinds = [(die.chances(), number) for it in self.sets for die, number in it.kinds()]
        if prod(comb(len(results) + number - 1, number) for results, number in kinds) > _MOST_WAYS:
            return {}
        ways = product(*(_handfuls(*kind) for kind in kinds))
        return {sum((faces for faces, _ in way), ()): prod(chance for _, chance in way) for way in ways}


def throws_of(die: Die, key: str) -> Iterator[int]:
    """Yield the throws of one die that a key stands for."""
    return (int.from_bytes(shake_256(f"{key}\n{n}".encode()).digest(8)) % die.sides + 1 for n in count())


def _shares(number: int, sides: int) -> list[float]:
    """Return the probability of each sum of some plain dice, from the lowest up."""
    ways = [1]
    for _ in range(number):
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [after - before for before, after in zip(running, running[sides:], strict=False)]
    return [each / sides**number for each in ways]


def _summed(parts: list[dict[int, float]]) -> dict[int, float]:
    totals = {0: 1.0}
    for part in parts:
        earlier, totals = totals, defaultdict(float)
        for (total, chance), (value, share) in product(earlier.items(), part.items()):
            totals[total + value] += chance * share
    return totals


def _kept(kinds: list[tuple[dict[int, float], int]], keep: int) -> dict[int, float]:
    """Return the probability of each sum of the dice that are kept, given each kind's chances and how many there are.

    It goes through the values from the best, and asks how many of the dice that are left show each.
    """
    totals: dict[int, float] = defaultdict(float)
    wanted = min(abs(keep), sum(number for _, number in kinds))
    partial = {(tuple(number for _, number in kinds), wanted, 0): 1.0}  # by dice left, dice still to keep, and sum
    unseen = [dict(chances) for chances, _ in kinds]
    for value in sorted({value for chances in unseen for value in chances}, reverse=keep > 0):
        for kind, chances in ((kind, it) for kind, it in enumerate(unseen) if value in it):
            share = chances[value] / sum(chances.values())  # of a die that shows nothing better
            del chances[value]
            earlier, partial = partial, defaultdict(float)
            for (left, room, total), chance in earlier.items():
                for shown in range(left[kind] + 1) if chances else [left[kind]]:
                    likely = chance * comb(left[kind], shown) * share**shown * (1 - share) ** (left[kind] - shown)
                    if shown >= room:
                        totals[total + room * value] += likely
                    else:
                        fewer = (*left[:kind], left[kind] - shown, *left[kind + 1 :])
                        partial[fewer, room - shown, total + shown * value] += likely
    return totals


def _handfuls(results: dict[int, float], number: int) -> list[tuple[tuple[int, ...], float]]:
    """Return each set of results that some equal dice can show, in whatever order, with its probability."""
    return [
        (faces, factorial(number) * prod(results[it] ** n / factorial(n) for it, n in Counter(faces).items()))
        for faces in combinations_with_replacement(sorted(results), number)
    ]


@lru_cache(1024)
def dice_of(sets: tuple[DiceSet, ...], plus: int = 0, *, floored: bool = True) -> Dice:
    spelled = "".join(it.spelled() for it in sets)
    label = spelled[1:] + (f"{plus:+}" if plus else "") if spelled.startswith("+") else f"{plus}{spelled}"
    return Dice(label, sets, plus, floored and not any(die.both_ways for it in sets for die in it.dice))


@lru_cache(256)
def plain_dice(number: int, sides: int = 6) -> Dice:
    return dice_of((DiceSet((Die(sides),) * number),))


@lru_cache(256)
def between(low: int, high: int) -> Dice:
    """Return dice that give each whole number from `low` to `high` with equal probability."""
    return Dice(f"{low}-{high}", plain_dice(1, high - low + 1).sets, low - 1)
