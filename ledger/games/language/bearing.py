"""Works out from a file's impacts which pools, states and timers can bear on a death. A forecast plays no others."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from msgspec import structs

from ledger.engine.focus import Focus
from ledger.games.language.impacts import NOTHING, REST, RESTING, Impacts, PoolName, Things, can, objects_of, union
from ledger.games.language.play import Book, Character
from ledger.games.language.play.book import StateTimer
from ledger.model.facts import Count


def things_that_bear(book: Book, held: frozenset[str], afflicted: Impacts, *, rest_counts: bool) -> Things:
    """Return the pools and states that can decide whether, or when, someone who is in the states `held` dies.

    `afflicted` is what their afflictions do. `rest_counts` says whether rest can come to change anything in the time.
    """
    coming = RESTING | afflicted | can("leaves", *held) | union(book.states[name].timers_do for name in held)
    possible = held | objects_of("enters", book.in_time(coming, held))
    # Each of these pairs has a pool or a state, and what can happen because of it.
    causes = [(cause.what, impacts) for cause, impacts in book.sets_off.items()]
    causes += [
        (name, timer.impacts | (can("reads", REST) if timer.counts_rest else NOTHING))
        for name, state in book.states.items()
        for timer in state.timers
        if name in possible and (rest_counts or not book.waits_for_rest(name, timer))
    ]
    # Any one of each of these groups is worked out from the others.
    groups: list[Things] = [book.health_pools, frozenset(level.name for level in book.levels)]
    groups += [frozenset([name, name.maximum]) for name, _ in book.moving]
    found: Things = frozenset()
    more = {it.what for it in afflicted}
    while True:
        for cause, impacts in causes:
            if _bears(impacts, found):
                more |= {cause, *objects_of("reads", impacts)}
        more.update(*(group for group in groups if not found.isdisjoint(group)))
        more.update(*(objects_of("reads", state.reads) for name, state in book.states.items() if name in found))
        if not rest_counts:
            more.discard(REST)
        elif REST in found:  # whoever is unconscious rests
            more.update(name for name, state in book.states.items() if state.written.unconscious)
            more.update(book.restless)
        if more <= found:
            return found
        found |= more


def _bears(impacts: Impacts, things: Things) -> bool:
    return any(verb == "kills" or (verb != "reads" and what in things) for verb, what in impacts)


class Bearing(Focus[Character]):
    """Limits a forecast to some pools and states, its `things`. In its `book`, no others change by themselves."""

    def __init__(self, book: Book, things: Things, countdowns: Iterable[tuple[str, StateTimer, object]]) -> None:
        self.things, self.rests, self.name = things, REST in things, repr(sorted(map(str, things)))
        levels = [level for level in book.levels if level.name in things]
        automatic = [it for it in book.automatic if it.name in things]
        moving = [(name, it) for name, it in book.moving if not things.isdisjoint((name, name.maximum))]
        ignored = {name for name in book.states if name not in things}
        self.book = replace(book, levels=levels, automatic=automatic, moving=moving, ignored=ignored)
        played: list[StateTimer] = []
        self.unplayed = unplayed = set[object]()
        for state, timer, countdown in countdowns:
            if (
                state in things
                and _bears(timer.impacts, things)
                and (self.rests or not book.waits_for_rest(state, timer))
            ):
                played.append(timer)
            else:
                unplayed.add(countdown)
        # A timer whose length follows a value counts from when its state began, which a timetable does not keep.
        does = book.at_once(union(it.impacts for it in played) | can("leaves", *objects_of("expires", book.steps_do)))
        retimed = (
            name
            for name in objects_of("enters", does)
            if any(it.follows_values for it in book.states[str(name)].timers)
        )
        self.only_countdowns = not (self.rests or any(retimed) or any(it.counts_rest for it in played))
        self._plays_turns = any(it.on_turn for it in played)

    def pared(self, character: Character) -> Character:
        twin = character.copy()
        for slot in character.moved:
            if PoolName(slot.name, bool(slot.location)) not in self.things:
                twin.shift(*slot, -character.offset(*slot))
        for slot in character.remembered:
            if PoolName(slot.name, bool(slot.location)) not in self.things:
                twin.remember(*slot, None)
        twin.offsets = dict(sorted(twin.offsets.items()))
        twin.states = {key: held for key, held in twin.states.items() if held.name in self.things}
        twin.effects = tuple([it for it in twin.effects if it.kind == "affliction" or it.gives[0] in twin.states])
        if not self._plays_turns:
            twin.own_turn, twin.in_order = None, False
        if not any(held.since < twin.left_order for held in twin.states.values()):
            twin.left_order = 0
        twin.levels = twin.levels if self.book.levels else {}
        twin.wounds, twin.busy_until = (), 0  # only care reads these
        if not self.rests:
            twin.rest, twin.rest_days, twin.activity = Count(), 0, "active"
            twin.life = "unconscious" if any(held.unconscious for held in twin.states.values()) else "conscious"
        return twin

    def retimed(self, character: Character, change: Callable[[Any], Any]) -> Character:
        states = {key: change(held) for key, held in character.states.items()}
        conditions, effects = tuple(map(change, character.conditions)), tuple(map(change, character.effects))
        own_turn = character.own_turn and change(character.own_turn)
        return structs.replace(
            character, states=states, conditions=conditions, effects=effects, own_turn=own_turn, left_order=0
        )
