"""Offers a file's remedies as advice, and has the medic who attends a span give them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ledger.engine.forecast import at_worst, time_left
from ledger.engine.machine import Due, Phase
from ledger.engine.remedies import Case, Remedy
from ledger.games.common.medics import attended, medics_remedy
from ledger.games.language.actions import Attempt, carry_out
from ledger.games.language.play import Book, Character, Game, Scene, World
from ledger.games.language.play.events import Attended
from ledger.games.language.trying import BAD_LUCK, TriedRemedy, trials, worth_trying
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
    game.care.better_spans.insert(0, attended)

    @game.play.timed(Phase.MEDIC)
    def rounds(scene: Scene, patient: Character) -> Iterator[Due]:
        for medic in scene.attending:
            if any(worth_trying(book, scene.world, patient, [medic])):
                yield Due(max(scene.now, medic.busy_until), partial(_attend, book, scene))


def as_command(world: World, attempt: Attempt) -> Command:
    assert attempt.medic
    where = {"location": attempt.location} if attempt.location_to_name else {}
    return world.game.commands[attempt.action.name](name=attempt.patient.name, medic=attempt.medic.name, **where)


def _remedies(book: Book, case: Case[World, Character]) -> Iterator[Remedy]:
    for attempt, _ in worth_trying(book, case.world, case.patient, case.at_hand):
        assert attempt.medic
        name, where = attempt.action.name, attempt.location_to_name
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
    # The care is credited to the wound or state that it tends, so that one long `wait` and two short ones agree.
    tended = filter(None, [attempt.wound, *attempt.patient.wounds, *attempt.patient.states.values()])
    carry_out(scene, attempt, {}, next((it.origin for it in tended), None))
    scene.stirred.append(attempt.patient)


def _most_urgent(world: World, options: list[TriedRemedy]) -> Attempt:
    """Choose the patient who could die soonest, and of their remedies the one that would gain the most time."""
    if len(options) == 1:
        return options[0].attempt
    order = {it.attempt.patient.name: it.attempt.patient.order for it in options}
    soonest, _, name = min((time_left(at_worst(world, name)), order[name], name) for name in order)
    theirs = [it for it in options if it.attempt.patient.name == name]
    if soonest <= world.clock + world.rules.turn:  # there will be no second try, so prefer what cannot fail
        unlucky = [TriedRemedy(it, after) for it, _ in theirs for after in trials(world, it, BAD_LUCK)]
        theirs = [it for it in unlucky if time_left(at_worst(it.after, name)) > soonest] or theirs
    best = theirs[0] if soonest == inf else max(theirs, key=lambda it: time_left(at_worst(it.after, name)))
    return best.attempt
