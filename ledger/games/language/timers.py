"""Puts the timers of a file's states on the clock, and tells forecasts which of them may kill."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from math import ceil

from msgspec.json import encode

from ledger.engine.held import Countdown, progress_of
from ledger.engine.machine import REFITTED, WAITED, Due, Move, Phase, Transition
from ledger.games.language.effects import RESTING, can, objects_of, union
from ledger.games.language.play import Book, Character, Frame, Game, Held, Run, Scene, State, Trigger
from ledger.model.gametime import Seconds


def register(game: Game, book: Book) -> None:
    @lru_cache(256)
    def can_die(held: frozenset[str], expiring: frozenset[str], regenerating: bool) -> bool:
        coming = RESTING | can("leaves", *expiring) | can("raises", *book.health_pools if regenerating else ())
        return book.can_kill(coming | union(book.states[it].timers_do for it in held), held)

    def in_peril(character: Character) -> bool:
        states = [held for held in character.states.values() if held.name in book.states]
        held, expiring = frozenset([it.name for it in states]), frozenset([it.name for it in states if it.until])
        return can_die(held, expiring, any(it.course and it.course.heals for it in character.conditions))

    @lru_cache(256)
    def rest_matters(held: frozenset[str]) -> bool:
        """Return whether rest can kill, or can change what one of the other timers reads."""
        timers = [timer for name in held if name in book.states for timer in book.states[name].timers]
        of_rest = book.in_time(RESTING | union(it.effects for it in timers if it.cadence == "rest_days"), held)
        read = objects_of("reads", book.in_time(union(it.effects for it in timers if it.cadence != "rest_days"), held))
        return any(verb == "kills" or (verb != "reads" and what in read) for verb, what in of_rest)

    def situation(scene: Scene, character: Character) -> Hashable:
        """Return all that a character's future depends on. A forecast stops when this repeats."""
        held = frozenset([it.name for it in character.states.values()])
        rest = character.rest.at(scene.now) if rest_matters(held) else 0
        rested = min(rest, max(_rest_lengths(book, scene, character), default=0))
        kept = encode((character.memory, [it.values for it in character.states.values()]))
        return tuple(sorted(character.offsets.items())), kept, rested, tuple(progress_of(scene, character, rest))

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


def edges(book: Book, state: State) -> list[Transition]:
    return [_edge(book, state, number) for number in range(len(state.timers))]


def _edge(book: Book, state: State, number: int) -> Transition:
    """Return the edge of one timer. If its steps do nothing, it sleeps until something that steps can read changes."""
    timer = state.timers[number]

    def length(scene: Scene, character: Character, held: Held) -> Seconds:
        return held.timers[number]

    def take_effect(scene: Scene, character: Character, held: Held, move: Move) -> None:
        recorded = len(scene.events)
        run_timer(book, scene, character, held, number)
        if len(scene.events) == recorded:
            seen = _all_that_steps_read(book, scene, character.copy())
            scene.asleep.setdefault(character.name, {})[held.key, number] = seen

    def is_asleep(scene: Scene, character: Character, held: Held, at: Seconds) -> bool:
        seen = scene.asleep.get(character.name, {}).get((held.key, number))
        return at > scene.now and seen is not None and seen == _all_that_steps_read(book, scene, character)

    usual_phase = Phase.HEALING if timer.cadence == "rest_days" else Phase.EXPIRY
    phase, rank = Phase.DEATH if objects_of("kills", timer.effects) else usual_phase, int(timer.cadence != "after")
    countdown = Countdown(timer.cadence, length, take_effect, phase, rank, idle=is_asleep)
    return countdown.edge(f"{state.name} timer {number + 1}", state.name, timer.label)


def run_timer(book: Book, scene: Scene, character: Character, held: Held, number: int) -> None:
    timer = book.states[held.name].timers[number]
    run = Run(scene, book, character, timer.cause, held.origin)
    timer.perform(run, run.frame(timer.rule).at(held))
    run.finish()


def _all_that_steps_read(book: Book, scene: Scene, character: Character) -> object:
    return character, [character.rest.at(scene.now) >= mark for mark in _rest_lengths(book, scene, character)]


def expire(book: Book, scene: Scene, character: Character, held: Held, move: Move) -> None:
    """End a state whose time is up. If an earlier file gave it its end, this file's ladder may lack the edge."""
    run = Run(scene, book, character, WAITED if ("expires", held.name) in book.steps_do else REFITTED, held.origin)
    run.leave(held, Trigger.EXPIRE)
    run.finish()
