"""What an action or a timer can touch, worked out once from the file.

A game's threats, its remedies and the edges of its machines all follow from these values. They may list something
that never happens, since a step's `if` is not weighed, but they leave nothing out.
"""

from collections.abc import Collection, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

from msgspec import Struct, structs


class PoolName(NamedTuple):
    name: str
    local: bool = False  # whether each location has one


REST = PoolName("the count of rest")  # treated as a pool, so that effects can say that rest grows or is broken


class Effects(Struct, frozen=True):
    """The pools and the states, by name, that something can read or change. `|` joins two, and `~` reverses one."""

    reads: frozenset[PoolName | str] = frozenset()
    lowers: frozenset[PoolName] = frozenset()
    raises: frozenset[PoolName] = frozenset()
    enters: frozenset[str] = frozenset()
    leaves: frozenset[str] = frozenset()
    expires: frozenset[str] = frozenset()  # the states that are entered with `lasts`
    kills: frozenset[str] = frozenset()  # the causes of death

    def __or__(self, other: "Effects") -> "Effects":
        return Effects(*(ours | theirs for ours, theirs in zip(*map(structs.astuple, (self, other)), strict=True)))

    def __invert__(self) -> "Effects":
        """Return the opposite changes."""
        return Effects(lowers=self.raises, raises=self.lowers, enters=self.leaves, leaves=self.enters)

    def meets(self, other: "Effects") -> bool:
        """Return whether the two have a change in common."""
        pools = self.lowers & other.lowers or self.raises & other.raises
        return bool(pools or self.enters & other.enters or self.leaves & other.leaves)


NOTHING = Effects()
RESTING = Effects(lowers=frozenset([REST]), raises=frozenset([REST]))


class StateEffects(NamedTuple):
    """The changes that can begin and end a state, and what the state's own steps can do."""

    formula_raised_by: Effects  # what can make its `while` or `when` true
    begun_by: Effects
    ended_by: Effects
    on_enter: Effects
    on_leave: Effects
    timers: Effects


def union(*several: Effects) -> Effects:
    return reduce(or_, several, NOTHING)


def knock_on(
    effects: Effects, states: Mapping[str, StateEffects], held: Collection[str], *, later: bool = False
) -> Effects:
    """Return some effects with all that follows from them, through the states' formulas, `on_enter` and `on_leave`.

    Only a state that is `held`, or that is entered on the way, can be left. With `later`, the timers of the states
    that are entered count too.
    """
    while True:
        leaves = effects.leaves | effects.expires if later else effects.leaves
        possible = frozenset(name for name in leaves if name in held or name in effects.enters)
        found = known = structs.replace(effects, leaves=possible)
        for name, state in states.items():
            if known.meets(state.begun_by):
                found |= Effects(enters=frozenset([name]))
            if known.meets(state.ended_by):
                found |= Effects(leaves=frozenset([name]))
            if name in known.enters:
                found |= state.on_enter | state.timers if later else state.on_enter
            if name in known.leaves:
                found |= state.on_leave
        if found | effects == effects:  # this round found nothing new
            return known
        effects |= found
