"""Rule G6: dice and saving throws."""

from ledger.engine.scene import Scene
from ledger.engine.throws import Check
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character
from ledger.model.dice import plain_dice

common.rulebook.rule(
    "G6",
    "Dice",
    """Any roll may be thrown at the table and typed in, so long as the dice could show it. The ledger makes the rest.
    No roll is ever made twice.""",
    roll="Damage",
)


def roll_under(
    scene: Scene,
    character: Character,
    dice: int,
    target: int,
    rule: str,
    against: str,
    given: int | None,
    *,
    typed: bool,
    location: str | None = None,
    origin: int | None = None,
) -> bool:
    """Record a save, and return whether its dice total no more than the `target`, which may have been `typed`."""
    check = Check(character.name, f"save against {against}", plain_dice(dice).label, against=target)
    fall, field = (scene.thrown(check, plain_dice(dice), character), "throw") if given is None else (given, "save_roll")
    roll = scene.roll(character, plain_dice(dice), rule, location, fall, field=field, grade=lambda it: (it <= target,))
    saved, origin = roll.value <= target, origin or scene.entry
    scene.record(events.SaveRolled(scene.now, rule, character.name, against, roll, target, saved, typed, origin=origin))
    return saved
