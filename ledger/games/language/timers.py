"""Puts the timers of a file's states on the clock, and tells forecasts which of them may kill."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from math import ceil

from ledger.engine.held import Countdown, progress_of
from ledger.engine.machine import REFITTED, RESTED, Due, Move, Phase, Transition
from ledger.games.language.effects import NOTHING, RESTING, Effects, union
from ledger.games.language.play import Book, Character, Frame, Game, Held, Run, Scene, State, Trigger
from ledger.games.language.play.book import StateTimer
from ledger.model.gametime import Seconds

WAITED = "waited"  # the trigger that the clock gives a location's ladder, apart from rest


def register(game: Game, book: Book) -> None:
    rest_can_kill = bool(book.deaths_from(RESTING, ()))

    @lru_cache(256)
    def can_die(held: frozenset[str], expiring: frozenset[str], regenerating: bool) -> bool:
        coming = Effects(leaves=expiring, raises=book.health_pools if regenerating else NOTHING.raises) | RESTING
        return bool(book.deaths_from(union(coming, *(book.state_effects[name].timers for name in held)), held))

    def in_peril(character: Character) -> bool:
        states = [held for held in character.states.values() if held.name in book.states]
        held, expiring = frozenset([it.name for it in states]), frozenset([it.name for it in states if it.until])
        return can_die(held, expiring, any(it.course and it.course.heals for it in character.conditions))

    def situation(scene: Scene, character: Character) -> Hashable:
        """Return all that a character's future depends on. A forecast stops when this repeats."""
        rested = min(character.rest.at(scene.now), max(_rest_lengths(book, scene, character))) if rest_can_kill else 0
        return tuple(sorted(character.offsets.items())), rested, tuple(progress_of(scene, character))

    def rest_marks(scene: Scene, character: Character) -> Iterator[Due]:
        """Stop the clock where `rested(...)` turns true, so that the states can follow."""
        for length in _rest_lengths(book, scene, character) if character.rest.rate else ():
            if character.rest.at(scene.now) < length:
                yield Due(character.rest.reaches(length), lambda: None)

    game.play.in_peril, game.play.situation = in_peril, situation
    if book.rest_marks:
        game.play.timed(Phase.HEALING)(rest_marks)


def _rest_lengths(book: Book, scene: Scene, character: Character) -> list[Seconds]:
    """Return each length of rest that a `rested(...)` in the file asks about."""
    return [ceil(mark(Frame(character, scene.rules, scene.now))) for mark in book.rest_marks]


def cause_of(timer: StateTimer) -> str:
    return RESTED if timer.cadence == "rest_days" else WAITED


def edges(book: Book, state: State) -> list[Transition]:
    return [_edge(book, state, number) for number in range(len(state.timers))]


def _edge(book: Book, state: State, number: int) -> Transition:
    """Return the edge of one timer. If its steps do nothing, it sleeps until something that steps can read changes."""
    timer = state.timers[number]

    def take_effect(scene: Scene, character: Character, held: Held, move: Move) -> None:
        recorded = len(scene.events)
        run_timer(book, scene, character, held, number)
        if len(scene.events) == recorded:
            scene.asleep[character.name, held.key, number] = _all_that_steps_read(book, scene, character.copy())

    def is_asleep(scene: Scene, character: Character, held: Held) -> bool:
        seen = scene.asleep.get((character.name, held.key, number))
        return seen is not None and seen == _all_that_steps_read(book, scene, character)

    # A timer of rest that does not heal may wake another timer that kills, so a forecast must wait for it.
    may_wake_a_threat = timer.cadence == "rest_days" and not book.heals(timer.effects)
    countdown = Countdown(
        timer.cadence,
        lambda scene, character, held: held.timers[number],
        take_effect,
        Phase.DEATH if timer.effects.kills else Phase.HEALING if timer.cadence == "rest_days" else Phase.EXPIRY,
        rank=0 if timer.cadence == "after" else 1,
        threat=may_wake_a_threat or bool(book.deaths_from(timer.effects, [state.name])),
        idle=is_asleep,
    )
    label = f"{timer.cadence.replace('_', ' ')} {timer.written_length}"
    return countdown.edge(f"{state.name} timer {number + 1}", state.name, label)


def run_timer(book: Book, scene: Scene, character: Character, held: Held, number: int) -> None:
    timer = book.states[held.name].timers[number]
    run = Run(scene, book, character, cause_of(timer), held.origin)
    timer.perform(run, run.frame(timer.rule, held.location))
    run.finish()


def _all_that_steps_read(book: Book, scene: Scene, character: Character) -> object:
    return character, [character.rest.at(scene.now) >= mark for mark in _rest_lengths(book, scene, character)]


def expire(book: Book, scene: Scene, character: Character, held: Held, move: Move) -> None:
    """End a state whose time is up. If no step of this file times the state, an earlier file did: hence `REFITTED`."""
    run = Run(scene, book, character, WAITED if held.name in book.steps_do.expires else REFITTED, held.origin)
    run.fire(held.name, held.location, Trigger.EXPIRE)
    run.finish()
