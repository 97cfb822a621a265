"""The events of every game that is a file, and how each is applied. They carry results, and no formula is run."""

from collections.abc import Callable
from enum import StrEnum
from typing import Self, TypeAlias

from msgspec import structs

from ledger.engine import game as games
from ledger.engine import scene as scenes
from ledger.engine import world as worlds
from ledger.games.common import common
from ledger.games.common.evolve import only_recorded, tally_rolls
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Capacity, Character, Held, Injury, Sheet, Values, masked
from ledger.model import words
from ledger.model.events.base import Addressed, Event
from ledger.model.facts import DamagePart, Roll
from ledger.model.gametime import Seconds

World: TypeAlias = worlds.World[Character, HouseRules]
Scene: TypeAlias = scenes.Scene[Character, HouseRules]
Game: TypeAlias = games.Game[Scene, World, Character]
# Every game that is a file extends this one. So they share a codec, and `games use` can swap one for another.
base: Game = common.extended("base", games.Setup(Sheet, Character, HouseRules()))
HEAL, HEAL_ALL = "heal", "heal all"  # the referee's own actions


class Trigger(StrEnum):
    """What changed a state, as the log says it."""

    BEGIN, END = "begin", "end"  # its formulas
    ENTER, LEAVE = "enter", "leave"  # steps
    EXPIRE = "expire"
    GIVE, WITHDRAW = "give", "withdraw"  # the first effect that gives it began, or the last ended
    CURE, HEAL = "cure", "heal"  # the referee, for that one state or for all
    SETTLE = "settle"  # a location's level followed its formulas
    REVALUE = "revalue"  # no machine moved, but a step changed what a state carries
    # No machine moved: the rules changed, and with them the record of a state or of a level.
    RESTATE, RESTATE_LEVEL = "restate", "restate level"


class _Doing(Addressed, frozen=True, kw_only=True, omit_defaults=True):
    location: str | None = None


class Acted(_Doing, frozen=True, tag="acted"):
    """An action was done to a character. `amount` is a blow's damage or the referee's healing, before any rule.

    `wound` is the entry of the wound that it was tried on, if it can be tried only once on each. It `counts_as` a try
    of another action if the two share that one try.
    """

    action: str
    by: str | None = None
    weapon: str | None = None
    medic: str | None = None
    amount: int | None = None
    roll: Roll | None = None
    location_roll: Roll | None = None
    wound: int | None = None
    counts_as: str | None = None
    parts: tuple[DamagePart, ...] = ()  # of a blow that has a type. If there are several, they have its rolls
    how: tuple[str, ...] = ()  # what the game `says` of the options that were given, as in `a critical hit`

    def roll_name(self, roll: Roll) -> str:
        return "The location" if roll == self.location_roll else "The damage" if self.action == "hit" else "The healing"


class CheckMade(_Doing, frozen=True, tag="check-made"):
    """Dice were rolled. `result` is a check's level of success, or the text of a table's row.

    `aim` is 1 for a check that a high roll passes, and -1 for one that a low roll does. A `veiled` roll may
    depend on a secret state, so players get none of its arithmetic.
    """

    called: str
    roll: Roll
    plus: int = 0
    target: int | None = None
    result: str | None = None
    medic: str | None = None
    aim: int = 0
    veiled: bool = False

    @property
    def hides_its_dice(self) -> bool:
        return self.veiled

    def masked(self, mask: Callable[[str], str], *, of_an_npc: bool) -> Self:
        return structs.replace(self, plus=0, target=None) if self.veiled else self

    def roll_name(self, roll: Roll) -> str:
        return words.opening(f"the {self.called}")


class PoolChanged(_Doing, frozen=True, tag="pool-changed"):
    """A pool went from `before` to `after`.

    `wounded` is where a wound that this opens lies ("" for the whole body), and `mended` lists what it takes off each
    of the character's wounds, oldest first.
    """

    pool: str
    before: int
    after: int
    max: int | None = None
    health: bool = False
    wounded: str | None = None
    mended: tuple[int, ...] = ()


class MaxChanged(_Doing, frozen=True, tag="max-changed"):
    """A pool's maximum followed its formula from what it `was`. The pool now has this `capacity` and this `value`.

    `mended` lists what comes off each of the character's wounds, since no more than the maximum can be missing.
    """

    pool: str
    was: int
    capacity: Capacity
    value: int
    mended: tuple[int, ...] = ()


class Remembered(_Doing, frozen=True, tag="remembered"):
    """A part of the game's memory took a `value` or, with none, became blank."""

    name: str
    value: bool | int | str | None = None


