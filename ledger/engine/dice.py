"""Deterministic dice. Each roll is seeded by its purpose, so the same situation always gets the same result."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

from msgspec import UNSET, Struct, structs

from ledger.engine.world import World
from ledger.errors import Refused
from ledger.model.character import Character
from ledger.model.dice import Dice
from ledger.model.facts import Roll

# Says how well a check goes with a given total: higher is better, and totals that no rule tells apart are equal.
Grade: TypeAlias = Callable[[int], tuple[int, ...]]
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

    def __init__(self, recorded: Iterable[KeptRoll] = ()) -> None:
        self._recorded: dict[tuple[str, str, str | None], deque[Roll]] = defaultdict(deque)
        for kept in recorded:
            self._recorded[kept.who, kept.roll.rule, kept.roll.location].append(kept.roll)

    def unused(self) -> tuple[KeptRoll, ...]:
        return tuple(KeptRoll(key[0], roll) for key in sorted(self._recorded, key=str) for roll in self._recorded[key])

    def roll(
        self,
        world: World,
        character: Character | None,
        dice: Dice,
        rule: str,
        location: str | None = None,
        given: int | None = None,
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
        faces: tuple[int, ...] = ()
        if (loaded := self.chosen(dice, grade, rule, with_faces=with_faces)) is not None:
            value = loaded
        elif given is not None and not self.afresh:
            if not dice.low <= given <= dice.high:
                why = f"this roll ({rule}) runs from {dice.low} to {dice.high}, so it cannot be {given}"
                raise Refused(why, field=field, reveals=[character.name] if character else [])
            value, source = given, "table"
        elif old and _still_stands(old, dice):
            return structs.replace(old, dice=dice.label, low=dice.low, high=dice.high, location=location, nth=nth)
        elif source == "random":
            faces = dice.faces(f"{world.seed}\n{who}\n{rule}\n{location}\n{world.clock}\n{nth}")
            value = dice.total(faces)
        else:
            value = dice.low if source == "low" else dice.high
        kept = faces or dice.faces_of(value) if with_faces else UNSET
        return Roll(value, dice.label, dice.low, dice.high, source, rule, location, nth, kept)

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> int | None:
        """Return a total in place of a roll, or None to roll. Only the cups of simulations choose any."""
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

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> int:
        totals = range(dice.low, dice.high + 1)
        return int(self.pick(totals, key=grade) if grade else self._plain(dice.low, dice.high))


def ends_of_dice(world: World) -> tuple[Pick, ...]:
    """Return the picks of the lowest and the highest total, or of just the one that the house rule `dice` fixes."""
    return (min,) if world.rules.dice == "low" else (max,) if world.rules.dice == "high" else (min, max)


def with_other_dice(world: World, replay: int) -> World:
    """Return a shallow copy of the world with another seed, so its rolls are independent of the campaign's."""
    return structs.replace(world.branch(), seed=-1 - replay)  # a real campaign's seed is never negative


def _still_stands(old: Roll, dice: Dice) -> bool:
    if old.source == "table":
        return dice.low <= old.value <= dice.high
    return (old.low, old.high) == (dice.low, dice.high)
