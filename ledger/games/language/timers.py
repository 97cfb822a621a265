"""Puts the timers of a file's states on the clock, and tells forecasts which of them may kill."""

from collections.abc import Hashable, Iterator
from functools import cache, lru_cache
from math import ceil, gcd

from msgspec import json, structs

from ledger.engine.dice import LoadedCup
from ledger.engine.focus import EVERYTHING
from ledger.engine.held import Countdown, progress_of
from ledger.engine.machine import REFITTED, WAITED, Due, Move, Phase, Transition
from ledger.engine.rulebook import LAST
from ledger.games.language.bearing import Bearing, things_that_bear
from ledger.games.language.impacts import NOTHING, REST, RESTING, Impacts, Things, can, objects_of, union
from ledger.games.language.play import Book, Character, Frame, Game, Held, Run, Scene, State, Trigger, World
from ledger.games.language.play.book import StateTimer
from ledger.games.language.play.events import CheckMade, Said
from ledger.model.gametime import DAY, Seconds


def register(game: Game, book: Book) -> None:
    @lru_cache(256)
    def can_die(held: frozenset[str], expiring: frozenset[str], regenerating: bool, never: tuple[str, ...]) -> bool:
        coming = RESTING | can("leaves", *expiring) | (book.healing_impacts if regenerating else NOTHING)
        return book.can_kill(coming | union(book.states[it].timers_do for it in held), held, never)

    exclusive = [(state.name, state.open_to) for state in book.states.values() if state.open_to]

    def in_peril(world: World, character: Character) -> bool:
        states = [held for held in character.states.values() if held.name in book.states]
        held, frame = frozenset([it.name for it in states]), Frame(character, world.rules, world.clock)
        expiring = frozenset([it.name for it in states if it.until or it.given])
        never = tuple([name for name, is_open in exclusive if not is_open(frame)])
        return can_die(held, expiring, any(it.course and it.course.heals for it in character.conditions), never)

    @cache
    def focus_on(things: Things) -> Bearing:
        return Bearing(book, things, _countdowns(book))

    @lru_cache(256)
    def focus_for(held: frozenset[str], afflicted: Impacts, rest_counts: bool) -> Bearing:
        return focus_on(things_that_bear(book, held, afflicted, rest_counts=rest_counts))

    def bearing(world: World, character: Character, length: Seconds) -> Bearing:
        held = frozenset([it.name for it in character.states.values() if it.name in book.states])
        rest = character.rest.at(world.clock)
        marks = _counts_that_matter(book, world, character)
        frame = Frame(character, world.rules, world.clock)
        period = gcd(DAY, *(it.period(frame) for it in book.rest_timers))  # rest does nothing between its multiples
        rest_counts = rest % period + length >= period or any(rest + length >= mark for mark in marks)
        return focus_for(held, _afflicted(book, character), rest_counts)

    def focus(world: World, character: Character, length: Seconds) -> Bearing | None:
        return bearing(world, character, length) if character.conditions or in_peril(world, character) else None

    def situation(scene: Scene, character: Character) -> Hashable:
        """Return all that a character's future depends on. A forecast stops when this repeats."""
        rest = character.rest.at(scene.now) if bearing(scene.world, character, DAY).rests else 0
        rested = min(rest, max(_counts_that_matter(book, scene.world, character), default=0))
        values, maximums = (
            [(it.values, it.due) for it in character.states.values()],
            book.moving and character.sheet.pools,
        )
        kept = json.encode((character.memory, values, maximums))
        return tuple(sorted(character.offsets.items())), kept, rested, tuple(progress_of(scene, character, rest))

    def rest_marks(scene: Scene, character: Character) -> Iterator[Due]:
        """Stop the clock where `rested(...)` turns true, so that the states can follow."""
        for length in _rest_lengths(book, scene.world, character) if character.rest.rate else ():
            if character.rest.at(scene.now) < length:
                yield Due(character.rest.reaches(length), lambda: None)

    game.play.in_peril, game.play.situation, game.play.focus, game.play.undated = in_peril, situation, focus, True
    if book.rest_marks:
        game.play.timed(Phase.HEALING)(rest_marks)


def _afflicted(book: Book, character: Character) -> Impacts:
    """Return what a character's afflictions can read and do."""
    if not character.conditions:
        return NOTHING
    rest = can("reads", REST) if character.ended_by("rest") else NOTHING
    return book.harm_impacts | book.healing_impacts | rest


