"""Makes a machine of a location's levels, and one of each other state. Their timers run the file's steps."""

from collections.abc import Hashable, Iterator
from functools import partial
from math import ceil
from typing import Any

from ledger.engine.declarations import Due, Phase
from ledger.engine.game import Game
from ledger.engine.machine import Machine, Move, Timer, Transition
from ledger.games.language.play.book import ABSENT, LADDER, Book, State
from ledger.games.language.play.events import StateChanged, World
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.run import Run, Scene
from ledger.games.language.play.state import Character, Held, key_of
from ledger.model.character import Location
from ledger.model.gametime import Seconds

# Besides its own formulas and timers, these take a character out of a state: a step, and the referee's two commands.
_WAYS_OUT = ("leave", "cure", "heal")


def register(game: Game, book: Book) -> None:
    machines = [_ladder(book)] if book.levels else []
    machines += [_switch(book, state) for state in book.states.values() if not state.is_level]
    book.machines = {machine.name: game.machine(machine) for machine in machines}
    game.moved_by(StateChanged)(partial(_move, book))
    game.consequence(lambda scene, character: Run(scene, book, character).finish())
    game.phase = partial(_phase, book)
    if book.rest_marks:

        @game.timed(Phase.HEALING)
        def rest_marks(scene: Scene, character: Character) -> Iterator[Due]:
            """Stop the clock where `rested(...)` turns true, so that the states can follow."""
            rest, frame = character.rest, Frame(character, scene.rules, scene.now)
            for length in (ceil(mark(frame)) for mark in book.rest_marks) if rest.rate else ():
                if rest.at(scene.now) < length:
                    yield Due(rest.reaches(length), lambda: None)


def _phase(book: Book, world: World, character: Character) -> Hashable:
    """Return a character's pools, and how far each timer is from its next second.

    It is None while the count of rest could do harm.
    """
    timers: list[object] = []
    for key, held in character.states.items():
        age = world.clock - held.since
        timers.append((key, held.until and held.until - world.clock))
        for timer, length in zip(book.states[held.name].timers, held.timers, strict=True):
            if timer.kind == "rest_days" and timer.harmful:
                return None
            timers.append({"every": age % length, "after": min(age, length + 1), "rest_days": 0}[timer.kind])
    for it in character.conditions:
        age, every, lethal = world.clock - it.since, it.course and it.course.every, world.game.kind_of(it).lethal
        timers.append(
            (it.name, it.location, it.until and it.until - world.clock, age if lethal else age % (every or 1))
        )
    return tuple(sorted(character.offsets.items())), tuple(timers)


def _ladder(book: Book) -> Machine[str]:
    """A location is at the last level whose formula holds."""
    names = [level.name for level in book.levels]

    def is_last(place: int, facts: tuple[bool, ...]) -> bool:
        return facts[place] and not any(facts[place + 1 :])

    moves = [
        Transition("settle", others, it.name, partial(is_last, place), str(it.written.while_ or "no other holds"))
        for place, it in enumerate(book.levels)
        if (others := " ".join(name for name in names if name != it.name))
    ]
    timers = [move for level in book.levels for move in _timers(book, level)]
    return Machine(
        LADDER,
        names,
        [*moves, *timers],
        state=lambda character, at: book.level_of(character, at.name),
        running=(lambda character: [character.locations[name] for name in character.levels]) if timers else None,
    )


def _switch(book: Book, state: State) -> Machine[str]:
    name, written = state.name, state.written
    when, until = getattr(written, "when", None), getattr(written, "until", None)
    moves = _timers(book, state)
    if state.begins:
        moves.append(Transition("begin", ABSENT, name, _is_true, str(written.while_ if when is None else when)))
    if state.ends:
        moves.append(Transition("end", name, ABSENT, _is_true, "no longer so" if until is None else str(until)))
    if not state.by_formula:
        runs_out = Timer(lambda scene, character, at: _held(character, at, name).until, Phase.EXPIRY, 3, threat=True)
        moves.append(Transition("expire", name, ABSENT, timer=runs_out, effect=partial(_expire, book, name)))
        moves.append(Transition("enter", f"{ABSENT} {name}", name))
        moves += [Transition(way, name, ABSENT) for way in _WAYS_OUT]

    def running(character: Character) -> list[Location | None]:
        found = (held.location for held in character.states.values() if held.name == name)
        return [character.locations[location] if location else None for location in found]

    return Machine(
        name,
        (ABSENT, name),
        moves,
        state=lambda character, at: name if key_of(at and at.name, name) in character.states else ABSENT,
        running=running if state.timers or not state.by_formula else None,
        seen_by="nobody" if state.hidden else "anyone",
    )


