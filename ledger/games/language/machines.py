"""Makes a machine of a location's levels, and one of each other state. Each has only the edges that it can take."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from ledger.engine.held import runs_out
from ledger.engine.machine import HEALED, HIT, REFITTED, RESTED, TREATED, WAITED, Machine, Move, Transition
from ledger.games.language import timers
from ledger.games.language.impacts import NOTHING, REST, RESTING, Impacts, can, objects_of, opposite
from ledger.games.language.play import ABSENT, Book, Character, Frame, Game, Held, Run, Scene, State, Trigger, World
from ledger.games.language.play.events import StateChanged
from ledger.games.language.schema import LevelSpec
from ledger.model.commands import Arrive, Miracle, Return, Roster, SetHouseRules
from ledger.model.commands.setup import SheetCommand, UseGame

LADDER = "state"  # the name of the machine of a location's levels
# These commands can change a sheet or the rules, so that a character's states no longer fit their formulas.
_REFITS = SheetCommand, Roster, Arrive, Return, Miracle, SetHouseRules, UseGame


def register(game: Game, book: Book) -> None:
    if book.levels:
        book.machines = dict.fromkeys((level.name for level in book.levels), game.play.machine(_ladder(book)))
    for state in (it for it in book.states.values() if not it.is_level):
        # A later release may have given the state's name to one of the shared machines.
        name = f"{state.name} (state)" if state.name in game.play.machines else state.name
        book.machines[state.name] = game.play.machine(_in_or_out(book, state, name))
    game.replay.moved_by(StateChanged)(partial(_move, book))

    forgets_with_rest = any(memory.follows_rest for memory in book.memory.values())

    @game.play.consequences.append
    def settle(scene: Scene, character: Character) -> None:
        """Bring the states up to date after the changes that no step makes: to a sheet, the rules or the rest."""
        if isinstance(scene.command, _REFITS):
            Run(scene, book, character, REFITTED).finish()
        elif (book.rest_marks or (forgets_with_rest and character.memory)) and (scene.span or not scene.command):
            Run(scene, book, character, RESTED).finish()  # in a span or a forecast


def _causes(book: Book) -> dict[str, Impacts]:
    """Return each trigger of the ladder, with all that its actions and timers can do."""
    causes = {
        HIT: book.harm_impacts | can("lowers", REST),
        TREATED: NOTHING,
        HEALED: _referees_impacts(book),
        RESTED: RESTING,
        WAITED: can("leaves", *objects_of("expires", book.steps_do)),
    }
    for action in book.actions.values():
        causes[book.cause_of(action)] |= action.impacts
    for timer in (timer for state in book.states.values() for timer in state.timers):
        causes[timer.cause] |= timer.impacts
    return {cause: book.at_once(impacts) for cause, impacts in causes.items()}


def _referees_impacts(book: Book) -> Impacts:
    """Return what `heal` and `cure` can do. A pool goes back to its start, which is down unless it starts full."""
    restored = {name: it for name, it in book.pools.items() if it.written.health or not it.written.kept}
    lowered = (name for name, it in restored.items() if it.start is not it.max or it.max is None)
    endable = (it for it in book.states.values() if not (it.is_level or it.by_formula))
    # `cure` ends any ailment, and `heal all` any that is not lasting.
    ended = (it.name for it in endable if it.is_an_ailment or not it.written.lasting)
    forgotten = (name for name, it in book.memory.items() if not it.written.kept)
    return book.healing_impacts | can("raises", *restored) | can("lowers", *lowered, *forgotten) | can("leaves", *ended)


def _ladder(book: Book) -> Machine[Scene, Character, Held, str]:
    """Return the machine of a location's levels. A location is at the last level whose formula holds.

    So a trigger can move it up to a level whose formula the trigger can turn true, or down from one whose formula the
    trigger can turn false.
    """
    names, causes, edges = [level.name for level in book.levels], _causes(book), list[Transition]()
    for place, level in enumerate(book.levels):
        holds, when = partial(_is_last, place), str(level.written.while_ or "no other holds")
        for trigger, impacts in causes.items():
            below = names[:place] if impacts & level.raised_by else []
            above = [it.name for it in book.levels[place + 1 :] if impacts & opposite(it.raised_by)]
            edges.append(Transition(trigger, [*below, *above], level.name, holds, when))
        edges.append(Transition(REFITTED, [it for it in names if it != level.name], level.name, holds, drawn=False))
        edges += timers.edges(book, level)

    def running(character: Character) -> list[Held]:
        return [held for location, name in character.levels.items() if (held := character.held(location, name))]

    has_timers = any(level.timers for level in book.levels)
    return Machine(LADDER, names, edges, lambda character, held: held.name, running=running if has_timers else None)


def _is_last(place: int, holding: tuple[bool, ...]) -> bool:
    return holding[place] and not any(holding[place + 1 :])


def _in_or_out(book: Book, state: State, name: str) -> Machine[Scene, Character, Held, str]:
    def running(character: Character) -> list[Held]:
        return [held for held in character.states.values() if held.name == state.name]

    return Machine(
        name,
        (ABSENT, state.name),
        [*timers.edges(book, state), *_ways_in_and_out(book, state)],
        lambda character, held: held.name,
        running=running if state.timers or not state.by_formula else None,  # a `while` state cannot expire
        seen_by="referee" if state.secret else _seen_by(state.written),
    )


def _ways_in_and_out(book: Book, state: State) -> Iterator[Transition]:
    name, written, steps = state.name, state.written, book.steps_do
    if state.begins:
        yield Transition(Trigger.BEGIN, ABSENT, name, bool, str(written.while_ or getattr(written, "when", "")))
    if state.ends:
        yield Transition(Trigger.END, name, ABSENT, bool, str(getattr(written, "until", None) or "no longer so"))
    if state.by_formula:
        return
    timed = ("expires", name) in steps  # if not, it may still be held with an end that an earlier file gave it
    if ("enters", name) in steps:
        yield Transition(Trigger.ENTER, ABSENT, name)
        yield Transition(Trigger.ENTER, name, name, drawn=timed)
    if written.effect:
        yield Transition(Trigger.GIVE, ABSENT, name)
    yield Transition(Trigger.WITHDRAW, name, ABSENT, drawn=written.effect)  # an earlier file may have opened it
    if ("leaves", name) in steps:
        yield Transition(Trigger.LEAVE, name, ABSENT)
    yield runs_out(name, ABSENT, partial(timers.expire, book))._replace(drawn=timed)
    yield Transition(Trigger.CURE, name, ABSENT, drawn=state.is_an_ailment)
    if not (written.lasting or written.boon):
        yield Transition(Trigger.HEAL, name, ABSENT)


def _move(book: Book, world: World, event: StateChanged) -> Move | None:
    """Return the move that an event records, with the facts that its guard saw."""
    if event.trigger in (Trigger.REVALUE, Trigger.RESTATE, Trigger.RESTATE_LEVEL):
        return None
    character, name = world.playing[event.who], event.now.name if event.now else event.was or ""
    frame = Frame(character, world.rules, event.at, event.location)
    if event.trigger == Trigger.SETTLE and event.location:
        source, dest = book.level_of(character, event.location), event.now.name if event.now else book.unhurt
        return Move(LADDER, event.location, source, dest, REFITTED, book.levels_that_hold(frame))
    if (state := book.states.get(name)) is None:
        return None
    guard = {Trigger.BEGIN: state.begins, Trigger.END: state.ends}.get(event.trigger)
    held = character.held(event.location, name, event.now.nth if event.now else event.nth)
    source, dest = (name if it else ABSENT for it in (held, event.now))
    fact = guard and guard(frame.at(held) if held else frame)
    return Move(book.machines[name].name, event.location, source, dest, event.trigger, fact)


def _seen_by(written: LevelSpec) -> Literal["nobody", "party", "anyone"]:
    return "nobody" if written.hidden else "party" if written.quiet else "anyone"
