"""The character state that every game shares. A game adds its own in a subclass."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import ClassVar, Self, TypeVar

from msgspec import Struct, structs

from ledger.model.bodies import Kind
from ledger.model.effect import Effect, OwnTurn
from ledger.model.facts import Activity, Condition, Count, Life, Roll
from ledger.model.gametime import Seconds
from ledger.model.sheet import AnySheet


class Death(Struct, frozen=True, gc=False):
    cause: str
    at: Seconds


class Sighting(Struct, frozen=True, gc=False):
    """When the players last saw an NPC who has been hidden again: the `entry` that hid it, and its `names` for them."""

    entry: int
    at: Seconds
    names: tuple[str, ...]


class Mask(Struct, frozen=True, gc=False):
    """A name that the players must not learn. They know its bearer by the `alias` or, without one, not at all."""

    name: str
    alias: str | None


class Location(Struct, gc=False, omit_defaults=True):
    """One part of a body."""

    name: str
    kind: Kind


class Character(Struct, gc=False, omit_defaults=True):
    """All that is known of one character at one moment."""

    location_type: ClassVar[type[Location]] = Location
    condition_type: ClassVar[type[Condition]] = Condition

    name: str
    sheet: AnySheet
    order: int
    joined_at: Seconds
    locations: Mapping[str, Location]
    rest: Count
    life: Life = "conscious"
    deaths: tuple[Death, ...] = ()
    retired_at: Seconds | None = None
    activity: Activity = "active"
    rest_days: int = 0
    conditions: tuple[Condition, ...] = ()
    last_rolls: dict[str, tuple[Seconds, int]] = {}  # by purpose: when it was last rolled, and how often in that second
    former_names: tuple[str, ...] = ()  # oldest first
    secret_names: tuple[str, ...] = ()  # the former names that were used only while hidden
    last_seen: Sighting | None = None
    effects: tuple[Effect, ...] = ()
    in_order: bool = False  # whether they have a place in a running fight
    left_order: Seconds = 0  # the second at which they last left an order
    own_turn: OwnTurn | None = None  # only a forecast's copy has it

    @property
    def names(self) -> tuple[str, ...]:
        """Every name this character has had, oldest first. The first never changes, and no other character uses any."""
        return (*self.former_names, self.name)

    @property
    def public_names(self) -> tuple[str, ...]:
        """The names that the players know, oldest first."""
        if self.sheet.hidden:
            return self.last_seen.names if self.last_seen else ()
        if self.sheet.alias:
            return (self.sheet.alias,)
        return tuple(name for name in self.names if name not in self.secret_names)

    def public_name(self, name: str) -> str:
        """Return the name to show players in place of `name`, which may be a secret one."""
        known = self.public_names
        return name if name in known or not known else known[0 if name in self.secret_names else -1]

    def go_by(self, name: str) -> None:
        """Set the name and drop the secret names, in a copy that is being redacted for players."""
        known = (each for each in self.former_names if each in self.public_names and each != name)
        self.name, self.former_names, self.secret_names = name, tuple(known), ()

    @property
    def death(self) -> Death | None:
        return self.deaths[-1] if self.life == "dead" else None

    @property
    def up_and_about(self) -> bool:
        """Whether the character is active during a plain `wait` (rule G5)."""
        return self.life == "conscious" and self.activity == "active"

    @property
    def is_medic(self) -> bool:
        """Whether the character has the medic skill and is not incapacitated (rule G1)."""
        return self.sheet.medic_skill is not None and not self.incapacitated

    def having(self, name: str, location: str | None = None) -> list[Condition]:
        return [held for held in self.conditions if held.name == name and location in (None, held.location)]

    def effects_giving(self, state: str) -> list[Effect]:
        return [effect for effect in self.effects if effect.gives == (state, "state")]

    def keeps_secret(self, name: str) -> bool:
        """Return whether only secret effects give the character this affliction or state."""
        given = [it.secret for it in self.effects if it.gives in ((name, "affliction"), (name, "state"))]
        return bool(given) and all(given)

    def own_time(self, clock: Seconds) -> Seconds:
        """Return the time at which to read this character's counts, which stop at death or retirement (rule G7)."""
        if death := self.death:
            return death.at
        return clock if self.retired_at is None else self.retired_at

    @property
    def hurt(self) -> bool:
        """Whether there is any damage to heal."""
        return False

    @property
    def incapacitated(self) -> bool:
        return self.life != "conscious"

    @property
    def needs_rest(self) -> bool:
        """Whether a day of rest would change anything."""
        return self.hurt or bool(self.ended_by("rest"))

    @property
    def harmed_by_activity(self) -> bool:
        return False

    def ended_by(self, way: str) -> list[Condition]:
        """List the afflictions that `treat`, or `rest`, would end."""
        return [held for held in self.conditions if held.course and way in held.course.ended_by]

    def rolls_made(self, rule: str, location: str | None, now: Seconds) -> int:
        """Return how many rolls have been made for one purpose in this second."""
        second, count = self.last_rolls.get(f"{rule} {location}", (None, 0))
        return count if second == now else 0

    def tally(self, roll: Roll | None, at: Seconds) -> None:
        """Record a roll's sequence number within its second, so that the next for the same purpose gets a new seed."""
        if roll:
            self.last_rolls[f"{roll.rule} {roll.location}"] = at, roll.nth

    def copy(self) -> Self:
        """Return an independent copy. A subclass must also copy each dict or list that it adds."""
        locations = {name: copy(at) for name, at in self.locations.items()}
        return structs.replace(self, locations=locations, last_rolls=self.last_rolls.copy())

    def masked(self, mask: Callable[[str], str]) -> Self:
        """Return the character for the players, with `mask` applied to any typed text that a game keeps in them."""
        return self

    def without_traces(self, now: Seconds) -> Self:
        """Return a copy without state that no longer has any effect. Equal copies behave the same from `now` on."""
        twin = self.copy()
        twin.last_rolls = {purpose: last for purpose, last in self.last_rolls.items() if last[0] == now}
        return twin

    def blame_on(self, entry: int) -> None:
        """Trace all that ails the character to one entry, since they come from a log with other numbers."""
        self.conditions = tuple(traced(held, entry, "origin", "wound") for held in self.conditions)
        self.effects = tuple(traced(effect, entry, "origin") for effect in self.effects)

    def renumber(self, new: Callable[[int], int]) -> None:
        """Give each entry that the character names a `new` number. Unlike `blame_on`, this keeps wounds apart."""
        self.conditions = tuple([renumbered(held, new, "origin", "wound") for held in self.conditions])
        self.effects = tuple([renumbered(effect, new, "origin") for effect in self.effects])

    def postpone(self, seconds: Seconds) -> None:
        """Delay every timer by `seconds`. A revival needs this, since timers stop while a character is dead."""
        self.rest = later(self.rest, seconds, "since")
        self.conditions = tuple(later(held, seconds, "since", "until") for held in self.conditions)
        self.effects = tuple([_later_effect(effect, seconds) for effect in self.effects])
        self.left_order = self.left_order and self.left_order + seconds
        self.own_turn = self.own_turn and later(self.own_turn, seconds, "since")


def _later_effect(effect: Effect, seconds: Seconds) -> Effect:
    turn = effect.turn and later(effect.turn, seconds, "at")
    return structs.replace(later(effect, seconds, "since", "until"), turn=turn)


_Timed = TypeVar("_Timed", bound=Struct)


def later(timed: _Timed, seconds: Seconds, *fields: str) -> _Timed:
    """Return a copy in which the moments in these fields come so many seconds later."""
    return structs.replace(timed, **{it: at + seconds for it in fields if (at := getattr(timed, it)) is not None})


def traced(harm: _Timed, entry: int, *fields: str) -> _Timed:
    """Return a copy in which each of these fields that names an entry names this one."""
    return renumbered(harm, lambda old: entry, *fields)


def renumbered(harm: _Timed, new: Callable[[int], int], *fields: str) -> _Timed:
    """Return a copy in which each of these fields that names an entry has that entry's `new` number."""
    return structs.replace(harm, **{it: new(old) for it in fields if (old := getattr(harm, it))})