def _is_true(fact: object) -> bool:
    return fact is True


def _held(character: Character, at: Location | None, name: str) -> Held:
    return character.states[key_of(at.name if at else None, name)]


def _timers(book: Book, state: State) -> list[Transition]:
    moves = []
    for number, timer in enumerate(state.timers):
        once = timer.kind == "after"
        phase = Phase.DEATH if timer.kills else Phase.HEALING if timer.kind == "rest_days" else Phase.EXPIRY
        # One that comes only once cannot keep a forecast going for ever, and what follows it may do harm.
        due = Timer(partial(_next_due, book, state, number), phase, 0 if once else 1, threat=timer.harmful or once)
        label = f"{timer.kind.replace('_', ' ')} {getattr(state.written.timers[number], timer.kind)}"
        effect = partial(_take_effect, book, state, number)
        moves.append(Transition(f"{state.name} timer {number + 1}", state.name, when=label, timer=due, effect=effect))
    return moves


def _next_due(
    book: Book, state: State, number: int, scene: Scene, character: Character, at: Location | None
) -> Seconds | None:
    """Return a timer's next second. One that was due in the second in which this command began belongs to the last."""
    held = _held(character, at, state.name)
    mark, length = (character.name, held.location, held.name, number), held.timers[number]
    if mark in scene.asleep and scene.asleep[mark] == _all_that_steps_read(book, scene, character):
        return None
    earliest = max(scene.now, 1 + max(scene.began_at, held.since, scene.last_acted.get(mark, 0)))
    match state.timers[number].kind:
        case "after":
            return held.since + length if held.since + length >= earliest else None
        case "every":
            return earliest + (held.since - earliest) % length
    rest = character.rest
    if not rest.rate:
        return None
    return rest.reaches(length * max(rest.value // length + 1, -(-rest.at(earliest) // length)))


def _take_effect(
    book: Book, state: State, number: int, scene: Scene, character: Character, at: Location | None, move: Move
) -> None:
    """Run a timer's steps. If they do nothing, it sleeps until something changes, so a quiet year costs nothing."""
    held, timer, recorded = _held(character, at, state.name), state.timers[number], len(scene.events)
    mark = character.name, held.location, held.name, number
    scene.last_acted[mark] = scene.now
    run = Run(scene, book, character, held.origin)
    timer.perform(run.frame(timer.rule, held.location))
    run.finish()
    if len(scene.events) == recorded:
        scene.asleep[mark] = _all_that_steps_read(book, scene, character.copy())


def _all_that_steps_read(book: Book, scene: Scene, character: Character) -> object:
    frame, rested = Frame(character, scene.rules, scene.now), character.rest.at(scene.now)
    return character, [rested >= mark(frame) for mark in book.rest_marks]


def _expire(book: Book, name: str, scene: Scene, character: Character, at: Location | None, move: Move) -> None:
    held = _held(character, at, name)
    run = Run(scene, book, character, held.origin)
    run.leave(name, held.location, "expire")
    run.finish()


def _move(book: Book, world: World, event: StateChanged) -> Move | None:
    """Return the move that an event records, with the facts that its guard saw."""
    if event.trigger.startswith("restate"):
        return None
    character, name = world.playing[event.who], event.now.name if event.now else event.was or ""
    frame = Frame(character, world.rules, event.at, event.location)
    if event.trigger == "settle" and event.location:
        source, dest = book.level_of(character, event.location), event.now.name if event.now else book.unhurt
        return Move(LADDER, event.location, source, dest, event.trigger, book.levels_that_hold(frame))
    state = book.states.get(name)
    guard: Any = state and {"begin": state.begins, "end": state.ends}.get(event.trigger)
    source = name if key_of(event.location, name) in character.states else ABSENT
    return Move(name, event.location, source, name if event.now else ABSENT, event.trigger, guard and guard(frame))
