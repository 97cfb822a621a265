"""Forecasts of whether a character would die if nobody acted. None of them throws the campaign's dice."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product
from math import ceil, inf
from operator import length_hint
from typing import TypeAlias

from msgspec import structs

from ledger.engine.budget import SECOND_PLAYED, budget, work_of
from ledger.engine.clock import Clock
from ledger.engine.dice import Cup, Grade, LoadedCup, Pick, ends_of_dice
from ledger.engine.focus import Focus
from ledger.engine.memory import remembered
from ledger.engine.own_turns import without_the_order
from ledger.engine.scene import Scene
from ledger.engine.stand_in import StandIn, stand_in
from ledger.engine.world import World
from ledger.errors import Refused
from ledger.model import limits
from ledger.model.character import Character
from ledger.model.dice import Dice, Fall
from ledger.model.facts import UNKNOWN, Doom
from ledger.model.gametime import DAY, MINUTE, Seconds
from ledger.model.progress import counted

HORIZON = 365 * DAY
_MOST_TRIES = 120
_Purpose: TypeAlias = tuple[str, Dice]  # a roll's rule and its dice


def forecast(world: World, name: str) -> Doom | None:
    """Return the death that would come within 365 days of `wait` if nobody acted and every roll went well, or None.

    If the simulation cannot get that far, the cause of the returned `Doom` is "unknown".
    """
    return _foreseen(world, name, max, HORIZON)


def at_worst(world: World, name: str) -> Doom | None:
    """Return the death that would come within a day if nobody acted and every roll went badly, or None."""
    return _foreseen(world, name, min, DAY)


def _foreseen(world: World, name: str, pick: Pick, length: Seconds) -> Doom | None:
    character = world.playing.get(name)
    if character is None or (focus := world.game.play.focus(world, character, length)) is None:
        return None
    (world, character), end = without_the_order(world, character), world.clock + length
    if focus.only_countdowns:  # nothing happens before the next timer, so the seconds until then can share a forecast
        scene = Scene(world.only(name), entry=0, cup=Cup(), focus=focus)
        Clock(scene, [focus.pared(character)]).jump(end + 1)
        if scene.now > end:
            return None
        world = structs.replace(world, clock=max(world.clock, scene.now - 1))
        length = ceil((end - world.clock) / MINUTE) * MINUTE  # rounded up, or no two seconds would ask the same
    patient = stand_in(world, character, focus)
    found = remembered((pick, length), patient.state, lambda: extreme(patient, focus, pick, length))
    doom = postponed(found, -patient.ahead)
    return doom if doom and doom.at <= end else None


def postponed(doom: Doom | None, seconds: Seconds) -> Doom | None:
    return doom and Doom(doom.cause, doom.at + seconds)


def time_left(doom: Doom | None) -> float:
    """Return the second of the death, or infinity for none, as a key that sorts the worst fate first."""
    return doom.at if doom else inf


class _SteeredCup(LoadedCup):
    """A loaded cup in which each roll other than a check always shows its total from `totals`."""

    def __init__(self, pick: Pick, plain: Pick, totals: dict[_Purpose, int]) -> None:
        super().__init__(pick, plain)
        self.hopeful = pick is max
        self.totals = totals  # a roll that is not in here yet is added, with the total that `plain` picks

    def chosen(self, dice: Dice, grade: Grade | None, rule: str, *, with_faces: bool) -> Fall:
        fall = super().chosen(dice, grade, rule, with_faces=with_faces)
        return fall if grade else self.totals.setdefault((rule, dice), dice.read(fall)[0])


def extreme(patient: StandIn, focus: Focus, pick: Pick, length: Seconds) -> Doom | None:
    """Return the best fate (`max`) or the worst (`min`). Only a check has a known best total, so others' are tried."""
    ends, rolls = ends_of_dice(patient.world), dict[_Purpose, int]()
    steps = iter(range(limits.FORECAST_STEPS))  # for all tries together: harm and healing may balance for ever
    usual = ends[0 if pick is max else -1]  # most rolls other than checks are damage, where low is best
    found = _fate(patient, focus, _SteeredCup(pick, usual, rolls), length, steps)
    tried, most_tries = {frozenset(rolls.items())}, _MOST_TRIES if len(ends) > 1 else 1  # a house rule may fix the dice
    while len(tried) < most_tries and length_hint(steps) and (found or pick is min):  # no fate is better than living
        if not (totals := next((it for it in _ways_to_fall(list(rolls)) if it not in tried), None)):
            break
        tried.add(totals)
        fate = _fate(patient, focus, cup := _SteeredCup(pick, usual, dict(totals)), length, steps)
        rolls |= cup.totals  # these totals may have led to other rolls
        if pick is max or not (fate and fate.cause == UNKNOWN):  # a try that was cut short is not the worst fate
            found = pick(found, fate, key=time_left)
    return found


def _ways_to_fall(rolls: list[_Purpose]) -> Iterator[frozenset[tuple[_Purpose, int]]]:
    """Yield every combination of totals for these rolls, starting with the combinations of lowest and highest."""
    ends = [(dice.low, dice.high) for _, dice in rolls]
    for totals in chain(product(*ends), product(*(range(low, high + 1) for low, high in ends))):
        yield frozenset(zip(rolls, totals, strict=True))


def _fate(patient: StandIn, focus: Focus, cup: _SteeredCup, length: Seconds, steps: Iterator[int]) -> Doom | None:
    scene, end, seen = Scene(patient.world, entry=0, cup=cup, focus=focus), patient.world.clock + length, set()
    character, paying = scene.take(patient.character.name), budget()
    clock = Clock(scene, [character])
    with suppress(Refused):  # the clock could not go on from here
        for _ in counted("Looking ahead", steps, 0):
            if death := character.death:
                return Doom(death.cause, death.at)
            if scene.now >= end or not in_danger(clock, character, end):
                return None
            if (situation := scene.game.play.situation(scene, character)) is not None:
                if situation in seen:  # the loaded dice fall as they did last time, so this repeats for ever
                    return None
                seen.add(situation)
            if not paying.has(SECOND_PLAYED):
                break
            clock.jump(end)
            clock.catch_up()
            paying.spend(work_of(scene.events))
            scene.events.clear()
    return Doom(UNKNOWN, scene.now)


def in_danger(clock: Clock, character: Character, until: float = inf) -> bool:
    """Set a character's rates, such as that of rest, as for a `wait`. Return whether harm could come `until` then."""
    clock.pace(lambda each: each.up_and_about)
    is_threatened = bool(clock.threatened) and clock.threatened[character.name] <= until
    # An unconscious character is in no danger from activity yet, but will be active again on waking.
    return is_threatened or (character.activity == "active" and character.harmed_by_activity)


def may_die(world: World, name: str, within: float = inf) -> bool:
    """Return whether a character in play can have a doom or a risk at all. Most cannot, and this is quick to tell."""
    if world.game.play.in_peril(world, world.playing[name]):
        return True
    scene = Scene(structs.replace(world, departed={}), 0, Cup())  # which copies them, and they may be thousands
    return in_danger(Clock(scene, [character := scene.take(name)]), character, world.clock + within)


def safe_for_good(world: World, name: str) -> bool:
    """Return whether a character in play would survive any length of time, active or resting."""
    character = world.playing[name]
    threatened = world.game.play.in_peril(world, character) or Clock(Scene(world, 0, Cup()), [character]).threatened
    return not (threatened or character.harmed_by_activity)
