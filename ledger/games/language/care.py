"""Offers a file's remedies as advice, and has the medic who attends a span give them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ledger.engine.budget import PATIENT_SEEN, at_any_cost, budget
from ledger.engine.forecast import at_worst, time_left
from ledger.engine.machine import Due, Phase
from ledger.engine.remedies import Case, Remedy
from ledger.engine.stand_in import STAND_IN
from ledger.games.common.medics import attended, medics_remedy, referees_cure
from ledger.games.language.actions import Attempt, carry_out
from ledger.games.language.play import Book, Character, Game, Scene, World
from ledger.games.language.play.events import Attended
from ledger.games.language.trying import BAD_LUCK, TriedRemedy, skills, trials, worth_trying
from ledger.model import names
from ledger.model.commands import Command


def register(game: Game, book: Book) -> None:
    game.rulebook.rule(
        "G11",
        "An attending medic",
        """A medic named in wait or rest cares for everyone on their side, whenever able. They use the game's
        remedies, at once and then one a turn, the most urgent first. They skip one that would not leave the
        patient better off, however well its checks went, or that could well kill a patient who is in no danger.""",
    )
    game.care.remedy()(lambda case: _remedies(book, case))
    game.care.handicap = lambda world, medic, skill: book.handicap(medic, world.rules, world.clock, skill)
    game.care.untried = tuple(name for name, it in book.actions.items() if it.written.medic and it not in book.remedies)
    game.care.better_spans.insert(0, attended)

    @game.play.timed(Phase.MEDIC)
    def rounds(scene: Scene, patient: Character) -> Iterator[Due]:
        for medic in scene.attending:
            is_able = medic.sheet.team == patient.sheet.team and not medic.incapacitated
            if is_able and scene.passed_over.get((patient.name, medic.name)) != patient:
                yield Due(max(scene.now, medic.busy_until), partial(_look_at, book, scene, patient, medic))


def as_command(world: World, attempt: Attempt) -> Command:
    assert attempt.medic
    where = {"location": attempt.location} if attempt.location_to_name else {}
    return world.game.commands[attempt.action.name](name=attempt.patient.name, medic=attempt.medic.name, **where)


def _remedies(book: Book, case: Case[World, Character]) -> Iterator[Remedy]:
    medics = sorted(filter(None, map(case.medic_for, skills(book))), key=lambda medic: medic.order)
    offered = []
    for attempt, after in worth_trying(book, case.world, case.patient, medics):
        assert attempt.medic
        # Two actions that share one try on a wound, and do the same with it, are one piece of care.
        if (outcome := (attempt.action.try_name, after.playing)) in offered and attempt.wound:
            continue
        offered.append(outcome)
        name, where = attempt.action.name, attempt.location_to_name
        text = names.plain(name) + (f" on the {names.plain(where)}" if where else "")
        given = [as_command(case.world, attempt)]
        found = medics_remedy(case, attempt.medic, f"{name} {where}", text, given, *book.definition.deaths)
        yield replace(found, rolled=bool(attempt.action.rolls), repeats=True)
    for held in (it for it in case.patient.states.values() if it.given and it.name in book.dangerous):
        yield referees_cure(case, held.name, *book.definition.deaths)


def _look_at(book: Book, scene: Scene, patient: Character, medic: Character) -> None:
    """If a medic who is free can help this patient, give care. If they cannot, pass the patient over until a change."""
    if medic.busy_until > scene.now:
        return
    with at_any_cost():  # what happens must not depend on who has asked, or on what else they have asked
        budget().spend(PATIENT_SEEN)
        if worth_trying(book, scene.world, patient, [medic]):
            _attend(book, scene, patient)
        else:
            scene.passed_over[patient.name, medic.name] = patient.copy()


def _attend(book: Book, scene: Scene, patient: Character) -> None:
    """Have a medic who is free give the most urgent care: to this patient, unless others need some too."""
    world, free = scene.world, [medic for medic in scene.attending if medic.busy_until <= scene.now]
    sides = {medic.sheet.team for medic in free}
    patients = [each for each in world.playing.values() if each.sheet.team in sides]
    if any(worth_trying(book, world, it, free) for it in patients if it.name != patient.name):
        patients.sort(key=lambda it: (_time_to_live(world, it.name), it.order))
    if not (options := next(filter(None, (worth_trying(book, world, it, free) for it in patients)), None)):
        return
    attempt = _best_of(world, options)
    assert attempt.medic
    scene.record(Attended(scene.now, "G11", attempt.medic.name, scene.now + scene.rules.turn, tone="count"))
    # The care is credited to the wound or state that it tends, so that one long `wait` and two short ones agree.
    tended = filter(None, [attempt.wound, *attempt.patient.wounds, *attempt.patient.states.values()])
    carry_out(scene, attempt, {}, next((it.origin for it in tended), None))
    scene.stirred.append(attempt.patient)


def _best_of(world: World, options: list[TriedRemedy]) -> Attempt:
    """Choose the one of a patient's remedies that would gain the most time."""
    name = options[0].attempt.patient.name
    if len(options) == 1 or (left := _time_to_live(world, name)) == inf:
        return options[0].attempt
    gains = [(_time_to_live(after, STAND_IN), it) for it, after in options]
    if left <= world.rules.turn:  # there will be no second try, so prefer what cannot fail
        unlucky = [(_time_to_live(after, name), it) for it, _ in options for after in trials(world, it, BAD_LUCK)]
        gains = [it for it in unlucky if it[0] > left] or gains
    return max(gains, key=lambda it: it[0])[1]


def _time_to_live(world: World, name: str) -> float:
    return time_left(at_worst(world, name)) - world.clock