class StateChanged(_Doing, frozen=True, tag="state-changed"):
    """A state `was` left, or is `now` held, or one replaced another. `trigger` is what moved the machine.

    The one that was left is the `nth` instance of its state, and `had` those values.
    """

    trigger: Trigger
    was: str | None = None
    now: Held | None = None
    nth: int = 0
    had: Values = {}

    def masked(self, mask: Callable[[str], str], *, of_an_npc: bool) -> Self:
        if of_an_npc:
            return structs.replace(self, now=self.now and structs.replace(self.now, values={}), had={})
        return structs.replace(self, now=self.now and self.now.masked(mask), had=masked(self.had, mask))


class Said(_Doing, frozen=True, tag="said"):
    """A step of the game's rules said something for the table to hear. `values` fill the braces left in its `text`."""

    text: str
    medic: str | None = None
    values: Values = {}

    def masked(self, mask: Callable[[str], str], *, of_an_npc: bool) -> Self:
        return structs.replace(self, values=masked(self.values, mask))


class Attended(_Doing, frozen=True, tag="attended"):
    """An attending medic gave care, and can give no more `until` then."""

    until: Seconds


class SheetRefitted(_Doing, frozen=True, tag="sheet-refitted"):
    """A sheet was worked out again, since the game or its settings had changed."""

    sheet: Sheet


class GameChanged(Event, frozen=True, tag="game-changed"):
    """The campaign is played by this definition, and these house rules, from now on."""

    name: str
    definition: str
    house_rules: HouseRules


base.replay.applies(CheckMade)(tally_rolls)
base.replay.applies(Said)(only_recorded)


@base.replay.applies(Acted)
def _acted(world: World, event: Acted) -> None:
    character = world.playing[event.who]
    for roll in event.rolls():
        character.tally(roll, event.at)
    if event.wound is not None:
        character.wounds = tuple(
            structs.replace(it, tried=(*it.tried, event.counts_as or event.action))
            if (it.origin, it.location) == (event.wound, event.location or it.location)
            else it
            for it in character.wounds
        )


@base.replay.applies(PoolChanged)
def _pool_changed(world: World, event: PoolChanged) -> None:
    character, lost = world.playing[event.who], event.before - event.after
    character.shift(event.location, event.pool, -lost)
    if event.wounded is not None:
        character.wounds = _with_wound(character.wounds, event.origin, event.wounded or None, lost)
    elif event.mended:
        _mend(character, event.mended)


def _mend(character: Character, points: tuple[int, ...]) -> None:
    pairs = zip(character.wounds, points, strict=True)
    character.wounds = tuple(structs.replace(it, left=it.left - off) for it, off in pairs if off != it.left)


@base.replay.applies(MaxChanged)
def _max_changed(world: World, event: MaxChanged) -> None:
    character, where = world.playing[event.who], (event.location, event.pool)
    character.sheet = structs.replace(character.sheet, pools=character.sheet.pools.copy())
    character.sheet.add_pool(*where, event.capacity)
    character.shift(*where, event.value - character.pool(*where))
    if event.mended:
        _mend(character, event.mended)


@base.replay.applies(Remembered)
def _remembered(world: World, event: Remembered) -> None:
    world.playing[event.who].remember(event.location, event.name, event.value)


def _with_wound(wounds: tuple[Injury, ...], origin: int, location: str | None, points: int) -> tuple[Injury, ...]:
    """Return the wounds with one more. All that one entry does to one location is a single wound."""
    for same in wounds:
        if same.origin == origin and same.location == location:
            return tuple([structs.replace(it, left=it.left + points) if it is same else it for it in wounds])
    return (*wounds, Injury(origin, location, points))


@base.replay.applies(StateChanged)
def _state_changed(world: World, event: StateChanged) -> None:
    character, location = world.playing[event.who], event.location
    was = character.held(location, event.was, event.nth) if event.was else None
    if was and not (event.now and event.now.nth):  # an instance that only changes keeps its place among the others
        del character.states[was.key]
    if event.now:
        character.states[event.now.key] = event.now
    if location and event.trigger in (Trigger.SETTLE, Trigger.RESTATE_LEVEL):
        character.levels.pop(location, None)
        if event.now:
            character.levels[location] = event.now.name


@base.replay.applies(Attended)
def _attended(world: World, event: Attended) -> None:
    world.playing[event.who].busy_until = event.until


@base.replay.applies(SheetRefitted)
def _refitted(world: World, event: SheetRefitted) -> None:
    character = world.playing[event.who]
    character.sheet = event.sheet
    character.offsets = {key: offset for key, offset in character.offsets.items() if key in event.sheet.pools}
