"""Every way that some dice can fall, for working out exact chances."""

from functools import lru_cache
from math import prod
from typing import TypeAlias

from ledger.engine.dice import Cup, Grade
from ledger.model.dice import Dice, Fall

Script: TypeAlias = tuple[int, ...]  # for each roll in turn, which of its branches to take


class TooManyWays(Exception):
    """A roll can fall in too many ways to follow them all."""


class ScriptedCup(Cup):
    """A cup that takes the branches that a script names, and after those the first.

    Totals that a check does not tell apart are one branch, and a roll's branches run from the worst to the best. To try
    every way, start with the empty script, and play again with `next_script` until there is none.
    """

    def __init__(self, script: Script) -> None:
        super().__init__()
        self._script = script
        self._taken: list[
            tuple[int, tuple[float, ...]]
        ] = []  # for each roll: the branch, and the chances of all of them

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> Fall:
        values, chances = _branches(dice, grade, with_faces)
        wanted = self._script[len(self._taken)] if len(self._taken) < len(self._script) else 0
        self._taken.append((branch := min(wanted, len(values) - 1), chances))
        return values[branch]

    @property
    def chance(self) -> float:
        """The chance that the dice fall as they have."""
        return prod(chances[branch] for branch, chances in self._taken)

    def next_script(self) -> Script | None:
        for place, (branch, chances) in reversed(list(enumerate(self._taken))):
            if branch + 1 < len(chances):
                return (*(earlier for earlier, _ in self._taken[:place]), branch + 1)
        return None


@lru_cache(1024)
def _branches(dice: Dice, grade: Grade | None, with_faces: bool) -> tuple[tuple[Fall, ...], tuple[float, ...]]:
    """Return one fall for each of a roll's branches, from the worst to the best, and the chance of each branch."""
    if not (falls := dice.falls(with_faces=with_faces)):
        raise TooManyWays
    branches: dict[tuple[int, ...], tuple[Fall, float]] = {}
    for fall, chance in falls.items():
        key = grade(fall) if grade else (fall,) if isinstance(fall, int) else (dice.total(fall), *fall)
        first, total = branches.get(key, (fall, 0))
        branches[key] = first, total + chance
    values, chances = zip(*(branches[key] for key in sorted(branches)), strict=True)
    return values, chances
