"""Remedies, which are a file's actions that a medic gives to make things better; and the medic who attends a span."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from math import inf
from typing import NamedTuple

from ledger.engine.dice import LoadedCup, Pick, ends_of_dice
from ledger.engine.forecast import at_worst, forecast, time_left
from ledger.engine.machine import Due, Phase
from ledger.engine.remedies import Case, Remedy, best_medic
from ledger.errors import Refused
from ledger.games.common.medics import attended, medics_remedy
from ledger.games.language.actions import Attempt, carry_out
from ledger.games.language.effects import can
from ledger.games.language.play import Book, Character, Game, Scene, World
from ledger.games.language.play.events import Attended
from ledger.games.language.welfare import damage, deaths, is_better_off, luck
from ledger.model import names
from ledger.model.commands import Command
from ledger.model.facts import Condition

_BAD_LUCK = luck(1)  # and no worse, so that a rare fumble does not rule out all first aid
_MOST_PLANS = 50  # of each length, in the search for a cure that takes several steps


class TriedRemedy(NamedTuple):
    """A remedy that has been tried in memory, and the world that it left."""

    attempt: Attempt
    after: World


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


def worth_trying(book: Book, world: World, patient: Character, medics: list[Character]) -> Iterator[TriedRemedy]:
    """Yield each remedy that would leave the patient better off if its checks went well.

    If none would, yield the first step of a longer cure. Then, for each affliction that none of those ends, yield one
    remedy that would end it and change nothing else.
    """
    harmless: list[TriedRemedy] = []
    unhelpful: list[TriedRemedy] = []
    ended: list[Condition] = []
    helped = False
    for attempt in _attempts(book, world, patient, medics):
        for trial in _trials(world, attempt, max):
            after = trial.playing.get(patient.name)
            if after and (after.offsets, after.states, after.life) == (patient.offsets, patient.states, patient.life):
                harmless.append(TriedRemedy(attempt, trial))
            elif not is_better_off(book, world, trial, patient.name):
                unhelpful.append(TriedRemedy(attempt, trial))
            elif not _is_reckless(book, world, attempt):
                helped, ended = True, ended + attempt.afflictions
                yield TriedRemedy(attempt, trial)
                break
    if unhelpful and not helped:
        yield from _first_step(book, list(deaths(world, patient.name)), unhelpful, medics)
    # The safe ones come first, and of those the ones that heal. A reckless one is only for a patient who is doomed.
    cures = [(_is_reckless(book, world, it.attempt), it) for it in harmless if it.attempt.afflictions]
    for reckless, tried in sorted(cures, key=lambda it: (it[0], not book.heals(it[1].attempt.action.effects))):
        if any(it not in ended for it in tried.attempt.afflictions) and (not reckless or forecast(world, patient.name)):
            ended += tried.attempt.afflictions
            yield tried


def _first_step(
    book: Book, fate: list[float], plans: list[TriedRemedy], medics: list[Character]
) -> Iterator[TriedRemedy]:
    """Yield the first of two or three remedies that together would put a death off, as a sedative before surgery."""
    name = plans[0].attempt.patient.name
    for _ in range(2 if min(fate) < inf else 0):
        plans = [
            TriedRemedy(first, after)
            for first, world in plans[:_MOST_PLANS]
            if name in world.playing
            for attempt in _attempts(book, world, world.playing[name], medics)
            for after in _trials(world, attempt, max)
        ]
        if found := next((it for it in plans if list(deaths(it.after, name)) > fate), None):
            yield found
            return


def _trials(world: World, attempt: Attempt, checks: Pick) -> Iterator[World]:
    """Yield the world after an attempt whose checks go as `checks` picks, with its other dice high and then low."""
    for plain in reversed(ends_of_dice(world)):
        trial = Scene(world, 0, LoadedCup(checks, plain))
        with suppress(Refused):
            carry_out(trial, attempt._replace(patient=trial.take(attempt.patient.name)), {})
            yield trial.world


def _is_reckless(book: Book, world: World, attempt: Attempt) -> bool:
    """Return whether a patient who is in no danger could die of bad luck, or be hurt though every check went well."""

    def is_safe(world: World) -> bool:
        return min(deaths(world, name)) == inf

    def hurts(after: World) -> bool:
        return is_better_off(book, after, world, name) and damage(book, after.character(name)) > before

    name, before = attempt.patient.name, damage(book, attempt.patient)
    if not (book.can_harm(attempt.action) or world.game.play.in_peril(attempt.patient)) or not is_safe(world):
        return False
    hoped, feared = list(_trials(world, attempt, max)), _trials(world, attempt, _BAD_LUCK)
    return not all(map(is_safe, chain(hoped, feared))) or any(map(hurts, hoped))


def _attempts(book: Book, world: World, patient: Character, medics: list[Character]) -> Iterator[Attempt]:
    """Yield each remedy that applies now and needs nothing typed, from the best medic of the patient's side."""
    medics = [each for each in medics if each.sheet.team == patient.sheet.team]
    maiming = can("enters", *(name for name, it in book.states.items() if it.maims))  # a last resort
    for action in sorted(book.actions.values(), key=lambda it: (bool(it.effects & maiming), book.can_harm(it))):
        is_a_remedy = action.written.medic and not any(option.required for option in action.written.options.values())
        if is_a_remedy and (medic := best_medic(medics, patient, action.written.medic)):
            places = list(patient.locations) if action.written.location else [None]
            yield from (it for at in places if (it := Attempt(book, action, patient, at, medic)).applies(world))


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
        unlucky = [TriedRemedy(it, after) for it, _ in theirs for after in _trials(world, it, _BAD_LUCK)]
        theirs = [it for it in unlucky if time_left(at_worst(it.after, name)) > soonest] or theirs
    best = theirs[0] if soonest == inf else max(theirs, key=lambda it: time_left(at_worst(it.after, name)))
    return best.attempt
