"""What a formula is evaluated against, and the kinds of value that it can have."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from math import floor
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from ledger.errors import Invalid
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Character, Held
from ledger.games.language.schema import Kept
from ledger.model import names
from ledger.model.dice import Dice, Die, dice_of
from ledger.model.gametime import Seconds
from ledger.model.notation import parse_dice

Number: TypeAlias = int | Fraction
NO_DICE = Dice("0d0", ())
_NONE_IN_HAND: Mapping[str, Held] = MappingProxyType({})


class Thrown(NamedTuple):
    """The result of a roll. `natural` is what the dice show, and `level` counts up from 0 for a check's worst.

    `result` is the name of that level, or the text of a table's row. `levels` names all the check's, the best first.
    """

    total: int = 0
    natural: int = 0
    level: int = 0
    result: str = ""
    faces: tuple[int, ...] = ()
    target: int = 0
    levels: tuple[str, ...] = ()


class Frame:
    """What a formula reads: the character `who` at the moment `now`, and perhaps the location `here`.

    `in_hand` has, by name, the instance of a state that is meant, as within that state's own timers. Steps also set the
    `rule` that events cite, the `values` of variables, and the function to `throw` dice.
    """

    __slots__ = ("here", "in_hand", "medic", "now", "rule", "rules", "secret", "throw", "values", "who")
    throw: Callable[["Frame", Dice], Thrown]

    def __init__(self, who: Character, rules: HouseRules, now: Seconds, here: str | None = None) -> None:
        self.who, self.rules, self.now, self.here = who, rules, now, here
        self.medic: Character | None = None
        self.values: dict[str, Any] = {}
        self.in_hand = _NONE_IN_HAND
        self.rule = ""
        self.secret = False  # whether players are not to hear what the steps roll and say

    def at(self, held: Held) -> "Frame":
        """Turn the frame to a state that is held, and to its location if it has one."""
        self.here, self.in_hand = held.location or self.here, {**self.in_hand, held.name: held}
        return self

    def instance(self, location: str | None, name: str) -> Held | None:
        """Return the state that a name means here, as it is now. One that has just ended is as it last was."""
        if (held := self.in_hand.get(name)) and held.location == location:
            return self.who.states.get(held.key, held)
        return self.who.held(location, name)


Evaluate: TypeAlias = Callable[[Frame], Any]


def to_keep(value: Number | bool | str | Dice) -> bool | int | str:
    """Return a formula's value as a state carries it, or as memory holds it."""
    if isinstance(value, Dice):
        return parse_dice(value.label, "a value").label if value.each else value.plus  # which checks their limits
    return value if isinstance(value, bool | str) else floor(value)


def as_read(kind: Kept, kept: bool | int | str | None) -> Any:
    """Return a kept value as a formula reads it. One that is missing, or of an earlier file's type, is blank."""
    if kind == "dice":
        with suppress(Invalid):
            return dice_of((), kept) if type(kept) is int else parse_dice(str(kept))
        return NO_DICE
    blank = {"number": 0, "time": 0, "flag": False, "text": ""}[kind]
    return kept if type(kept) is type(blank) else blank


def first_throws(dice: Dice, results: tuple[int, ...]) -> tuple[int, ...]:
    """Return the faces that formulas see: for a die that exploded, what it showed at first."""
    return results if dice.is_plain else tuple(map(Die.first_throw, dice.each, results))


def in_words(value: object) -> str:
    """Return a formula's value as a sentence has it."""
    match value:
        case bool():
            return "yes" if value else "no"
        case list() | tuple():
            return names.listing(list(value)) or "nothing"
        case Dice():
            return value.label
        case Fraction():
            return f"{float(value):g}"
    return str(value) or "nothing"
