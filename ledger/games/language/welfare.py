"""Whether some care has left a patient better off, in any game that is a file."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from ledger.engine.dice import LoadedCup
from ledger.engine.forecast import at_worst, forecast, time_left
from ledger.errors import Refused
from ledger.games.language.play import Book, Character, Scene, World
from ledger.games.language.timers import run_timer


def is_better_off(book: Book, before: World, after: World, name: str) -> bool:
    """Return whether care has lessened the gravest of the `_ills` that it changed, or else has put a death off.

    Afflictions are not counted. Any care ends them, so ending one is no reason to choose care that does harm.
    """
    if name not in after.playing:
        return False
    before, after = (_without_afflictions(world, name) for world in (before, after))
    pairs = zip(_ills(book, before, name), _ills(book, after, name), strict=True)
    if next((now < was for was, now in pairs if now != was), False):
        return True
    foresights = (at_worst, forecast) if before.game.play.in_peril(before.playing[name]) else ()
    return any(time_left(foresee(after, name)) > time_left(foresee(before, name)) for foresee in foresights)


def _without_afflictions(world: World, name: str) -> World:
    alone = world.only()
    alone.playing[name] = structs.replace(world.playing[name], conditions=())
    return alone


def _ills(book: Book, world: World, name: str) -> Iterator[int]:
    """Yield the measures of how badly off a character is, the gravest first."""
    patient = world.playing[name]
    states = [book.states[held.name] for held in patient.states.values()]
    yield sum(it.written.lasting and not it.written.hidden for it in states)
    yield sum(it.name in book.dangerous for it in states)
    yield _damage(patient)
    yield _damage_to_come(book, world, name)
    shown = sum(book.is_an_ill(it.name) or not (it.written.hidden or it.is_level) for it in states)
    yield shown + sum(map(abs, patient.offsets.values()))


def _damage(patient: Character) -> int:
    return sum(patient.lost(*slot) for slot, it in patient.sheet.capacities.items() if it.health)


def _damage_to_come(book: Book, world: World, name: str) -> int:
    """Return a character's damage once each of their timers has run, since some care only lets time do its work."""
    scene = Scene(world, 0, LoadedCup(min, max))
    patient = scene.take(name)
    with suppress(Refused):
        for held in list(patient.states.values()):
            for number in range(len(held.timers)):
                if not patient.death and held.key in patient.states:
                    run_timer(book, scene, patient, held, number)
    return _damage(patient)
