"""Dice that are keyed by what they are for, so that the same question always gets the same roll."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from hashlib import shake_256
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from ledger.errors import Invalid, Refused
from ledger.state import Character, World
from ledger.values import limits
from ledger.values.facts import Roll

_NOTATION = re.compile(r"([0-9]{0,9})d([0-9]{0,9})([+-][0-9]{1,9})?")


class Dice(NamedTuple):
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
        # A hash, not `random`: it will give the same numbers on every Python to come.
        stream = shake_256(key.encode()).digest(8 * self.number)
        faces = (int.from_bytes(stream[at : at + 8]) % self.sides + 1 for at in range(0, len(stream), 8))
        return max(0, sum(faces) + self.plus)


def between(low: int, high: int) -> Dice:
    """One whole number from a range, each as likely as the next."""
    return Dice(f"{low}-{high}", 1, high - low + 1, low - 1)


def six_sided(number: int) -> Dice:
    return Dice(f"{number}d6", number, 6)


def parse_dice(text: str, what: str = "damage") -> Dice:
    """Read `2d6+1`, `d8`, or `3d` for three six-sided dice."""
    found = _NOTATION.fullmatch("".join(text.lower().split()))
    if not found or not (found[1] or found[2]):
        raise Invalid(f"{what} is a whole number from 0 to {limits.NUMBER:,}, or dice such as 2d6+1, not {text!r}")
    number, sides, plus = int(found[1] or 1), int(found[2] or 6), int(found[3] or 0)
    dice = Dice(f"{number}d{sides}{f'{plus:+}' if plus else ''}", number, sides, plus)
    if not (1 <= number <= limits.DICE and 1 <= sides <= limits.NUMBER and dice.high <= limits.NUMBER):
        raise Invalid(f"{text!r}: roll 1 to {limits.DICE} dice that can show {limits.NUMBER:,} at the most")
    return dice


class KeptRoll(Struct, frozen=True):
    """A roll once made for a character."""

    who: str
    roll: Roll


class Cup:
    """The dice of one entry. When an entry is decided again, the rolls that it had made are used first."""

    def __init__(self, recorded: Iterable[KeptRoll] = ()) -> None:
        self._recorded: dict[tuple[str, str, str | None], deque[Roll]] = defaultdict(deque)
        self.add(recorded)

    def add(self, recorded: Iterable[KeptRoll]) -> None:
        for kept in recorded:
            self._recorded[kept.who, kept.roll.rule, kept.roll.location].append(kept.roll)

    def unused(self) -> tuple[KeptRoll, ...]:
        return tuple(KeptRoll(key[0], roll) for key in sorted(self._recorded, key=str) for roll in self._recorded[key])

    def roll(
        self,
        world: World,
        character: Character,
        dice: Dice,
        rule: str,
        location: str | None,
        given: int | None,
        *,
        movable: bool,
    ) -> Roll:
        """A `movable` roll belongs to the blow, and keeps its result when a correction moves that to another place."""
        second, nth = character.last_rolls.get(f"{rule} {location}", (None, 0))
        nth, who = nth + 1 if second == world.clock else 1, character.names[0]
        if movable:
            earlier = next((rolls for key, rolls in self._recorded.items() if key[1] == rule and rolls), None)
        else:
            earlier = self._recorded.get((who, rule, location))
        old = earlier.popleft() if earlier else None
        source: Literal["table", "random", "low", "high"] = world.rules.dice
        if given is not None:
            if not dice.low <= given <= dice.high:
                raise Refused(f"this roll ({rule}) runs from {dice.low} to {dice.high}, so it cannot be {given}")
            value, source = given, "table"
        elif old and _still_stands(old, dice):
            return structs.replace(old, dice=dice.label, low=dice.low, high=dice.high, location=location, nth=nth)
        elif source == "random":
            value = dice.throw(f"{world.seed}\n{who}\n{rule}\n{location}\n{world.clock}\n{nth}")
        else:
            value = dice.low if source == "low" else dice.high
        return Roll(value, dice.label, dice.low, dice.high, source, rule, location, nth)


def _still_stands(old: Roll, dice: Dice) -> bool:
    if old.source == "table":
        return dice.low <= old.value <= dice.high
    return (old.low, old.high) == (dice.low, dice.high)
