"""Remedies, which are a file's actions that a medic gives to make things better; and the medic who attends a span."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ledger.engine.declarations import Due, Phase
from ledger.engine.dice import LoadedCup
from ledger.engine.forecast import at_worst, time_left
from ledger.engine.game import Game
from ledger.engine.remedies import Case, Remedy
from ledger.errors import Refused
from ledger.games.common.medics import attended, medics_remedy
from ledger.games.language.actions import Attempt, best_medic, carry_out
from ledger.games.language.play.book import Action, Book
from ledger.games.language.play.events import Acted, Attended, CheckMade, Said, World
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.run import Scene
from ledger.games.language.play.state import Character
from ledger.model import names
from ledger.model.commands import Command


def register(game: Game, book: Book) -> None:
    game.rule(
        "G11",
        "An attending medic",
        """A medic named in wait or rest cares for everyone on their side, whenever able. They use the game's
        remedies, at once and then one a turn, the most urgent first. They skip one that no roll could make work.""",
    )
    game.remedy()(lambda case: _remedies(game, book, case))
    game.better_span(rank=1)(attended)

    @game.timed(Phase.MEDIC)
    def rounds(scene: Scene, patient: Character) -> Iterator[Due]:
        for medic in scene.attending:
            if any(_worth_trying(book, scene, patient, [medic])):
                yield Due(max(scene.now, medic.busy_until), partial(_attend, book, scene))


def attempts(book: Book, world: World, patient: Character, medics: list[Character]) -> Iterator[Attempt]:
    """Yield each remedy that applies now and needs nothing typed, from the best medic of the patient's side."""
    medics = [each for each in medics if each.sheet.team == patient.sheet.team]
    treating: list[Attempt] = []  # those that would only end an affliction
    for action in remedies(book):
        if medic := best_medic(medics, action, patient):
            for attempt in (Attempt(action, patient, at, medic) for at in places_for(action, patient)):
                if attempt.obstacle(world) is None:
                    yield attempt
                elif attempt.afflictions:
                    treating.append(attempt)
    yield from sorted(treating, key=lambda it: not it.action.heals)[:1]


def remedies(book: Book) -> list[Action]:
    return [
        it for it in book.actions.values() if it.is_care and not any(o.required for o in it.written.options.values())
    ]


def places_for(action: Action, patient: Character) -> list[str | None]:
    return list(patient.locations) if action.written.location else [None]


def as_command(game: Game, attempt: Attempt) -> Command:
    assert attempt.medic
    where = {"location": attempt.location} if attempt.location and len(attempt.patient.locations) > 1 else {}
    return game.commands[attempt.action.name](name=attempt.patient.name, medic=attempt.medic.name, **where)


def _remedies(game: Game, book: Book, case: Case[Character, HouseRules]) -> Iterator[Remedy]:
    for attempt in attempts(book, case.world, case.patient, list(case.at_hand())):
        assert attempt.medic
        name, where = attempt.action.name, attempt.location if len(case.patient.locations) > 1 else None
        text = names.plain(name) + (f" on the {names.plain(where)}" if where else "")
        given = [as_command(game, attempt)]
        found = medics_remedy(case, attempt.medic, f"{name} {where}", text, given, *book.definition.deaths)
        yield replace(found, rolled=bool(attempt.action.rolls))


def _worth_trying(
    book: Book, scene: Scene, patient: Character, medics: list[Character]
) -> Iterator[tuple[Attempt, World]]:
    """Yield each attempt that would change something if its checks went well, with the world that would follow."""
    for attempt in attempts(book, scene.world, patient, medics):
        trial = Scene(scene.world, scene.entry, LoadedCup(max))
        try:
            carry_out(book, trial, attempt._replace(patient=trial.take(patient.name)), {})
        except Refused:
            continue
        if patient.name in trial.world.playing and not all(map(_changes_nothing, trial.events)):
            yield attempt, trial.world


def _changes_nothing(event: object) -> bool:
    return isinstance(event, Acted | CheckMade | Said)


def _attend(book: Book, scene: Scene) -> None:
    """Have a medic who is free give the most urgent care that anyone on their side needs."""
    free = [medic for medic in scene.attending if medic.busy_until <= scene.now]
    patients = list(scene.world.playing.values())
    if not (options := [each for patient in patients for each in _worth_trying(book, scene, patient, free)]):
        return
    attempt = _most_urgent(scene.world, options)
    assert attempt.medic
    scene.record(Attended(scene.now, "G11", attempt.medic.name, scene.now + scene.rules.turn, tone="count"))
    # It is traced to what it tends, and not to the span, whose entry changes if it is cut in two.
    tended = filter(None, [attempt.wound, *attempt.patient.wounds, *attempt.patient.states.values()])
    carry_out(book, scene, attempt, {}, next((it.origin for it in tended), None))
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
