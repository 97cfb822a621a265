"""What an action or a timer can touch, worked out once from the file.

A game's threats, its remedies and the edges of its machines all follow from these values. They may list something
that never happens, since a step's `if` is not weighed, but they leave nothing out.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec import Struct, structs


class PoolName(NamedTuple):
    name: str
    local: bool = False  # whether each location has one


REST = PoolName("the count of rest")  # formulas read it as they do a pool


class Effects(Struct, frozen=True):
    """States are given by name. `expires` has those that are entered for a time, and `kills` the causes of death."""

    reads: frozenset[PoolName | str] = frozenset()
    lowers: frozenset[PoolName] = frozenset()
    raises: frozenset[PoolName] = frozenset()
    enters: frozenset[str] = frozenset()
    leaves: frozenset[str] = frozenset()
    expires: frozenset[str] = frozenset()
    kills: frozenset[str] = frozenset()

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
    """The changes that can turn a state's formulas true, and what the steps of its hooks and its timers do."""

    begun_by: Effects
    ended_by: Effects
    on_enter: Effects
    on_leave: Effects
    timers: Effects


def union(*several: Effects) -> Effects:
    return several[0] | union(*several[1:]) if several else NOTHING


def knock_on(
    effects: Effects, states: Mapping[str, StateEffects], held: Collection[str], *, later: bool = False
) -> Effects:
    """Return some effects with all that follows from them, through the states' formulas, `on_enter` and `on_leave`.

    Only a state that is `held`, or that is entered on the way, can be left. With `later`, the timers of the states
    that are entered count too.
    """
    while True:
        leaves = effects.leaves | effects.expires if later else effects.leaves
        found = known = structs.replace(
            effects, leaves=frozenset(it for it in leaves if it in held or it in effects.enters)
        )
        for name, state in states.items():
            if known.meets(state.begun_by):
                found |= Effects(enters=frozenset([name]))
            if known.meets(state.ended_by):
                found |= Effects(leaves=frozenset([name]))
            if name in known.enters:
                found |= state.on_enter | state.timers if later else state.on_enter
            if name in known.leaves:
                found |= state.on_leave
        if (found := found | effects) == effects:
            return known
        effects = found
