"""Remedies, which are a file's actions that a medic gives to make things better; and the medic who attends a span."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ledger.engine.dice import LoadedCup, ends_of_dice
from ledger.engine.forecast import at_worst, time_left
from ledger.engine.machine import Due, Phase
from ledger.engine.remedies import Case, Remedy, best_medic
from ledger.errors import Refused
from ledger.games.common.medics import attended, medics_remedy
from ledger.games.language.actions import Attempt, carry_out
from ledger.games.language.play import Book, Character, Game, Scene, World
from ledger.games.language.play.events import Attended
from ledger.games.language.welfare import is_better_off
from ledger.model import names
from ledger.model.commands import Command
from ledger.model.facts import Condition


def register(game: Game, book: Book) -> None:
    game.rulebook.rule(
        "G11",
        "An attending medic",
        """A medic named in wait or rest cares for everyone on their side, whenever able. They use the game's
        remedies, at once and then one a turn, the most urgent first. They skip one that would not leave the
        patient better off, however well its checks went.""",
    )
    game.care.remedy()(lambda case: _remedies(book, case))
    game.care.better_spans.insert(0, attended)

    @game.play.timed(Phase.MEDIC)
    def rounds(scene: Scene, patient: Character) -> Iterator[Due]:
        for medic in scene.attending:
            if any(worth_trying(book, scene.world, patient, [medic])):
                yield Due(max(scene.now, medic.busy_until), partial(_attend, book, scene))


def worth_trying(
    book: Book, world: World, patient: Character, medics: list[Character]
) -> Iterator[tuple[Attempt, World]]:
    """Yield each remedy that would leave the patient better off if its checks went well, with the world after it.

    Last come those that would end an affliction and change nothing else, one for each affliction that is left.
    """
    treating: list[tuple[Attempt, World]] = []
    treated: list[Condition] = []
    for attempt in _attempts(book, world, patient, medics):
        for plain in reversed(ends_of_dice(world)):  # a roll that is no check may be good when high, or when low
            trial = Scene(world, 0, LoadedCup(max, plain))
            try:
                carry_out(trial, attempt._replace(patient=(after := trial.take(patient.name))), {})
            except Refused:
                continue
            if (after.offsets, after.states, after.life) == (patient.offsets, patient.states, patient.life):
                treating.append((attempt, trial.world))
            elif is_better_off(book, world, trial.world, patient.name):
                treated += attempt.afflictions
                yield attempt, trial.world
                break
    for attempt, then in sorted(treating, key=lambda it: not book.heals(it[0].action.effects)):
        if any(held not in treated for held in attempt.afflictions):
            treated += attempt.afflictions
            yield attempt, then


def _attempts(book: Book, world: World, patient: Character, medics: list[Character]) -> Iterator[Attempt]:
    """Yield each remedy that applies now and needs nothing typed, from the best medic of the patient's side."""
    medics = [each for each in medics if each.sheet.team == patient.sheet.team]
    for action in (it for it in book.actions.values() if it.name in book.care):
        needs_typing = any(option.required for option in action.written.options.values())
        if not needs_typing and (medic := best_medic(medics, patient, action.written.medic)):
            places = list(patient.locations) if action.written.location else [None]
            yield from (it for at in places if (it := Attempt(book, action, patient, at, medic)).applies(world))


def as_command(world: World, attempt: Attempt) -> Command:
    assert attempt.medic
    where = {"location": attempt.location} if attempt.location and len(attempt.patient.locations) > 1 else {}
    return world.game.commands[attempt.action.name](name=attempt.patient.name, medic=attempt.medic.name, **where)


def _remedies(book: Book, case: Case[World, Character]) -> Iterator[Remedy]:
    for attempt, _ in worth_trying(book, case.world, case.patient, case.at_hand):
        assert attempt.medic
        name, where = attempt.action.name, attempt.location if len(case.patient.locations) > 1 else None
        text = names.plain(name) + (f" on the {names.plain(where)}" if where else "")
        given = [as_command(case.world, attempt)]
        found = medics_remedy(case, attempt.medic, f"{name} {where}", text, given, *book.definition.deaths)
        yield replace(found, rolled=bool(attempt.action.rolls))


def _attend(book: Book, scene: Scene) -> None:
    """Have a medic who is free give the most urgent care that anyone on their side needs."""
    free = [medic for medic in scene.attending if medic.busy_until <= scene.now]
    patients = list(scene.world.playing.values())
    if not (options := [each for patient in patients for each in worth_trying(book, scene.world, patient, free)]):
        return
    attempt = _most_urgent(scene.world, options)
    assert attempt.medic
    scene.record(Attended(scene.now, "G11", attempt.medic.name, scene.now + scene.rules.turn, tone="count"))
    # It is traced to what it tends, and not to the span, whose entry changes if it is cut in two.
    tended = filter(None, [attempt.wound, *attempt.patient.wounds, *attempt.patient.states.values()])
    carry_out(scene, attempt, {}, next((it.origin for it in tended), None))
    scene.stirred.append(attempt.patient)


def _most_urgent(world: World, options: list[tuple[Attempt, World]]) -> Attempt:
    """Choose whoever could die soonest, and of their remedies the one that would gain the most time."""

    def death(then: World, attempt: Attempt) -> float:
        return time_left(at_worst(then, attempt.patient.name))

    if len(options) == 1:
        return options[0][0]
    by_patient = {attempt.patient.name: attempt for attempt, _ in options}
    soonest, _, name = min((death(world, it), it.patient.order, name) for name, it in by_patient.items())
    theirs = [each for each in options if each[0].patient.name == name]
    return (theirs[0] if soonest == inf else max(theirs, key=lambda each: death(each[1], each[0])))[0]
