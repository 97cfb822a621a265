"""What every game keeps of a character. A game adds its own state in a subclass."""

from collections.abc import Mapping
from copy import copy
from typing import ClassVar, Self, TypeVar

from msgspec import Struct, structs

from ledger.model.bodies import Kind
from ledger.model.facts import Activity, Condition, Count, Life, Roll
from ledger.model.gametime import Seconds
from ledger.model.sheet import AnySheet


class Death(Struct, frozen=True, gc=False):
    cause: str
    at: Seconds


class Location(Struct, gc=False, omit_defaults=True):
    """One part of a body."""

    name: str
    kind: Kind


class Character(Struct, gc=False, omit_defaults=True):
    """All that is known of one character at one moment."""

    location_type: ClassVar[type[Location]] = Location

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
    last_rolls: dict[str, tuple[Seconds, int]] = {}  # by purpose: the second, and the count within it
    former_names: tuple[str, ...] = ()  # oldest first
    secret_names: tuple[str, ...] = ()  # the former names that were used only while hidden

    @property
    def names(self) -> tuple[str, ...]:
        """All that events may call this character. The first never changes, and none is ever another's."""
        return (*self.former_names, self.name)

    @property
    def public_names(self) -> tuple[str, ...]:
        """Those that the players know, oldest first."""
        return () if self.sheet.hidden else tuple(name for name in self.names if name not in self.secret_names)

    def public_name(self, name: str) -> str:
        """Return what the players read where an event has one of this character's names."""
        return self.public_names[0] if name in self.secret_names and not self.sheet.hidden else name

    def go_by(self, name: str) -> None:
        """Take a name, in a copy for the players, and forget the secret ones."""
        known = (each for each in self.former_names if each not in self.secret_names and each != name)
        self.name, self.former_names, self.secret_names = name, tuple(known), ()

    @property
    def death(self) -> Death | None:
        return self.deaths[-1] if self.life == "dead" else None

    @property
    def up_and_about(self) -> bool:
        """G5: whether a plain `wait` counts as activity."""
        return self.life == "conscious" and self.activity == "active"

    @property
    def is_medic(self) -> bool:
        """G1: has the skill, and is in a state to use it."""
        return self.sheet.medic_skill is not None and not self.incapacitated

    def having(self, name: str, location: str | None = None) -> list[Condition]:
        return [held for held in self.conditions if held.name == name and location in (None, held.location)]

    def own_time(self, clock: Seconds) -> Seconds:
        """G7: the second at which to read this character's counts, which stop at death or retirement."""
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

    def tally(self, roll: Roll, at: Seconds) -> None:
        """Remember a roll's place in its second, so that the next one for the same purpose differs."""
        self.last_rolls[f"{roll.rule} {roll.location}"] = (at, roll.nth)

    def copy(self) -> Self:
        """Return a copy that can be changed by itself. A subclass also copies each dict or list that it adds."""
        locations = {name: copy(at) for name, at in self.locations.items()}
        return structs.replace(self, locations=locations, last_rolls=self.last_rolls.copy())

    def without_traces(self, now: Seconds) -> Self:
        """Return a copy with nothing left of what is over. Two who are then equal will fare alike from here on."""
        twin = self.copy()
        twin.last_rolls = {purpose: last for purpose, last in self.last_rolls.items() if last[0] == now}
        return twin

    def postpone(self, seconds: Seconds) -> None:
        """Move every timer forward, as a revival does, since the timers of the dead stand still."""
        self.rest = later(self.rest, seconds, "since")
        self.conditions = tuple(later(held, seconds, "since", "until") for held in self.conditions)


_Timed = TypeVar("_Timed", bound=Struct)


def later(timed: _Timed, seconds: Seconds, *fields: str) -> _Timed:
    """Return a copy in which the moments in these fields come so many seconds later."""
    return structs.replace(timed, **{it: at + seconds for it in fields if (at := getattr(timed, it)) is not None})