def _countdowns(book: Book) -> Iterator[tuple[str, StateTimer, object]]:
    """Yield each timer of the file, with its state's name and the countdown that runs it."""
    for name, state in book.states.items():
        moves = (it.timer.at for it in book.machines[name].timed[name] if it.timer)
        countdowns = (it for it in moves if isinstance(it, Countdown))
        yield from ((name, *pair) for pair in zip(state.timers, countdowns, strict=True))


def _rest_lengths(book: Book, world: World, character: Character) -> list[Seconds]:
    """Return each length of rest that a `rested(...)` in the file asks about."""
    return [ceil(mark(Frame(character, world.rules, world.clock))) for mark in book.rest_marks]


def _counts_that_matter(book: Book, world: World, character: Character) -> list[Seconds]:
    """Return each count of rest at which something can happen, other than at every multiple of a time."""
    frame = Frame(character, world.rules, world.clock)
    return [*_rest_lengths(book, world, character), *(book.rests[name](frame) for name in book.states_after_rests)]


def edges(book: Book, state: State) -> list[Transition]:
    return [_edge(book, state, number) for number in range(len(state.timers))]


def _edge(book: Book, state: State, number: int) -> Transition:
    """Return the edge of one timer. If its steps do nothing, it sleeps until something that steps can read changes."""
    timer, gives_a_rest = state.timers[number], state.name in book.states_after_rests.values()

    def length(scene: Scene, character: Character, held: Held) -> Seconds | None:
        if timer.on_turn:
            return None if character.in_order else scene.rules.turn
        if timer.cadence == "rested":  # a blow may have put it off since the state began
            return max(1, timer.length(Frame(character, scene.rules, scene.now)))
        return held.timers[number] or None

    def take_effect(scene: Scene, character: Character, held: Held, move: Move) -> None:
        recorded = len(scene.events)
        run_timer(book, scene, character, held, number)
        # Loaded dice fall the same way each time, so a timer that only rolled them would do no more the next time.
        is_loaded = isinstance(scene.cup, LoadedCup) and scene.focus is not EVERYTHING
        repeats = (CheckMade, Said) if is_loaded else (Said,) if gives_a_rest else ()
        if all(isinstance(event, repeats) for event in scene.events[recorded:]):
            seen = _all_that_steps_read(book, scene, character.copy())
            scene.asleep.setdefault(character.name, {})[held.key, number] = seen

    def is_asleep(scene: Scene, character: Character, held: Held, at: Seconds) -> bool:
        seen = scene.asleep.get(character.name, {}).get((held.key, number))
        return at > scene.now and seen is not None and seen == _all_that_steps_read(book, scene, character)

    usual_phase = Phase.HEALING if timer.counts_rest or gives_a_rest else Phase.EXPIRY
    phase, rank = Phase.DEATH if objects_of("kills", timer.impacts) else usual_phase, int(timer.cadence != "after")
    if timer.on_turn:
        phase, rank = Phase.DEATH if timer.on_turn == "end" else Phase.TURN_START, LAST
    countdown = Countdown(timer.cadence, length, take_effect, phase, rank, idle=is_asleep, on_turn=timer.on_turn)
    return countdown.edge(f"{state.name} timer {number + 1}", state.name, timer.label)


def run_timer(book: Book, scene: Scene, character: Character, held: Held, number: int) -> None:
    timer = book.states[held.name].timers[number]
    run = Run(scene, in_focus(book, scene), character, timer.cause, held.origin)
    timer.perform(run, run.frame_of(held, timer.rule))
    run.finish()


def _all_that_steps_read(book: Book, scene: Scene, character: Character) -> object:
    rested = [character.rest.at(scene.now) >= mark for mark in _rest_lengths(book, scene.world, character)]
    return structs.replace(character, last_rolls={}), rested


def in_focus(book: Book, scene: Scene) -> Book:
    return scene.focus.book if isinstance(scene.focus, Bearing) else book


def expire(book: Book, scene: Scene, character: Character, held: Held, move: Move) -> None:
    """End a state whose time is up. If an earlier file gave it its end, this file's ladder may lack the edge."""
    cause = WAITED if ("expires", held.name) in book.steps_do else REFITTED
    run = Run(scene, in_focus(book, scene), character, cause, held.origin)
    if given := character.effects_giving(held.name):  # its own time is up, but it lasts until those effects end
        secret = all(effect.secret for effect in given)
        run.restate(structs.replace(held, until=None, given=True, secret=secret), Trigger.RESTATE)
    else:
        run.leave(held, Trigger.EXPIRE)
    run.finish()
