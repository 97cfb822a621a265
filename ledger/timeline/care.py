"""The care that a blow got, which can follow it when an amend moves it to another victim or location."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from ledger.engine.decide import decide_again
from ledger.engine.dice import LoadedCup
from ledger.engine.entries import Receipt, Step
from ledger.engine.game import Game
from ledger.engine.vitality import Trouble
from ledger.engine.world import World
from ledger.engine.wrapping import as_played
from ledger.errors import Refused
from ledger.model import commands
from ledger.model.commands.corrections import Amend
from ledger.model.commands.fields import patient_of
from ledger.model.commands.setup import SheetCommand


class Target(NamedTuple):
    victim: str
    location: str | None


class MovedBlow(NamedTuple):
    entry: int
    was: Target
    now: Target


class Care(NamedTuple):
    """Care that the first victim got while the blow ailed them."""

    step: Step
    moved: commands.Command | None  # the command for the new target, if the care was for the moved blow
    shared: bool = False  # the care served other wounds too, so both victims need it
    healed_blow_most: bool = False


def move_in(game: Game, receipt: Receipt) -> MovedBlow | None:
    """Return the move of a blow that a receipt records, if it records one."""
    if not isinstance(amend := receipt.command, Amend):
        return None
    was, now = (
        next(filter(None, (_target_of(game, it) for it in steps if it.entry == amend.entry)), None)
        for steps in (receipt.removed, receipt.added)
    )
    return MovedBlow(amend.entry, was, now) if was and now and was != now else None


def care_given(move: MovedBlow, world: World, story: Iterable[Step], revised: Iterable[Step]) -> list[Care]:
    """Return the care that the first victim got, and for each piece whether it should follow the blow.

    `story` is the old story from the blow on, and is played on `world`. `revised` has the steps that the amend changed.
    """
    given = list(_find_care(move, world, story, {step.entry for step in revised if step.set_aside}))
    occasions = [(type(as_played(world.game, care.step.command)), care.step.events[0].at) for care in given]
    for index, care in enumerate(given):
        # The same care given twice in a second was one try for each wound, so it moves or stays, and is not copied.
        if care.shared and occasions.count(occasions[index]) > 1:
            given[index] = Care(care.step, care.moved if care.healed_blow_most else None)
    return given


def _find_care(move: MovedBlow, world: World, story: Iterable[Step], set_aside: set[int]) -> Iterator[Care]:
    original_name, last_ailed = world.first_name_of(move.was.victim), world.clock
    moving = {move.entry}  # gains each entry of care that moves, since care can leave a trouble, such as a tourniquet
    for step in story:
        name = world.name_now(original_name)
        if step.entry == move.entry or any(each.origin in moving for each in _troubles(world, name)):
            last_ailed = world.clock
        elif world.clock > last_ailed:
            return
        is_care = step.entry != move.entry and patient_of(step.command) == name and _may_be_care(world.game, step)
        before = world.copy() if is_care else None
        world.fold(step.events)
        if before and (care := _judge(move, moving, step, before, world, step.entry in set_aside)):
            moving.update([step.entry] if care.moved else [])
            yield care


def _judge(move: MovedBlow, moving: set[int], step: Step, before: World, after: World, set_aside: bool) -> Care | None:
    """Decide which wound a step cared for: the one whose danger it ended, or else the one that it healed most."""
    name, command = patient_of(step.command) or "", as_played(before.game, step.command)
    ended, healed = _eased(before, after, name)
    if not (ended or healed):  # the care failed, so see what a good roll would have done
        with suppress(Refused):
            ended, healed = _eased(before, decide_again(before, command, 0, LoadedCup(max), resumed=False).world, name)
    if not (ended or healed or command.by_players):
        return None
    location, eased = getattr(command, "location", None), ended | healed.keys()
    # A fixed amount of healing, or a character's own effort, can go to only one of the two victims.
    can_be_copied = command.by_players != "own" and not getattr(command, "amount", None)
    shared = can_be_copied and bool(eased & moving and eased - moving)
    healed_blow_most = bool(healed) and healed.most_common(1)[0][0] in moving
    if eased:
        is_for_blow = shared or (bool(ended & moving) if ended else healed_blow_most)
    else:
        is_for_blow = set_aside and location in (None, move.was.location)
    copy_needs_location = shared and command.by_players == "care" and hasattr(command, "location")
    relocates = move.was.location and move.now.location and (location == move.was.location or copy_needs_location)
    if move.was.victim == move.now.victim and not (relocates and location):  # the care needs no change
        return None
    fields = {"name": move.now.victim} | ({"location": move.now.location} if relocates else {})
    return Care(step, structs.replace(command, **fields) if is_for_blow else None, shared, healed_blow_most)


def _eased(before: World, after: World, name: str) -> tuple[set[int], Counter[int]]:
    """Return the entries whose dangers have ended, and the points that have healed of each entry's wounds."""
    if name not in after.playing:
        return set(), Counter()
    was, now, healed = _troubles(before, name), _troubles(after, name), Counter[int]()
    for sign, troubles in ((1, was), (-1, now)):
        for each in troubles:
            healed[each.origin] += sign * each.points
    return {each.origin for each in was if not each.points and each not in now}, +healed


def _troubles(world: World, name: str) -> list[Trouble]:
    return list(world.game.vitality.troubles(found)) if (found := world.named(name)) else []


def _may_be_care(game: Game, step: Step) -> bool:
    with suppress(Refused):  # the game no longer has that command
        not_care = commands.Miracle, commands.Kill, commands.SetActivity, SheetCommand
        return bool(step.events) and not (isinstance(as_played(game, step.command), not_care) or _target_of(game, step))
    return False


def _target_of(game: Game, step: Step) -> Target | None:
    """Return the victim and the location of a step's blow, hazard or affliction, or None if it has none."""
    return next((Target(it.subject, it.place) for it in step.events if it.subject and game.gist(it).is_a_blow), None)
