"""Every way that some dice can fall, for working out exact chances."""

from math import prod
from typing import TypeAlias

from ledger.engine.dice import Cup, Grade
from ledger.model.dice import Dice

Script: TypeAlias = tuple[int, ...]  # for each roll in turn, which of its branches to take
_MOST_TOTALS = 3_000


class TooManyWays(Exception):
    """A roll has too many totals to follow, or cannot be followed by its total alone."""


class ScriptedCup(Cup):
    """A cup that takes the branches that a script names, and after those the first.

    Totals that a check does not tell apart are one branch, and a roll's branches run from the worst to the best. To try
    every way, start with the empty script, and play again with `next_script` until there is none.
    """

    def __init__(self, script: Script) -> None:
        super().__init__()
        self._script = script
        self._taken: list[tuple[int, list[float]]] = []  # for each roll: the branch, and the chances of all of them

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> int:
        if (with_faces and (dice.number > 1 or not dice.is_simple)) or dice.high - dice.low > _MOST_TOTALS:
            raise TooManyWays
        branches: dict[tuple[int, ...], tuple[int, float]] = {}
        for value, chance in dice.chances().items():
            first, total = branches.get(key := grade(value) if grade else (value,), (value, 0))
            branches[key] = first, total + chance
        values, chances = zip(*(branches[key] for key in sorted(branches)), strict=True)
        wanted = self._script[len(self._taken)] if len(self._taken) < len(self._script) else 0
        self._taken.append((branch := min(wanted, len(values) - 1), list(chances)))
        return int(values[branch])

    @property
    def chance(self) -> float:
        """The chance that the dice fall as they have."""
        return prod(chances[branch] for branch, chances in self._taken)

    def next_script(self) -> Script | None:
        for place, (branch, chances) in reversed(list(enumerate(self._taken))):
            if branch + 1 < len(chances):
                return (*(earlier for earlier, _ in self._taken[:place]), branch + 1)
        return None
