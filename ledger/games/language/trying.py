"""Tries a file's remedies on a copy of the patient, to find those that are worth giving."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from math import inf
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from msgspec import json

from ledger.engine.dice import LoadedCup, Pick, ends_of_dice
from ledger.engine.forecast import forecast
from ledger.engine.memory import remembered
from ledger.engine.remedies import best_medic
from ledger.engine.stand_in import nameless, stand_in
from ledger.errors import Refused
from ledger.games.language.actions import Attempt, carry_out
from ledger.games.language.play import Book, Character, Scene, World
from ledger.games.language.welfare import damage, deaths, is_better_off, luck
from ledger.model.facts import Condition

BAD_LUCK = luck(1)  # and no worse, so that a rare fumble does not rule out all first aid
_SEEN = attrgetter("offsets", "states", "memory", "life")
_MOST_PLANS = 50  # of each length, in the search for a cure that takes several steps
_Medics: TypeAlias = dict[str | None, Character]  # who gives the care that calls for each skill


class TriedRemedy(NamedTuple):
    """A remedy that has been tried in memory, and the world that it left."""

    attempt: Attempt
    after: World


def worth_trying(book: Book, world: World, patient: Character, medics: list[Character]) -> list[TriedRemedy]:
    """Return the remedies that are worth giving, each from the best of these medics on the patient's side.

    They are tried on a stand-in, who is alone in each world `after`.
    """
    side = [each for each in medics if each.sheet.team == patient.sheet.team]
    chosen = {skill: medic for skill in skills(book) if (medic := best_medic(world, side, patient, skill))}
    if not any(_attempts(book, world, patient, chosen)):
        return []
    alone, twin, _, state = stand_in(world, patient)
    hands = {skill: nameless(medic, "medic") for skill, medic in chosen.items()}
    read = [(skill, it.sheet, it.offsets, book.penalties(it, world.rules, world.clock)) for skill, it in hands.items()]
    question = "remedies", json.encode(read)  # steps can read no more of a medic than that
    found = remembered(question, state, lambda: list(_worth_trying(book, alone, twin, hands)))
    return [
        TriedRemedy(it._replace(patient=patient, medic=chosen[it.action.written.medic]), after) for it, after in found
    ]


def skills(book: Book) -> Iterable[str | None]:
    return dict.fromkeys(action.written.medic for action in book.remedies)


def _worth_trying(book: Book, world: World, patient: Character, medics: _Medics) -> Iterator[TriedRemedy]:
    """Yield each remedy that would leave the patient better off if its checks went well.

    If none would, yield the first step of a longer cure. Then, for each affliction that none of those ends, yield one
    remedy that would end it and change nothing else.
    """
    harmless: list[TriedRemedy] = []
    unhelpful: list[TriedRemedy] = []
    ended: list[Condition] = []
    helped = False
    for attempt in _attempts(book, world, patient, medics):
        for trial in trials(world, attempt, max):
            after = trial.playing.get(patient.name)
            if after and _SEEN(after) == _SEEN(patient):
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
    for reckless, tried in sorted(cures, key=lambda it: (it[0], not book.heals(it[1].attempt.action.impacts))):
        if any(it not in ended for it in tried.attempt.afflictions) and (not reckless or forecast(world, patient.name)):
            ended += tried.attempt.afflictions
            yield tried


def _first_step(book: Book, fate: list[float], plans: list[TriedRemedy], medics: _Medics) -> Iterator[TriedRemedy]:
    """Yield the first of two or three remedies that together would put a death off, as a sedative before surgery."""
    name = plans[0].attempt.patient.name
    for _ in range(2 if min(fate) < inf else 0):
        plans = [
            TriedRemedy(first, after)
            for first, world in plans[:_MOST_PLANS]
            if name in world.playing
            for attempt in _attempts(book, world, world.playing[name], medics)
            for after in trials(world, attempt, max)
        ]
        if found := next((it for it in plans if list(deaths(it.after, name)) > fate), None):
            yield found
            return


def trials(world: World, attempt: Attempt, checks: Pick) -> Iterator[World]:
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
        return damage(book, after.character(name)) > damage(book, patient) and is_better_off(book, after, world, name)

    patient, name = attempt.patient, attempt.patient.name
    if not (attempt.action.name in book.harmful or world.game.play.in_peril(world, patient)) or not is_safe(world):
        return False
    hoped, feared = list(trials(world, attempt, max)), trials(world, attempt, BAD_LUCK)
    return not all(map(is_safe, chain(hoped, feared))) or any(map(hurts, hoped))


def _attempts(book: Book, world: World, patient: Character, medics: _Medics) -> Iterator[Attempt]:
    """Yield each remedy that applies now, and that there is a medic for."""
    for action in book.remedies:
        if medic := medics.get(action.written.medic):
            places = list(patient.locations) if action.written.location else [None]
            yield from (it for at in places if (it := Attempt(book, action, patient, at, medic)).applies(world))
