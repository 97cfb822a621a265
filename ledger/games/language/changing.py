"""Changes to the rules in the middle of a campaign: `games use`, and house rules that a sheet depends on."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from msgspec import structs

from ledger.engine.machine import REFITTED
from ledger.errors import Refused
from ledger.games.common import effects
from ledger.games.language import sheets
from ledger.games.language.impacts import PoolName
from ledger.games.language.play import Book, Character, Frame, Game, Held, HouseRules, Run, Scene, Trigger, World
from ledger.games.language.play.events import GameChanged, StateChanged
from ledger.model import names
from ledger.model.commands.setup import UseGame
from ledger.model.gametime import Seconds


def register(game: Game, book: Book, load: Callable[[str], tuple[Game, Book]]) -> None:
    """`load` compiles a file's text."""

    @game.replay.applies(GameChanged)
    def _changed(world: World, event: GameChanged) -> None:
        try:
            world.game, world.rules = load(event.definition)[0], event.house_rules
        except Refused as refusal:
            raise ValueError(f"its game cannot be read: {refusal}") from None

    @game.play.decides(UseGame)
    def _use(scene: Scene, command: UseGame) -> None:
        text = command.definition or ""
        if text == game.definition and not scene.again:
            raise Refused(f"the campaign is played by this very version of {game.name} already")
        new, new_book = load(text)
        rules = scene.rules.under(new_book.usual_rules)
        for character in scene.world.playing.values():
            if dropped := next(_dropped(new_book, character), None):
                raise Refused(
                    f"{character.name} has {dropped}, which {new.name} in this file does not: "
                    "it must stay while anyone has it, unless the file `forgets` it"
                )
        if clashes := [name for name in rules.afflictions if name in new.rulebook.causes]:
            raise Refused(f"{clashes[0]} is an affliction of the house rules, so it cannot be one of the game's deaths")
        before = book, scene.rules
        scene.record(GameChanged(scene.now, "G8", new.name, text, rules))
        scene.game = new
        for character in scene.everyone():
            adapt(new_book, scene, character, before)
            effects.fit_to_new_game(scene, character, game.giving.open_states)


def adapt(book: Book, scene: Scene, character: Character, before: tuple[Book, HouseRules] | None = None) -> None:
    """Fit a character to the game and the house rules as they now are, given what they were `before`.

    A held state keeps the time at which it began, and takes the timers that the file now gives it.
    """
    sheets.refit(book, scene, character)
    run = Run(scene, book, character, REFITTED)
    for held in list(character.states.values()):
        trigger = Trigger.RESTATE_LEVEL if character.is_level(held) else Trigger.RESTATE
        if not _has_state(book, character, held):
            run.record(StateChanged, "G8", held.location, trigger, held.name, None, held.nth, tone="count")
            if _became_memory(book, held):
                run.remember("G8", held.location, held.name, True)
            continue
        state = book.states[held.name]
        flags = {"unconscious": state.written.unconscious, "incapacitated": state.written.incapacitated}
        fresh = structs.replace(held, **flags, secret=state.secret or (held.given and held.secret))
        timing_changed = before and _timing(*before, run, held) != _timing(book, scene.rules, run, held)
        if timing_changed or len(held.timers) != len(state.timers):
            fresh = structs.replace(fresh, timers=tuple(_retimed(run, held)))
        if state.written.due and len(held.timers) != len(state.timers):  # an earlier file had nothing fall due
            fresh = structs.replace(fresh, due=not character.in_order)
        if fresh != held:
            run.restate(fresh, trigger)
    for slot in (it for it in character.remembered if not book.memory_at(*it)):
        run.remember("G8", *slot, None)


def fit(book: Book, scene: Scene, character: Character, before: object) -> None:
    """Fit a character to new house rules. With none `before`, they come from another time or campaign."""
    if dropped := next(_dropped(book, character), None):
        raise Refused(f"{character.name} has {dropped}, which this campaign's {scene.game.name} does not")
    adapt(book, scene, character, (book, before) if isinstance(before, HouseRules) else None)


def _timing(book: Book, rules: HouseRules, run: Run, held: Held) -> list[object]:
    """Return a value that differs if a state's timers do: each one's length or, if that is rolled, its formula."""
    frame = Frame(run.who, rules, run.scene.now).at(held)
    return [(it.cadence, it.written_length if it.rolled else it.length(frame)) for it in book.states[held.name].timers]


def _retimed(run: Run, held: Held) -> Iterator[Seconds]:
    """Yield the new length of each timer."""
    timers, age = run.book.states[held.name].timers, run.scene.now - held.since
    for timer, old in zip_longest(timers, held.timers[: len(timers)]):
        yield timer.changed(old or 0, run.timer_length(timer, held), age)


def _has_state(book: Book, character: Character, held: Held) -> bool:
    """Return whether a game has a state that is held, and of the same kind. The unhurt level cannot be held."""
    state = book.states.get(held.name)
    if state is None or (book.levels and state is book.levels[0]):
        return False
    is_alike = state.local == (held.location is not None) and state.is_level == character.is_level(held)
    return is_alike and (state.written.several or not held.nth)


def _became_memory(book: Book, held: Held) -> bool:
    memory = book.memory_at(held.location, held.name)
    return memory is not None and memory.written.type == "flag"


def _dropped(book: Book, character: Character) -> Iterator[str]:
    """Yield, in words, whatever a character has that a game neither has nor `forgets`."""
    sheet, forgotten = character.sheet, book.definition.forgets
    for name in sheet.given:
        if name not in forgotten and not sheets.fits(book, name, sheet.stats[name]):
            yield f"the stat {sheet.in_words([name])}"
    for location, name in character.moved:
        if name not in forgotten and PoolName(name, bool(location)) not in book.pools:
            yield f"the pool {name}" + (f" in the {names.plain(location)}" if location else "")
    for held in character.states.values():
        if not (held.name in forgotten or _has_state(book, character, held) or _became_memory(book, held)):
            yield f"the state {held.name}"
    if sheet.build is not None:
        body = book.definition.bodies.get(sheet.build)
        yield from (f"the location {name}" for name in sheet.body if not body or name not in body.locations)
