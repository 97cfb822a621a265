"""What a formula is evaluated against, and the kinds of value that it can have."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Character
from ledger.model.dice import Dice, DiceSet
from ledger.model.gametime import Seconds

Number: TypeAlias = int | Fraction
NO_DICE = Dice("0d0", (DiceSet(()),))


class Thrown(NamedTuple):
    """The result of a roll. `natural` is what the dice show, and `level` counts up from 0 for a check's worst."""

    total: int = 0
    natural: int = 0
    level: int = 0
    result: str = ""
    faces: tuple[int, ...] = ()
    target: int = 0


class Frame:
    """What a formula reads: the character `who` at the moment `now`, and perhaps the location `here`.

    Steps also set the `rule` that events cite, the `values` of variables, and the function to `throw` dice.
    """

    __slots__ = ("here", "medic", "now", "rule", "rules", "throw", "values", "who")
    throw: Callable[["Frame", Dice], Thrown]

    def __init__(self, who: Character, rules: HouseRules, now: Seconds, here: str | None = None) -> None:
        self.who, self.rules, self.now, self.here = who, rules, now, here
        self.medic: Character | None = None
        self.values: dict[str, Any] = {}
        self.rule = ""


Evaluate: TypeAlias = Callable[[Frame], Any]
