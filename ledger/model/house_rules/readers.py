"""Parsers for the values of house rules. Each raises `Invalid` with a message that says what it accepts."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias, TypeVar

from ledger.errors import Invalid, Refused
from ledger.model import limits, names
from ledger.model.months import read_months

Value: TypeAlias = str | bool | int | float
NONE = "none"  # the value that unsets or removes a setting
_Read = TypeVar("_Read")
_Number = TypeVar("_Number", int, float)


def read(key: str, value: Value, reader: Callable[[str], _Read], *, keep_case: bool = False) -> _Read:
    """Parse a house rule's value with `reader`. Raises `Invalid` with a message that starts with the key."""
    try:
        if isinstance(value, int) and value.bit_length() > 64:  # too long even to be written out
            raise Invalid("that number is far too large")
        if len(text := str(value).strip()) > limits.SETTING_LENGTH:
            raise Invalid(f"a value can have {limits.SETTING_LENGTH} characters at the most")
        return reader(text if keep_case else text.lower().replace("\u2212", "-").replace("\u2013", "-"))
    except Refused as error:
        raise Invalid(f"{key}: {error}") from None


def one_of(*choices: str) -> Callable[[str], str]:
    def reader(text: str) -> str:
        if text not in choices:
            raise Invalid(f"{text!r} is not one of its values{names.hint(text, choices)}")
        return text

    return reader


def switch(text: str) -> bool:
    return one_of("true", "false", "yes", "no", "on", "off")(text) in ("true", "yes", "on")


def whole(least: int = 0, most: int = limits.NUMBER) -> Callable[[str], int]:
    def reader(text: str) -> int:
        digits = text[1:] if text.startswith(("-", "+")) else text
        if not (digits.isdecimal() and len(digits) < 9 and least <= int(text) <= most):
            raise Invalid(f"give a whole number from {least:,} to {most:,}, not {text!r}")
        return int(text)

    return reader


def decimal(what: str, least: float) -> Callable[[str], float]:
    def reader(text: str) -> float:
        units, _, decimals = text.partition(".")
        if not (units + decimals).isdecimal() or len(decimals) > 2 or not least <= float(f"{units}.{decimals}") <= 100:
            raise Invalid(f"give {what} from {least:g} to 100, with two decimals at the most, not {text!r}")
        return float(f"{units}.{decimals}")

    return reader


def parts_of(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def rising(count: int, each: Callable[[str], _Number], example: str) -> Callable[[str], tuple[_Number, ...]]:
    def reader(text: str) -> tuple[_Number, ...]:
        numbers = tuple(map(each, parts_of(text)))
        if len(numbers) != count or any(low >= high for low, high in pairwise(numbers)):
            raise Invalid(f"give {count} numbers, each greater than the one before, as in {example}; not {text!r}")
        return numbers

    return reader


def start(text: str) -> str | None:
    return None if text == NONE else text


def months(text: str) -> str | None:
    return None if text.lower() == NONE else ",".join(f"{name}:{days}" for name, days in read_months(text))
