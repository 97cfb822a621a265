"""The referee's `heal`, `cure` and `miracle`, and afflictions, in terms of a file's pools and states."""

from collections.abc import Iterator
from functools import partial

from ledger.engine.machine import HEALED, HIT, REFITTED
from ledger.engine.vitality import Trouble, Vitality
from ledger.errors import Option, Refused
from ledger.games.common import conditions, effects, referee
from ledger.games.common.rest import break_rest
from ledger.games.language import care, changing, rests, words
from ledger.games.language.impacts import can, objects_of
from ledger.games.language.play import Book, Character, Frame, Game, Held, Run, Scene, Trigger, World, health
from ledger.games.language.play.events import HEAL, HEAL_ALL, Acted, CheckMade
from ledger.games.language.schema import HARM, HEALING, REVIVAL
from ledger.games.language.trying import worth_trying
from ledger.model import commands, names
from ledger.model.commands.base import Command
from ledger.model.facts import Condition, Roll
from ledger.model.names import part


def register(game: Game, book: Book) -> None:
    game.vitality = _FileVitality(book)
    game.play.decides(commands.Heal)(partial(_heal, book))
    game.play.decides(commands.Cure, instead=True)(partial(_cure, book))
    game.play.decides(commands.Miracle, instead=True)(partial(_miracle, book))
    game.play.resolvers["condition"] = partial(_condition_named, book)
    curable = [name for name, it in book.states.items() if not (it.written.hidden or it.is_level or it.by_formula)]
    game.play.suggestions["condition"] = lambda rules: [*curable, *rules.afflictions]


def _heal(book: Book, scene: Scene, command: commands.Heal) -> None:
    patient = scene.patient(command.name)
    run, told = Run(scene, book, patient, HEALED), {"by": command.by, "tone": "care", "audience": "party"}
    if (healing := referee.healing_of(scene, patient, command, "G6")) is None:
        run.record(Acted, "G8", None, HEAL_ALL, **told)
        _make_whole(run, "healing")
        return
    location, whole_body, amount, roll = healing
    if not (book.health_pools or command.close or scene.again):
        raise Refused("this game has no pool of health for `heal` to give back: use `cure`, or `heal NAME all`")
    run.record(Acted, "G8", location, HEAL, amount=amount, roll=roll, **told)
    _give_back(run, run.frame("G8", location), amount, whole_body=whole_body)
    for held in list(patient.states.values()) if command.close else ():
        is_there = not location or held.location in (None, location)
        if is_there and held.name in book.dangerous and book.states[held.name].is_an_ailment:
            run.leave(held, Trigger.CURE, "G8")
    run.finish()


def _miracle(book: Book, scene: Scene, command: commands.Miracle) -> None:
    death = scene.in_story(command.name).death
    patient = referee.revive(scene, command)
    changing.adapt(book, scene, patient)  # the game may have changed while they were dead
    run = Run(scene, book, patient, REFITTED)
    if death:
        rests.run_on_through_death(run, scene.now - death.at)
    if death and patient.rest.at(scene.now) and not book.definition.blows_break_rest:
        break_rest(scene, patient, damage_from=scene.entry)
    if command.health is None:
        _make_whole(run, "miracle")
        return
    run.quiet = True  # what it comes to is told below
    if revival := book.routines.get(REVIVAL):
        (frame := run.frame("G8")).values["amount"] = command.health
        revival.perform(run, frame)
        conditions.end(scene, patient, referee.deadly_conditions(scene.game, patient), "miracle", rule="G8")
        run.finish()
    else:
        _make_whole(run, "miracle")
        _leave_with(run, command.health)
    run.quiet = False
    if not patient.death:
        left = [f"{(it := patient.pool(None, name))} {words.called(book, None, name, it)}" for name in book.health]
        told = names.listing(left) or f"at most {command.health} of their health in each location"
        run.say(run.frame("G8"), f"{{who}} has {told}", {})


def _leave_with(run: Run, points: int) -> None:
    """Take a character who is whole down to so much health. If only locations have any, each keeps that much."""
    book, who, run.making_whole = run.book, run.who, False
    if book.health:
        health.spill(run, run.frame("G8"), sum(who.pool(None, name) for name in book.health) - points, book.health, "")
    elif book.local_health:
        for location in who.locations:
            health.wound(run, run.frame("G8", location), who.pool(location, book.local_health) - points)
    else:
        raise Refused("this game has no pool of health, so leave out ", Option("health"))
    run.finish()


def _give_back(run: Run, frame: Frame, amount: int, *, whole_body: bool = False) -> None:
    if routine := run.book.routines.get(HEALING):
        frame.values["amount"] = amount
        routine.perform(run, frame)
    else:
        (health.heal_body if whole_body else health.heal)(run, frame, amount)


