"""Deterministic dice. Each roll is seeded by its purpose, so the same situation always gets the same result."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any, Literal, TypeAlias

from msgspec import UNSET, Struct, structs

from ledger.engine.throws import Throws
from ledger.engine.world import World
from ledger.errors import Option, Refused
from ledger.model.character import Character
from ledger.model.dice import Dice, Fall, throws_of
from ledger.model.facts import Roll
from ledger.model.notation import faces_typed

# Says how well a check goes as the dice fall: higher is better, and falls that no rule tells apart are equal.
# It is given a total, unless the roll was asked for `with_faces`.
Grade: TypeAlias = Callable[[Any], tuple[int, ...]]
Pick: TypeAlias = Callable[..., Any]  # `min` or `max`


class KeptRoll(Struct, frozen=True):
    """A roll once made for a character."""

    who: str
    roll: Roll


class Cup:
    """The source of one entry's dice rolls. When the entry is replayed, its recorded rolls are reused first."""

    afresh = False  # whether to roll at random, ignoring typed-in rolls and the house rule `dice`
    hopeful = False  # whether a save succeeds even if no total of its dice would
    movable = False  # whether every recorded roll is reused for any character and location

    def __init__(self, recorded: Iterable[KeptRoll] = (), *, may_ask: bool = False) -> None:
        self.may_ask = may_ask  # whether the table is there to be asked for a throw, as it is not in a correction
        self.throws = Throws({})
        self._recorded: dict[tuple[str, str, str | None], deque[Roll]] = defaultdict(deque)
        for kept in recorded:
            self._recorded[kept.who, kept.roll.rule, kept.roll.location].append(kept.roll)

    def unused(self) -> tuple[KeptRoll, ...]:
        if not any(self._recorded.values()):
            return ()
        return tuple(KeptRoll(key[0], roll) for key in sorted(self._recorded, key=str) for roll in self._recorded[key])

    def roll(
        self,
        world: World,
        character: Character | None,
        dice: Dice,
        rule: str,
        location: str | None = None,
        given: Fall | None = None,
        *,
        movable: bool = False,
        field: str | None = None,
        grade: Grade | None = None,
        with_faces: bool = False,
    ) -> Roll:
        """Return a roll: the value `given` by the players, else a recorded roll that still fits, else a new one.

        A `movable` roll belongs to the blow, and keeps its result when a correction changes the target or location.
        `field` is the command field that `given` came from, for error messages. A span's roll has no `character`.
        `grade` is given for a check. `with_faces` keeps the single dice in the roll.
        """
        nth, who = (character.rolls_made(rule, location, world.clock) + 1, character.names[0]) if character else (1, "")
        earlier = None if movable else self._recorded.get((who, rule, location))
        if movable or (self.movable and not earlier):
            earlier = next((rolls for key, rolls in self._recorded.items() if key[1] == rule and rolls), None)
        old = earlier.popleft() if earlier else None
        source: Literal["table", "random", "low", "high"] = "random" if self.afresh else world.rules.dice
        key = f"{world.seed}\n{who}\n{rule}\n{location}\n{world.clock}\n{nth}"
        if (fall := self.chosen(dice, grade, rule, with_faces=with_faces)) is not None:
            pass
        elif given is not None and not self.afresh:
            try:
                fall, source = _as_thrown(dice, given, with_faces, source, key), "table"
            except Refused as why:
                reveals = [character.name] if character else []
                whose = f" for {character.name}" if character and field == "throw" else ""
                raise Refused(Option(field) if field else "this roll", f"{whose}{why}", reveals=reveals) from None
            with_faces = with_faces or not isinstance(fall, int)
        elif old and _still_stands(old, dice):
            return structs.replace(old, dice=dice.label, low=dice.low, high=dice.high, location=location, nth=nth)
        else:
            fall = dice.faces(key) if source == "random" else dice.low if source == "low" else dice.high
        value, faces = dice.read(fall)
        kept = faces if with_faces or not dice.is_plain else UNSET
        return Roll(value, dice.label, dice.low, dice.high, source, rule, location, nth, kept)

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> Fall | None:
        """Return a fall in place of a roll, or None to roll. Only the cups of simulations choose any."""
        return None


class FreshCup(Cup):
    """A cup for estimating odds, which leaves every roll to chance."""

    afresh = True


class LoadedCup(Cup):
    """A cup with which every check goes as well as it can, if `pick` is `max`, or as badly, if it is `min`.

    Other dice show the total that `plain` picks of their lowest and highest. Nothing is left to the campaign's seed.
    """

    def __init__(self, pick: Pick, plain: Pick | None = None) -> None:
        super().__init__()
        self.pick, self._plain = pick, plain or pick

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> Fall:
        if grade is None:
            return int(self._plain(dice.low, dice.high))
        return _picked(self.pick, dice, grade, with_faces)


@lru_cache(1024)
def _picked(pick: Pick, dice: Dice, grade: Grade, with_faces: bool) -> Fall:
    chosen: Fall = pick((with_faces and list(dice.falls(with_faces=True))) or dice.totals, key=grade)
    return chosen


def ends_of_dice(world: World) -> tuple[Pick, ...]:
    """Return the picks of the lowest and the highest total, or of just the one that the house rule `dice` fixes."""
    return (min,) if world.rules.dice == "low" else (max,) if world.rules.dice == "high" else (min, max)


def with_other_dice(world: World, replay: int) -> World:
    """Return a shallow copy of the world with another seed, so its rolls are independent of the campaign's."""
    return structs.replace(world.branch(), seed=-1 - replay)  # a real campaign's seed is never negative


def _as_thrown(dice: Dice, given: Fall, with_faces: bool, source: str, key: str) -> Fall:
    """Check what the table typed for a roll. A refusal's message is to follow the name of the roll."""
    if isinstance(given, int) and not _is_a_face(dice, given, with_faces):
        if not dice.low <= given <= dice.high:
            raise Refused(f" runs from {dice.low} to {dice.high}, so it cannot be {given}")
        return given
    last = dice.each[-1]
    further = throws_of(last, key) if source == "random" else repeat(1 if source == "low" else last.sides)
    try:
        return faces_typed(dice, (given,) if isinstance(given, int) else given, further)
    except Refused as why:
        raise why.within(": ") from None


def _is_a_face(dice: Dice, number: int, with_faces: bool) -> bool:
    """Return whether one number that was typed for a roll of one die is its face, and cannot be the roll's total."""
    if len(dice.each) != 1:
        return False
    return with_faces or number > dice.high if dice.sets[0].at_least else dice.each[0].explodes_on(number)


def _still_stands(old: Roll, dice: Dice) -> bool:
    if old.dice != dice.label and not (dice.is_plain and len(old.faces or dice.each) == len(dice.each)):
        return False  # its faces mean nothing for these dice
    if old.source == "table":
        return dice.low <= old.value <= dice.high
    return (old.low, old.high) == (dice.low, dice.high)
