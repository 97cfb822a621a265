"""The damage of a blow, which may have several parts."""

from ledger.engine.scene import Scene
from ledger.errors import Invalid, blaming
from ledger.model import limits
from ledger.model.blows import TypedPart, parts_of
from ledger.model.character import Character
from ledger.model.commands import Command
from ledger.model.commands.fields import types_of
from ledger.model.dice import Dice, dice_of
from ledger.model.facts import DAMAGE_RULE, DamagePart
from ledger.model.notation import is_within_limits, parse_dice


def typed_parts(command: Command, damage: int | str, kind: str | None) -> list[TypedPart]:
    types = types_of(command)
    with blaming("damage"):
        return parts_of(damage, kind, types) if types else [TypedPart(damage, None)]


def rolled(
    scene: Scene,
    victim: Character,
    parts: list[TypedPart],
    location: str | None,
    times: int = 1,
    *,
    faces: bool = False,
) -> tuple[DamagePart, ...]:
    """Roll each part that is dice, with so many `times` as many dice."""
    found = []
    for number, (amount, kind) in enumerate(parts, 1):
        if isinstance(amount, int):
            found.append(DamagePart(amount, kind))
            continue
        with blaming("damage"):
            dice, rule = _multiplied(parse_dice(amount), times), DAMAGE_RULE + f" part {number}" * (number > 1)
            roll = scene.roll(victim, dice, rule, location, movable=True, with_faces=faces)
        found.append(DamagePart(roll.value, kind, roll))
    return tuple(found)


def _multiplied(dice: Dice, times: int) -> Dice:
    if times <= 1:
        return dice
    sets = (it._replace(dice=it.dice * min(times, limits.DICE), keep=it.keep * times) for it in dice.sets)
    if not is_within_limits(more := dice_of(tuple(sets), dice.plus)):
        raise Invalid(f"this blow would roll {more.label}, and a roll has {limits.DICE} dice at the most")
    return more
