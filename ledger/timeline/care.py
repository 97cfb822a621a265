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


class MovedBlow(NamedTuple):
    """An amend took the blow of `entry` from one victim and location to another."""

    entry: int
    was: tuple[str, str | None]
    now: tuple[str, str | None]


class Care(NamedTuple):
    """Care that the first victim got while the blow ailed them.

    If it was given for that blow, `moved` is its command for the new victim. If it was `shared` with other wounds, both
    need it.
    """

    step: Step
    moved: commands.Command | None
    shared: bool = False
    healed_it: bool = False  # more than it did any other wound


def move_in(game: Game, receipt: Receipt) -> MovedBlow | None:
    """Return the move of a blow that a receipt records, if it records one."""
    if not isinstance(amend := receipt.command, Amend):
        return None
    was, now = (
        next(filter(None, (_wounded(game, it) for it in steps if it.entry == amend.entry)), None)
        for steps in (receipt.removed, receipt.added)
    )
    return MovedBlow(amend.entry, was, now) if was and now and was != now else None


def care_given(move: MovedBlow, world: World, story: Iterable[Step], revised: Iterable[Step]) -> list[Care]:
    """Return the care in the `story` as it was, which begins with the blow. `world` comes just before, and is used up.

    `revised` are the steps that the amend changed.
    """
    given = list(_traced(move, world, story, revised))
    # Where each wound got care of its own in one second, a copy would use up another wound's one try.
    occasions = Counter(_occasion(world.game, care) for care in given)
    return [
        Care(it.step, it.moved if it.healed_it else None)
        if it.shared and occasions[_occasion(world.game, it)] > 1
        else it
        for it in given
    ]


def _occasion(game: Game, care: Care) -> tuple[type, int]:
    return type(as_played(game, care.step.command)), care.step.events[0].at


def _traced(move: MovedBlow, world: World, story: Iterable[Step], revised: Iterable[Step]) -> Iterator[Care]:
    first_name, set_aside = world.first_name_of(move.was[0]), {step.entry for step in revised if step.set_aside}
    own = {move.entry}  # and the care that moves, since a tourniquet or a stable state comes from that
    ailed_at = world.clock
    for step in story:
        name = world.name_now(first_name)
        if step.entry == move.entry or any(each.origin in own for each in _troubles(world, name)):
            ailed_at = world.clock
        elif world.clock > ailed_at:
            return
        is_care = step.entry != move.entry and patient_of(step.command) == name and _may_be_care(world.game, step)
        then = world.copy() if is_care else None
        world.fold(step.events)
        if then and (care := _weighed(move, own, step, then, world, step.entry in set_aside)):
            own.update([step.entry] if care.moved else [])
            yield care


def _weighed(move: MovedBlow, own: set[int], step: Step, before: World, after: World, set_aside: bool) -> Care | None:
    """Decide which wound some care was for: the one whose danger it ended, or else the one that it healed most."""
    name, command = patient_of(step.command) or "", as_played(before.game, step.command)
    ended, healed = _eased(before, after, name)
    if not (ended or healed):  # it failed, so see what it would have done
        with suppress(Refused):
            ended, healed = _eased(before, decide_again(before, command, 0, LoadedCup(max), resumed=False).world, name)
    if not (ended or healed or command.by_players):
        return None
    place, eased = getattr(command, "location", None), ended | healed.keys()
    # So many points of healing, or a character's own effort, can go to only one of the two.
    shared = bool(eased & own and eased - own) and command.by_players != "own" and not getattr(command, "amount", None)
    healed_it = bool(healed) and healed.most_common(1)[0][0] in own
    if shared or ended:
        is_for_it = shared or bool(ended & own)
    else:
        is_for_it = healed_it if healed else set_aside and place in (None, move.was[1])
    to_one_place = place == move.was[1] or (shared and command.by_players == "care" and hasattr(command, "location"))
    where = {"location": move.now[1]} if to_one_place and move.was[1] and move.now[1] else {}
    if move.was[0] == move.now[0] and not (where and place):  # it reaches the blow where that now is
        return None
    return Care(step, structs.replace(command, name=move.now[0], **where) if is_for_it else None, shared, healed_it)


def _eased(before: World, after: World, name: str) -> tuple[set[int], Counter[int]]:
    """Return the entries whose dangers have ended, and the points that have healed of each entry's wounds."""
    if name not in after.playing:
        return set(), Counter()
    was, now = (_troubles(world, name) for world in (before, after))
    healed = Counter[int]()
    for sign, troubles in ((1, was), (-1, now)):
        for each in troubles:
            healed[each.origin] += sign * each.points
    return {each.origin for each in was if not each.points and each not in now}, +healed


def _troubles(world: World, name: str) -> list[Trouble]:
    return list(world.game.vitality.troubles(found)) if (found := world.named(name)) else []


def _may_be_care(game: Game, step: Step) -> bool:
    with suppress(Refused):  # the game no longer has that command
        other = commands.Miracle, commands.Kill, commands.SetActivity, SheetCommand
        return bool(step.events) and not (isinstance(as_played(game, step.command), other) or _wounded(game, step))
    return False


def _wounded(game: Game, step: Step) -> tuple[str, str | None] | None:
    """Return the victim and the location of a step's blow, hazard or affliction, or None if it has none."""
    return next(((it.subject, it.place) for it in step.events if it.subject and game.gist(it).is_a_blow), None)
