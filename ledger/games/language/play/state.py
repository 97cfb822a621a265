"""The sheet and the character of every game that is a file. They hold results, so replay needs no formula."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct, structs

from ledger.model import by_location, character, names, sheet
from ledger.model.gametime import Seconds
from ledger.model.notation import parse_dice

StatValue: TypeAlias = bool | int | str | list[str] | dict[str, int]
# What a state carries, or a character's memory holds, by name. Dice are their label, and a blank value is left out.
Values: TypeAlias = dict[str, bool | int | str]


class Slot(NamedTuple):
    """Where a pool or a state is: in a location or, with None, in the character."""

    location: str | None
    name: str

    @classmethod
    def of(cls, key: str) -> "Slot":
        location, _, name = key.rpartition(" ")
        return cls(location or None, name)


def _key(location: str | None, name: str, nth: int = 0) -> str:
    """Return a slot as JSON keeps it, such as `head hp` or `injured#2`. Only this module knows that spelling."""
    name = f"{name}#{nth}" if nth else name
    return f"{location} {name}" if location else name


class Capacity(Struct, frozen=True, gc=False, omit_defaults=True):
    """A pool's value at the `start`, its `max`, and whether it is the pool of `health` that wounds come off."""

    start: int = 0
    max: int | None = None
    health: bool = False


class Sheet(sheet.Sheet, frozen=True, gc=False):
    """`stats` include defaults, and `given` names those that were typed. `build` names a body of the game's.

    A creature with a body of its own may have a `table`: the range of each location on one die.
    """

    stats: dict[str, StatValue] = {}
    given: tuple[str, ...] = ()
    pools: dict[str, Capacity] = {}
    build: str | None = None
    table: dict[str, str] = {}

    def capacity(self, location: str | None, name: str) -> Capacity | None:
        return self.pools.get(_key(location, name))

    @property
    def capacities(self) -> dict[Slot, Capacity]:
        return {Slot.of(key): it for key, it in self.pools.items()}

    def add_pool(self, location: str | None, name: str, capacity: Capacity) -> None:
        """Add a pool in place. A sheet is otherwise frozen, so call this only while working one out."""
        self.pools[_key(location, name)] = capacity

    def skill(self, name: str | None) -> int | None:
        """Return a medic's skill. One that is dice counts as their highest total."""
        found = self.stats.get(name) if name else self.medic_skill
        return parse_dice(found).high if isinstance(found, str) else found if isinstance(found, int) else None

    @property
    def care_is_limited(self) -> bool:
        return self.medic_skill is not None  # a medic can tend only one patient a turn

    def phrases(self) -> dict[str, str]:
        shared = sheet.Sheet(self.body, self.npc, self.mook, self.hidden).phrases() | self.seat_in_words()
        own = {name: self._phrase(name, value) for name, value in self.stats.items()}
        return shared | own | {it: f"{own[it]}, {shared[it]}" for it in sheet.SEAT if it in own and getattr(self, it)}

    def notable(self, fields: Iterable[str]) -> list[str]:
        return [*self.given, *(flag for flag in ("mook", "hidden", *sheet.SEAT) if getattr(self, flag))]

    def in_words(self, fields: Sequence[str] = ()) -> str:
        phrases = self.phrases()
        told = (
            phrases.get(field, f"no {names.plain(field)}") for field in dict.fromkeys(fields or self.notable(phrases))
        )
        return ", ".join(told) or "the usual sheet"

    def _phrase(self, name: str, value: StatValue) -> str:
        if isinstance(value, bool):
            return names.plain(name) if value else f"not {names.plain(name)}"
        if isinstance(value, dict):
            return f"{names.plain(name)} {by_location.in_words(value, self.body)}"
        told = names.plain(names.listing(value)) or "nothing" if isinstance(value, list) else value
        return f"{names.plain(name)} {told}"


class Held(Struct, frozen=True, gc=False, omit_defaults=True):
    """A state that a character or a location is in. `origin` is the entry at the root of it.

    `timers` has the length of each of its timers, in seconds from `since`. `nth` tells apart the instances of a state
    that is held several times.
    """

    name: str
    location: str | None
    since: Seconds
    origin: int
    until: Seconds | None = None
    timers: tuple[Seconds, ...] = ()
    unconscious: bool = False
    incapacitated: bool = False
    values: Values = {}
    nth: int = 0
    secret: bool = False  # whether players must not learn of it even by its effects on the status
    given: bool = False  # whether it is held only for as long as an effect gives it
    due: bool = False  # whether the action that it brings each turn is due

    @property
    def key(self) -> str:
        return _key(self.location, self.name, self.nth)

    def masked(self, mask: Callable[[str], str]) -> "Held":
        return structs.replace(self, values=masked(self.values, mask)) if self.values else self


