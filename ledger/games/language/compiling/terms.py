"""Compiled formulas and their types."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from ledger.errors import Invalid
from ledger.games.language.play.frame import NO_DICE, Evaluate, Number, Thrown
from ledger.model import names

LARGEST = 10**9
Type: TypeAlias = Literal["number", "flag", "dice", "word", "words", "roll"]
BLANK: dict[Type, Any] = {"number": 0, "flag": False, "dice": NO_DICE, "word": "", "words": (), "roll": Thrown()}
STORED_AS: dict[Type, type] = {"number": int, "flag": bool, "dice": str, "word": str, "words": list}
A_VALUE: dict[Type, str] = {
    "number": "a number",
    "flag": "true or false",
    "dice": "dice",
    "word": "a word",
    "words": "a list of words",
    "roll": "a roll",
}


class Term(NamedTuple):
    """A compiled formula, or a part of one."""

    evaluate: Evaluate
    type: Type
    choices: Collection[str] = ()  # the words that it can be or, for a roll, the levels of its check
    name: str = ""  # for a variable, such as a roll


def type_of(declared: Type | Literal["text", "time"]) -> Type:
    """Return a formula's type for one that a file declares. A text is a word, and a time is a number of seconds."""
    return "word" if declared == "text" else "number" if declared == "time" else declared


def bounded(number: Number) -> Number:
    if type(number) is Fraction:
        number = number.numerator if number.denominator == 1 else number.limit_denominator(LARGEST)
    return number if -LARGEST <= number <= LARGEST else LARGEST if number > 0 else -LARGEST


def check_word(word: object, choices: Collection[str]) -> None:
    """Catch a misspelled word, which would silently never match."""
    if isinstance(word, str) and choices and word not in choices:
        raise Invalid(f"{word[:80]!r} is not one of its choices{names.hint(word[:80], choices)}")


def unknown(name: str, choices: Collection[str]) -> Invalid:
    return Invalid(f"{name[:80]!r} is not a name that is known here{names.hint(name[:80], choices)}")
