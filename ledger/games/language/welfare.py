"""Whether some care has left a patient better off, in any game that is a file."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import inf

from msgspec import structs

from ledger.engine.dice import LoadedCup, Pick
from ledger.engine.forecast import at_worst, forecast
from ledger.errors import Refused
from ledger.games.language.impacts import PoolName
from ledger.games.language.play import Book, Character, Scene, World
from ledger.games.language.timers import run_timer
from ledger.model.facts import UNKNOWN


def is_better_off(book: Book, before: World, after: World, name: str) -> bool:
    """Return whether care has lessened the gravest of the `_ills` that it changed."""
    pairs = zip(_ills(book, before, name), _ills(book, after, name), strict=True)
    return next((now < was for was, now in pairs if now != was), False)


def deaths(world: World, name: str) -> Iterator[float]:
    """Yield the second at which a character would die with the best dice, and then with the worst, or infinity.

    Afflictions are not counted. Any care ends them, so ending one is no reason to choose care that does harm.
    """
    if name not in world.playing:
        yield from (world.clock, world.clock)
        return
    alone = world.only()
    patient = alone.playing[name] = structs.replace(world.playing[name], conditions=())
    for foresee in (forecast, at_worst):
        doom = foresee(alone, name) if world.game.play.in_peril(world, patient) else None
        yield doom.at if doom and doom.cause != UNKNOWN else inf


def _ills(book: Book, world: World, name: str) -> Iterator[float]:
    """Yield the measures of how badly off a character is, the gravest first."""
    yield from (-at for at in deaths(world, name))
    patient = world.playing[name]
    yield sum(book.states[held.name].maims for held in patient.states.values())
    yield sum(held.name in book.troubling for held in patient.states.values())
    yield damage(book, patient)
    # Some care only lets time do its work, or betters the odds of a later check.
    later = [_once_timers_have_run(book, world, name, luck(tenths)) for tenths in range(10)]
    yield sum(bool(it.death) for it in later)
    yield sum(damage(book, it) for it in later)
    for group in (later, [patient]):
        shown = sum(book.states[held.name].is_noticed for it in group for held in it.states.values())
        yield shown + sum(abs(by) for it in group for by in it.offsets.values())


@cache
def luck(tenths: int) -> Pick:
    """Return the pick of a check's total that is better than so many tenths of its totals."""
    return lambda totals, key: sorted(totals, key=key)[len(totals) * tenths // 10]


def damage(book: Book, patient: Character) -> int:
    """Return the health that a character has lost, and how far any other pool has moved the way that can kill."""
    moved = ((PoolName(it.name, bool(it.location)), patient.offset(*it)) for it in patient.moved)
    return sum(abs(by) for pool, by in moved if ("raises" if by > 0 else "lowers", pool) in book.hurtful)


def _once_timers_have_run(book: Book, world: World, name: str, checks: Pick) -> Character:
    scene = Scene(world, 0, LoadedCup(checks, max))
    patient = scene.take(name)
    with suppress(Refused):
        for held in list(patient.states.values()):
            for number in range(len(held.timers)):
                if not patient.death and held.key in patient.states:
                    run_timer(book, scene, patient, held, number)
    return patient
