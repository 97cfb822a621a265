"""The referee's `heal`, `cure` and `miracle`, and afflictions, in terms of a file's pools and states."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from ledger.engine.game import Game
from ledger.engine.vitality import Trouble, Vitality
from ledger.errors import Invalid, Refused
from ledger.games.common import conditions, referee
from ledger.games.language import care, changing
from ledger.games.language.actions import Attempt, amount_of
from ledger.games.language.play import health
from ledger.games.language.play.book import Book
from ledger.games.language.play.events import Acted, CheckMade, World, part
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.run import Run, Scene
from ledger.games.language.play.state import Character, key_of
from ledger.model import commands, names
from ledger.model.bodies import EVERYTHING, WHOLE_BODY
from ledger.model.commands.base import Command, Name, Positive, Word, argument, option
from ledger.model.facts import Condition, Roll

_WHERE = "The location; `body` for what no location lost; or `all`, with no amount. Left out, the worst hurt."


class Heal(Command, frozen=True, tag="heal"):
    """Take damage away outright, as a spell or a potion would."""

    example = 'heal Ann 2d4+2 --by "a potion"'
    name: Name
    location: Annotated[
        Word | None, argument(_WHERE, "LOCATION|body|all", "location", keywords=(WHOLE_BODY, EVERYTHING))
    ] = None
    amount: Annotated[Positive | Word | None, argument("How much: a whole number, or dice such as 2d6+1.")] = None
    by: Annotated[Word | None, option("Who or what heals.", "WHO", "line")] = None
    close: Annotated[bool, option("Also end the states there that do harm over time.")] = False


def register(game: Game, book: Book) -> None:
    game.vitality = _Vitality(game, book)
    game.decides(Heal)(partial(_heal, book))
    game.decides(commands.Cure, instead=True)(partial(_cure, book))
    game.decides(commands.Miracle, instead=True)(partial(_miracle, book))
    game.resolves("condition")(partial(_condition_named, book))
    curable = [name for name, state in book.states.items() if not (state.hidden or state.is_level or state.by_formula)]
    game.suggests("condition")(lambda rules: [*curable, *rules.afflictions])


def _heal(book: Book, scene: Scene, command: Heal) -> None:
    patient, where = scene.patient(command.name), command.location
    run = Run(scene, book, patient)
    told = {"by": command.by, "tone": "care", "audience": "party"}
    if where == EVERYTHING:
        if command.amount is not None:
            raise Invalid("`all` heals everything, so it takes no amount")
        run.record(Acted, "G8", None, "heal all", **told)
        _make_whole(run, "healing")
        return
    if command.amount is None:
        raise Invalid("say how much to heal: a whole number, or dice such as 2d6+1", field="amount")
    whole_body = where == WHOLE_BODY and where not in patient.locations
    location = None if whole_body or where is None else scene.location(patient, where).name
    amount, roll = amount_of(scene, patient, command.amount, location, "amount")
    run.record(Acted, "G8", location, "heal", amount=amount, roll=roll, **told)
    (health.heal_body if whole_body else health.heal)(run.frame("G8", location), amount)
    for held in list(patient.states.values()) if command.close else ():
        state = book.states[held.name]
        if (
            state.dangerous
            and not (state.by_formula or state.hidden)
            and (not location or held.location in (None, location))
        ):
            run.leave(held.name, held.location, "cure", "G8")
    run.finish()


def _miracle(book: Book, scene: Scene, command: commands.Miracle) -> None:
    patient = referee.revive(scene, command.name)
    changing.adapt(book, scene, patient)  # the game may have changed while they were dead
    _make_whole(Run(scene, book, patient), "miracle")


def _make_whole(run: Run, by: str) -> None:
    """Put every pool back to its start, and end every state and affliction; but not those that are kept or lasting."""
    book, patient, frame = run.book, run.who, run.frame("G8")
    for key in sorted(patient.offsets, key=lambda key: " " not in key):  # the locations first
        location, _, name = key.rpartition(" ")
        if not book.pool(location or None, name).kept:
            health.put(frame, location or None, name, patient.sheet.pools[key].start)
    for held in list(patient.states.values()):
        if not ((state := book.states[held.name]).by_formula or state.lasting):
            run.leave(held.name, held.location, "heal", "G8")
    conditions.end(run.scene, patient, patient.conditions, by, rule="G8")
    run.finish()


def _condition_named(book: Book, world: World, typed: str, name: str) -> str:
    patient = world.character(name)
    states = (state for held in patient.states.values() if (state := book.states.get(held.name)))
    held = {*(state.name for state in states if not state.hidden), *(it.name for it in patient.conditions)}
    return names.match_slug(typed, sorted(held), f"a condition of {patient.name}")


def _cure(book: Book, scene: Scene, command: commands.Cure) -> None:
    patient, name = scene.patient(command.name), command.condition
    held = [it for it in patient.states.values() if it.name == name and command.location in (None, it.location)]
    if not held:
        referee.cure(scene, command)
        return
    if book.states[name].by_formula:
        lasts = f"{names.plain(name)} holds for as long as {book.states[name].written.while_}"
        raise Refused(f"{lasts}, so it cannot be cured by itself: `heal` {part(patient.name, held[0].location)}")
    run = Run(scene, book, patient)
    for each in held:
        run.leave(name, each.location, "cure", "G8")
    run.finish()


class _Vitality(Vitality):
    def __init__(self, game: Game, book: Book) -> None:
        self._game, self._book = game, book
        self.deaths_by_damage = tuple(book.definition.deaths)

    def troubles(self, patient: Character) -> Iterator[Trouble]:
        yield from super().troubles(patient)
        yield from (Trouble(wound.origin, "wound", wound.location, wound.left) for wound in patient.wounds)
        for held in patient.states.values():
            state = self._book.states.get(held.name)
            # A level only reflects the wounds, and most hidden states only keep the rules' books.
            if state and (state.dangerous or not (state.is_level or state.hidden)):
                kills = frozenset(cause for timer in state.timers for cause in timer.kills)
                yield Trouble(held.origin, held.name, held.location, kills=kills)

    def harm(self, scene: Scene, victim: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        frame = self._interval(scene, victim, held, roll)
        frame.values["amount"] = amount
        if self._book.harm:
            self._book.harm(frame)
        else:
            health.wound(frame, amount)
        frame.run.finish(breaks_rest=held not in victim.ended_by("rest"))

    def fit(self, scene: Scene, character: Character) -> None:
        changing.fit(self._book, scene, character)

    def can_heal(self, patient: Character, held: Condition) -> bool:
        local = held.location and self._book.local_health
        return bool(patient.lost(key_of(held.location, local))) if local else patient.hurt

    def heal(self, scene: Scene, patient: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        frame = self._interval(scene, patient, held, roll)
        health.heal(frame, amount)
        frame.run.finish()

    def treatment(self, patient: Character, held: Condition, medic: Character) -> list[Command]:
        for action in sorted(care.remedies(self._book), key=lambda it: not it.heals):
            if action.written.medic in medic.sheet.stats:
                where = (held.location or next(iter(patient.locations))) if action.written.location else None
                return [care.as_command(self._game, Attempt(action, patient, where, medic))]
        return []

    def _interval(self, scene: Scene, patient: Character, held: Condition, roll: Roll | None) -> Frame:
        """Begin what an affliction does in one interval, by recording its roll."""
        run = Run(scene, self._book, patient, held.origin)
        if roll:
            run.record(
                CheckMade, held.rule, held.location, f"roll for the {names.plain(held.name)}", roll, tone="detail"
            )
        return run.frame(held.rule, held.location)
