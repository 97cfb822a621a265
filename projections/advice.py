"""The commands that would stop a doom now, each proved by trying it in memory."""

from msgspec import Struct

from ledger import Character, Refused, World, commands, forecast, limits, spell
from ledger.corrections import Insert
from ledger.evolve import fold
from ledger.facts import Doom
from ledger.gametime import format_moment
from ledger.vocabulary import AnyCommand
from ledger.what_if import WhatIf
from projections.remedies import Remedy, referees_words, remedies

_MOST_STEPS = 5
_MOST_SHOWN = 2
# These leave a tourniquet on, and so a doom: they are the quick answer, not the start of a longer one.
_STOPGAPS = ("tourniquet", "adjust")


class Advice(Struct, frozen=True):
    """Commands to give now, in order, as lines and as `data`; and the doom that would be left after them."""

    text: str
    commands: tuple[str, ...]
    data: tuple[AnyCommand, ...]
    doom: Doom | None


def advise(world: World, patient: Character, doom: Doom) -> tuple[Advice, ...]:
    options = [*remedies(world, patient), *referees_words(patient)]
    world = world.only(patient.name, *(remedy.helper for remedy in options if remedy.helper))
    found: dict[frozenset[str], Advice] = {}
    for first in (remedy for remedy in options if doom.cause in remedy.against):
        plan, left = _completed(world, patient.name, first, options, doom)
        # Adjusting a tourniquet that has just been put on gains nothing yet, but is still the thing to know.
        if plan and (left is None or left.at > doom.at or first.kind == "adjust"):
            advice = _advice(plan, left)
            found.setdefault(frozenset(advice.commands), advice)
    if not found:
        miracle = Remedy("miracle", "only a miracle", (commands.Miracle(patient.name),), ())
        if forecast(_after(world, miracle), patient.name) is None:
            return (_advice([miracle], None),)
    return tuple(sorted(found.values(), key=lambda it: (it.doom is not None, len(it.commands)))[:_MOST_SHOWN])


def _advice(plan: list[Remedy], left: Doom | None) -> Advice:
    given = tuple(command for remedy in plan for command in remedy.commands)
    return Advice(", and ".join(remedy.text for remedy in plan), tuple(map(spell, given)), given, left)


def _completed(
    world: World, name: str, first: Remedy, options: list[Remedy], doom: Doom
) -> tuple[list[Remedy], Doom | None]:
    """A plan that starts with one remedy, and goes on with whatever answers the doom that each leaves."""
    plan: list[Remedy] = []
    left: Doom | None = doom
    step: Remedy | None = first
    while step and len(plan) < _MOST_STEPS:
        try:
            world = _after(world, step)
        except Refused:
            break
        plan.append(step)
        if (left := forecast(world, name)) is None or step.kind in _STOPGAPS:
            break
        step = next(
            (it for it in options if left.cause in it.against and it not in plan and it.kind not in _STOPGAPS), None
        )
    return plan, left


def _after(world: World, remedy: Remedy) -> World:
    now = format_moment(world.clock)
    trial = WhatIf(world, iter(()), limits.ENTRY - len(remedy.commands))
    after = world.copy()
    for step in trial.story([Insert(time=now, new=command) for command in remedy.commands]):
        fold(after, step.events)
    return after