def masked(values: Values, mask: Callable[[str], str]) -> Values:
    return {name: mask(it) if isinstance(it, str) else it for name, it in values.items()}


class Injury(Struct, frozen=True, gc=False, omit_defaults=True):
    """What is `left` of the damage that one entry did to one location, and the actions that have been `tried` on it."""

    origin: int
    location: str | None
    left: int
    tried: tuple[str, ...] = ()


class Character(character.Character, gc=False, omit_defaults=True):
    """`offsets` say how far each pool is from its start, so that damage outlasts a change to the sheet."""

    sheet: Sheet
    offsets: dict[str, int] = {}
    states: dict[str, Held] = {}
    levels: dict[str, str] = {}  # by location; one that is at the game's first level is left out
    wounds: tuple[Injury, ...] = ()  # oldest first
    busy_until: Seconds = 0  # when, as an attending medic, they can next act
    memory: Values = {}  # never changed in place, so copies can share it

    def pool(self, location: str | None, name: str) -> int:
        capacity = self.sheet.pools.get(key := _key(location, name))
        return capacity.start + self.offsets.get(key, 0) if capacity else 0

    def offset(self, location: str | None, name: str) -> int:
        return self.offsets.get(_key(location, name), 0)

    def lost(self, location: str | None, name: str) -> int:
        return max(0, -self.offset(location, name))

    def shift(self, location: str | None, name: str, change: int) -> None:
        key = _key(location, name)
        self.offsets[key] = self.offsets.get(key, 0) + change
        if not self.offsets[key]:
            del self.offsets[key]

    @property
    def moved(self) -> list[Slot]:
        """The pools that are not at their start."""
        return [Slot.of(key) for key in self.offsets]

    def held(self, location: str | None, name: str, nth: int = 0) -> Held | None:
        return self.states.get(_key(location, name, nth))

    def instances(self, location: str | None, name: str) -> list[Held]:
        """Return each instance of a state that is held, the oldest first."""
        return [it for it in self.states.values() if it.name == name and it.location == location]

    def recall(self, location: str | None, name: str) -> bool | int | str | None:
        return self.memory.get(_key(location, name))

    def remember(self, location: str | None, name: str, value: bool | int | str | None) -> None:
        every = self.memory | {_key(location, name): value}
        self.memory = {key: it for key, it in sorted(every.items()) if it}

    @property
    def remembered(self) -> list[Slot]:
        return [Slot.of(key) for key in self.memory]

    def is_level(self, held: Held) -> bool:
        """Return whether a state that is held is its location's level."""
        return self.levels.get(held.location or "") == held.name

    @property
    def hurt(self) -> bool:
        pools = self.sheet.pools
        return any(offset < 0 and key in pools and pools[key].health for key, offset in self.offsets.items())

    @property
    def incapacitated(self) -> bool:
        return self.life != "conscious" or any(held.incapacitated for held in self.states.values())

    def copy(self) -> Self:
        # The locations hold nothing that changes, so copies can share them.
        own = {"offsets": self.offsets.copy(), "states": self.states.copy(), "levels": self.levels.copy()}
        return structs.replace(self, last_rolls=self.last_rolls.copy(), **own)

    def masked(self, mask: Callable[[str], str]) -> Self:
        known = {key: it.masked(mask) for key, it in self.states.items() if not it.secret}
        if any(it.secret and it.incapacitated for it in self.states.values()):  # that much can be seen, but not why
            known[""] = Held("", None, 0, 0, incapacitated=True)
        return structs.replace(self, states=known)

    def without_traces(self, now: Seconds) -> Self:
        twin = super().without_traces(now)
        twin.busy_until = self.busy_until if self.busy_until > now else 0
        return twin

    def blame_on(self, entry: int) -> None:
        """Join each location's wounds into one. An action counts as tried on it only if it was tried on them all."""
        super().blame_on(entry)
        self.states = {key: character.traced(held, entry, "origin") for key, held in self.states.items()}
        joined: dict[str | None, Injury] = {}
        for wound in self.wounds:
            old = joined.get(wound.location, Injury(entry, None, 0, wound.tried))
            tried = tuple(it for it in wound.tried if it in old.tried)
            joined[wound.location] = Injury(entry, wound.location, old.left + wound.left, tried)
        self.wounds = tuple(joined.values())

    def renumber(self, new: Callable[[int], int]) -> None:
        super().renumber(new)
        self.states = {key: character.renumbered(held, new, "origin") for key, held in self.states.items()}
        self.wounds = tuple([character.renumbered(wound, new, "origin") for wound in self.wounds])

    def postpone(self, seconds: Seconds) -> None:
        super().postpone(seconds)
        self.busy_until = self.busy_until and self.busy_until + seconds
        self.states = {key: character.later(held, seconds, "since", "until") for key, held in self.states.items()}
