"""Advice: commands that would prevent a forecast death, each checked by simulating it in memory."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from ledger import Character, Doom, Refused, World, forecast, spell
from ledger.engine.dice import ends_of_dice
from ledger.engine.forecast import at_worst, postponed, time_left
from ledger.engine.memory import remembered
from ledger.engine.remedies import Case, Helpers, Remedy
from ledger.engine.risk import risk
from ledger.engine.stand_in import stand_in
from ledger.engine.wrapping import as_stored
from ledger.model.commands.base import AnyCommand
from ledger.model.commands.referee import Miracle
from ledger.model.facts import UNKNOWN
from ledger.timeline.what_if import world_after

_MOST_STEPS = 5
_MOST_SHOWN = 2
_Foresee: TypeAlias = Callable[[World, str], Doom | None]


class Advice(Struct, frozen=True):
    """Commands to give now, in order, as lines and as `data`; and the doom that would be left after them."""

    text: str
    commands: tuple[str, ...]
    data: tuple[AnyCommand, ...]
    doom: Doom | None
    rolled: bool = False  # the advice works only if a roll goes well


class _Result(NamedTuple):
    world: World
    doom: Doom | None
    dice_matter: bool


class _Proved(NamedTuple):
    """A plan that helps: each option's place, with whether dice decide it; and the doom left, timed from now."""

    steps: list[tuple[int, bool]]
    left: Doom | None


def advise(world: World, patient: Character, doom: Doom | None, helpers: Helpers | None = None) -> tuple[Advice, ...]:
    """Return the best ways to avert a doom. If there is no doom, avert the death that the worst rolls would bring."""
    if doom and doom.cause == UNKNOWN and patient.name in world.playing and risk(world, patient.name):
        doom = None  # the forecast could not finish, so advise against the risk instead
    foresee = forecast if doom else at_worst
    if (coming := doom or at_worst(world, patient.name)) is None or coming.cause == UNKNOWN:
        return ()
    options = world.game.care.remedies(Case(world, patient, helpers or Helpers(world)))
    question = "advice", foresee, postponed(coming, -world.clock)
    plans = remembered(
        question, _case(world, patient, options), lambda: list(_plans(world, patient.name, options, coming, foresee))
    )
    if not plans and foresee is forecast:
        miracle = Remedy("miracle", "only a miracle", (Miracle(patient.name),), (), by_referee=True)
        if remembered("miracle", stand_in(world, patient).state, lambda: _saves(world, patient.name, miracle)):
            return (_advice([miracle], None),)
    found: dict[frozenset[str], Advice] = {}
    for steps, left in plans:
        remedies = [replace(options[place], rolled=True) if rolled else options[place] for place, rolled in steps]
        advice = _advice(remedies, postponed(left, world.clock))
        found.setdefault(frozenset(advice.commands), advice)
    # Drop a plan that only adds commands to another plan and has the same outcome.
    useful = [
        advice
        for commands, advice in found.items()
        if not any(fewer < commands and other.doom == advice.doom for fewer, other in found.items())
    ]
    return tuple(sorted(useful, key=lambda it: (it.doom is not None, len(it.commands)))[:_MOST_SHOWN])


def _advice(plan: list[Remedy], left: Doom | None) -> Advice:
    given = tuple(as_stored(command) for remedy in plan for command in remedy.commands)
    return Advice(
        ", and ".join(remedy.text for remedy in plan),
        tuple(map(spell, given)),
        given,
        left,
        any(it.rolled for it in plan),
    )


def _case(world: World, patient: Character, options: list[Remedy]) -> Hashable | None:
    """Return all that the outcome of these options depends on, or None if that is not known."""
    if any(command.from_plugin for remedy in options for command in remedy.commands):
        return None
    people = dict.fromkeys([patient.name, *(remedy.helper for remedy in options if remedy.helper)])
    states = tuple([stand_in(world, world.playing[name]).state for name in people])
    return states[0] and (states, *((it.kind, it.helper and list(people).index(it.helper)) for it in options))


def _saves(world: World, name: str, remedy: Remedy) -> bool:
    return forecast(world_after(world.only(name), remedy.commands), name) is None


def _plans(world: World, name: str, options: list[Remedy], doom: Doom, foresee: _Foresee) -> Iterator[_Proved]:
    """Yield a plan for each option against the doom that it gains time with, or that is routine."""
    world = world.only(name, *(remedy.helper for remedy in options if remedy.helper))
    for first in (remedy for remedy in options if doom.cause in remedy.against):
        steps, left = _completed(world, name, first, options, doom, foresee)
        if steps and (left is None or left.at > doom.at or first.routine):
            yield _Proved(steps, postponed(left, -world.clock))


def _completed(
    world: World, name: str, first: Remedy, options: list[Remedy], doom: Doom, foresee: _Foresee
) -> tuple[list[tuple[int, bool]], Doom | None]:
    """Build a plan from `first`, adding a remedy for each death still forecast. Return it and any doom that remains."""
    plan: list[tuple[int, bool]] = []
    found: tuple[list[tuple[int, bool]], Doom | None] = [], doom
    step: Remedy | None = first
    unused, first_again = options, False
    while step and len(plan) < _MOST_STEPS:
        try:
            world, left, dice_matter = _at_best(world, name, step, foresee)
        except Refused:
            break
        plan.append((options.index(step), dice_matter))
        if not first_again or time_left(left) > time_left(found[1]):
            found = [*plan], left
        unused = [it for it in unused if it != step]
        # A stopgap is offered as a quick fix, so the plan ends with it.
        if left is None or step.leaves:
            break
        others = [it for it in unused if left.cause in it.against and not it.leaves]
        # Two pieces of care may gain time only together, so if none does by itself the first is tried.
        gaining = (it for it in others if len(others) > 1 and _gains_time(world, name, it, left, foresee))
        other = next(chain(gaining, others), None)
        first_again = first_again or not other  # with nothing else to add, it may help again, as with a second injury
        step = (first if first.repeats else None) if first_again else other
    return found


def _gains_time(world: World, name: str, remedy: Remedy, doom: Doom, foresee: _Foresee) -> bool:
    try:
        return time_left(_at_best(world, name, remedy, foresee).doom) > doom.at
    except Refused:
        return False


def _at_best(world: World, name: str, remedy: Remedy, foresee: _Foresee) -> _Result:
    """Give a remedy with its checks going well, and its other dice at their lowest or highest, whichever helps more."""
    first, *others = (world_after(world, remedy.commands, end) for end in ends_of_dice(world))
    worlds = [first, *(it for it in others if it.playing != first.playing)]
    dooms = [foresee(it, name) for it in worlds]
    best = max(dooms, key=time_left)
    return _Result(worlds[dooms.index(best)], best, dice_matter=dooms[0] != dooms[-1])