def _make_whole(run: Run, by: str) -> None:
    """Put every pool that is not kept back to its start, and end every affliction and each state that can be healed."""
    patient, run.making_whole = run.who, True
    for slot in sorted(patient.moved, key=lambda it: it.location is None):  # the locations first
        health.restore(run, *slot)
    for slot in patient.remembered:
        if not ((memory := run.book.memory_at(*slot)) and memory.written.kept):
            run.remember("G8", *slot, None)
    for held in list(patient.states.values()):
        if not _is_held_for_good(run, held):
            run.leave(held, Trigger.HEAL, "G8")
    conditions.end(run.scene, patient, patient.conditions, by, rule="G8")
    run.finish()


def _is_held_for_good(run: Run, held: Held) -> bool:
    """Return whether only `lasting` states begin a state, and would again at once. Version 1 ends it all the same."""
    states = run.book.states
    if run.book.language == 1 or not ((state := states.get(held.name)) and state.begins):
        return False
    lasting = can("enters", *(name for name, it in states.items() if it.written.lasting))
    return state.raised_by <= lasting and bool(state.begins(run.frame("", held.location)))


def _condition_named(book: Book, world: World, typed: str, name: str) -> str:
    patient = world.character(name)
    known = [it for it in patient.states.values() if (state := book.states.get(it.name)) and state.is_an_ailment]
    held = {it.name for it in known} | {it.name for it in patient.conditions} | referee.labels_of(patient)
    texts = {text for it in known for text in _texts_of(book, it)}
    return names.match_slug(typed, sorted(held | texts), f"a condition of {patient.name}")


def _texts_of(book: Book, held: Held) -> list[str]:
    """Return the texts that a state carries, as `cure` takes them in place of its name."""
    carried = book.states[held.name].written.carried
    return [names.slug(str(text)) for name, text in held.values.items() if carried.get(name) == "text"]


def _cure(book: Book, scene: Scene, command: commands.Cure) -> None:
    if effects.cure(scene, command):
        return
    patient, name = scene.patient(command.name), command.condition
    there = [it for it in patient.states.values() if command.location in (None, it.location)]
    held = [it for it in there if it.name == name] or [it for it in there if name in _texts_of(book, it)][:1]
    if not held:
        referee.cure(scene, command)
        return
    run = Run(scene, book, patient, HEALED)
    cured = [each for each in held if run.leave(each, Trigger.CURE, "G8")]
    if not cured:
        lasts = f"{names.plain(name)} holds for as long as {book.states[held[0].name].written.while_}"
        why = f"{lasts}, so it cannot be cured by itself: `heal` {part(patient.name, held[0].location)}"
        raise Refused(why, reveals=[patient.name])
    run.finish()


class _FileVitality(Vitality[Scene, World, Character]):
    def __init__(self, book: Book) -> None:
        self._book = book
        self.deaths_by_damage = tuple(book.definition.deaths)

    def troubles(self, patient: Character) -> Iterator[Trouble]:
        yield from super().troubles(patient)
        yield from (Trouble(wound.origin, "wound", wound.location, wound.left) for wound in patient.wounds)
        for held in patient.states.values():
            state = self._book.states.get(held.name)
            # A level only reflects the wounds, and a hidden state is usually bookkeeping.
            if state and (
                held.name in self._book.dangerous or not (state.is_level or state.written.hidden or state.written.boon)
            ):
                kills = frozenset(map(str, objects_of("kills", state.timers_do)))
                yield Trouble(held.origin, held.name, held.location, kills=kills)

    def harm(self, scene: Scene, victim: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        run = self._run_of_affliction(scene, victim, held, roll, HIT)
        (frame := run.frame(held.rule, held.location)).values["amount"] = amount
        if routine := self._book.routines.get(HARM):
            routine.perform(run, frame)
        else:
            health.wound(run, frame, amount)
        run.finish(breaks_rest=held not in victim.ended_by("rest"))

    def fit(self, scene: Scene, character: Character, before: object = None) -> None:
        changing.fit(self._book, scene, character, before)

    def can_rest(self, character: Character) -> bool:
        return self._book.can_rest(character)

    def can_heal(self, patient: Character, held: Condition) -> bool:
        local = held.location and self._book.local_health
        return bool(patient.lost(held.location, local)) if local else patient.hurt

    def heal(self, scene: Scene, patient: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        run = self._run_of_affliction(scene, patient, held, roll, HEALED)
        _give_back(run, run.frame(held.rule, held.location), amount)
        run.finish()

    def treatment(self, world: World, patient: Character, held: Condition, medic: Character) -> list[Command]:
        attempts = (it for it, _ in worth_trying(self._book, world, patient, [medic]) if held in it.afflictions)
        return [care.as_command(world, it) for it in attempts][:1]

    def _run_of_affliction(self, scene: Scene, who: Character, held: Condition, roll: Roll | None, cause: str) -> Run:
        """Start a run for one interval of an affliction, and record the affliction's roll."""
        run, called = Run(scene, self._book, who, cause, held.origin), f"roll for the {names.plain(held.name)}"
        if roll:
            run.record(CheckMade, held.rule, held.location, called, roll, tone="detail")
        return run
