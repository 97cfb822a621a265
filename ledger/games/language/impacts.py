"""What an action or a timer can touch, worked out once from the file.

A game's threats, its remedies and the edges of its machines all follow from these values. They may list something
that never happens, since a step's `if` is not weighed, but they leave nothing out.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias


class PoolName(NamedTuple):
    name: str
    local: bool = False  # whether each location has one

    @property
    def maximum(self) -> "PoolName":
        """The name under which impacts say that a pool's maximum moves."""
        return PoolName(f"{self.name}.max", self.local)


# These two and the memory are treated as pools, so that impacts can say that rest grows, or that a stat is read.
REST, SHEET = PoolName("the count of rest"), PoolName("the sheet")
Thing: TypeAlias = PoolName | str  # a pool, or the name of a state
Things: TypeAlias = frozenset[Thing]
Verb: TypeAlias = Literal["reads", "lowers", "raises", "enters", "leaves", "expires", "kills"]
_OPPOSITE: dict[Verb, Verb] = {"lowers": "raises", "raises": "lowers", "enters": "leaves", "leaves": "enters"}


class Impact(NamedTuple):
    """One thing that can happen to a pool or a state. A state `expires` if it is entered with `lasts`."""

    verb: Verb
    what: PoolName | str  # a pool, a state's name or, for `kills`, the cause of death


Impacts: TypeAlias = frozenset[Impact]
NOTHING: Impacts = frozenset()


def can(verb: Verb, *things: Thing) -> Impacts:
    return frozenset(Impact(verb, it) for it in things)


RESTING = can("lowers", REST) | can("raises", REST)


def objects_of(verb: Verb, impacts: Impacts) -> Things:
    return frozenset(it.what for it in impacts if it.verb == verb)


def opposite(changes: Impacts) -> Impacts:
    return frozenset(Impact(_OPPOSITE[verb], what) for verb, what in changes)


def union(several: Iterable[Impacts]) -> Impacts:
    return NOTHING.union(*several)


def knock_on(impacts: Impacts, sets_off: Mapping[Impact, Impacts], held: Collection[str]) -> Impacts:
    """Return some impacts with all that they set off. A state can be left only if `held`, or entered on the way."""
    found = NOTHING
    while new := {it for it in impacts if it.verb != "leaves" or it.what in held or ("enters", it.what) in found}:
        found |= new
        impacts = (impacts | union(sets_off.get(it, NOTHING) for it in new)) - found
    return found
