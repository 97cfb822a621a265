"""Blows of several parts, such as `7 piercing 3d6 necrotic`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ledger.errors import Invalid, Option
from ledger.model import limits, names
from ledger.model.notation import parse_dice

_A_WORD = re.compile(r"[a-z][a-z-]+,?")
_PLUS_AFTER_A_WORD = re.compile(r"(?<=[a-z]{3})\+")
_NUMBER_OF_DICE = re.compile(r"(?<![\w+-])([0-9]+) (d[0-9])")
_NUMBERS = re.compile(r"[0-9]{1,9}([+-][0-9]{1,9})*")


class TypedPart(NamedTuple):
    """One part of a blow, as it was typed. Its `amount` is a number or dice."""

    amount: int | str
    type: str | None


def parts_of(damage: int | str, usual_type: str | None, types: Collection[str]) -> list[TypedPart]:
    """Split a blow into a part for each type. An amount takes the next type that is named, or else the usual one."""
    if isinstance(damage, int):
        return [TypedPart(damage, usual_type)]
    amounts: dict[str | None, list[str]] = {}
    waiting: list[str] = []
    for word in _NUMBER_OF_DICE.sub(r"\1\2", _PLUS_AFTER_A_WORD.sub(" + ", damage.lower())).split():
        if not types or not (word in types or (waiting and _A_WORD.fullmatch(word))):
            waiting.append(word)
        elif not "".join(waiting).strip("+"):
            raise Invalid(f"{word[:80]!r} has no amount: put each before its type, as in 7 {next(iter(types))}")
        else:
            amounts.setdefault(names.match_slug(word.rstrip(","), types, "a type of damage"), []).append(_sum(waiting))
            waiting = []
    if not amounts:
        if (text := _sum(waiting)) != "".join(waiting).removeprefix("+"):
            raise Invalid(f"{damage[:80]!r} has several amounts: put a + between them, or a type after each")
        return [TypedPart(_amount(text) if _NUMBERS.fullmatch(text) else damage, usual_type)]
    if waiting:
        amounts.setdefault(usual_type, []).append(_sum(waiting))
    elif usual_type and list(amounts) != [usual_type]:
        raise Invalid("each part has its type already, so leave out ", Option("type"))
    return [TypedPart(_amount("+".join(texts)), kind) for kind, texts in amounts.items()]


def spelled(parts: list[TypedPart]) -> str:
    """Write some parts so that `parts_of` reads them back."""
    return " ".join(f"{it.amount} {it.type or ''}".strip() for it in sorted(parts, key=lambda it: it.type is None))


def _sum(words: list[str]) -> str:
    """Join the words of some amounts, with a plus between two that have no sign between them."""
    return re.sub(r"(?<=[0-9de!)]) (?=[0-9(]|d[0-9])", "+", " ".join(words)).replace(" ", "").removeprefix("+")


def _amount(text: str) -> int | str:
    if not _NUMBERS.fullmatch(text):
        return parse_dice(text).label
    if not 0 <= (total := sum(map(int, re.findall(r"[+-]?[0-9]+", text)))) <= limits.NUMBER:
        raise Invalid(f"damage is a whole number from 0 to {limits.NUMBER:,}, not {total:,}")
    return total
