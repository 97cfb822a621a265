"""Joins a file's states to fights: those that `effect` gives, the actions that fall due, and initiative."""

from functools import partial

from msgspec import structs

from ledger.engine.giving import Giving
from ledger.engine.machine import REFITTED
from ledger.errors import Unaffected
from ledger.games.common.order import RULE
from ledger.games.language.play import Book, Character, Frame, Game, Run, Scene, Trigger
from ledger.games.language.schema import DEATH
from ledger.games.language.timers import in_focus
from ledger.games.language.words import filled
from ledger.model import names
from ledger.model.dice import dice_of
from ledger.model.facts import Roll
from ledger.model.gametime import LONGEST_SPAN, Seconds


def register(game: Game, book: Book) -> None:
    game.giving = giving = _FileGiving(book)
    game.play.suggestions["effect"] = lambda rules: [*giving.open_states, *rules.afflictions]
    game.play.one_roll = book.definition.one_roll
    if book.initiative:
        game.play.initiative = partial(_initiative, book)


def _initiative(book: Book, scene: Scene, character: Character) -> tuple[int, Roll | None]:
    assert book.initiative
    dice = book.initiative(Frame(character, scene.rules, scene.now))
    roll = scene.roll(character, dice_of(dice.sets, floored=False), RULE) if dice.each else None
    return dice.plus + (roll.value if roll else 0), roll


class _FileGiving(Giving[Scene, Character]):
    def __init__(self, book: Book) -> None:
        self._book, self.holding = book, book.definition.effects.holding
        self.open_states = [name for name, it in book.states.items() if it.written.effect]

    def other_states(self) -> list[str]:
        return [name for name, it in self._book.states.items() if not (it.written.hidden or it.is_level)]

    def usual_time(self, scene: Scene, bearer: Character, state: str) -> Seconds | None:
        run, it = Run(scene, self._book, bearer, REFITTED), self._book.states[state]
        return min(max(1, it.usual_time(run.frame(it.written.rule))), LONGEST_SPAN) if it.usual_time else None

    def admit(self, scene: Scene, bearer: Character, state: str) -> None:
        (frame := Frame(bearer, scene.rules, scene.now)).values["effect"] = state
        if unmet := next((need for need in self._book.effect_needs if not need.holds(frame)), None):
            why = filled(unmet.refusal, bearer.name, effect=names.plain(state))
            raise Unaffected(why, reveals=[bearer.name])

    def is_in(self, bearer: Character, state: str) -> bool:
        return any(held.name == state for held in bearer.states.values())

    def has_by_a_rule(self, bearer: Character, state: str) -> bool:
        return (held := bearer.held(None, state)) is not None and not held.given

    def follow(self, scene: Scene, bearer: Character, state: str, origin: int) -> None:
        given = bearer.effects_giving(state)
        run, held = Run(scene, in_focus(self._book, scene), bearer, REFITTED, origin), bearer.held(None, state)
        secret = all(effect.secret for effect in given)
        if given and not held:
            run.give(state, secret=secret)
        elif held and held.given and not given:
            run.leave(held, Trigger.WITHDRAW)
        elif held and held.given and held.secret != secret:
            run.restate(structs.replace(held, secret=secret), Trigger.RESTATE)
        run.finish()

    def at_death(self, scene: Scene, bearer: Character) -> None:
        given, routine = [held for held in bearer.states.values() if held.given], self._book.routines.get(DEATH)
        if not (given or routine):
            return
        run = Run(scene, in_focus(self._book, scene), bearer, REFITTED)
        run.quiet = True
        run.begin_nothing()
        for held in given:
            run.leave(held, Trigger.WITHDRAW)
        if routine:
            routine.perform(run, run.frame("G7"))
        run.settle()

    def leave_order(self, scene: Scene, character: Character) -> None:
        for held in list(character.states.values()):
            if held.name in self._book.states and self._book.states[held.name].written.due:
                Run(scene, self._book, character, REFITTED, held.origin).set_due(held, due=True)

    def due(self, character: Character) -> list[str]:
        return [] if character.death else list(self._book.due(character))
