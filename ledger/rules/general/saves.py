"""G6: dice and saves."""

from ledger import events
from ledger.engine.declarations import rule
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.state import Character
from ledger.values.dice import six_sided

rule(
    "G6",
    "Dice",
    """Any roll may be thrown at the table and typed in, so long as the dice could show it. The ledger makes the rest,
    at random or always at the low or the high end. No roll is ever made twice. To save with N dice, throw N six-sided
    dice and total no more than full ST, or than the number given with --save-under.""",
    rulings={
        "unused-roll": "A roll that was typed in and then not called for is ignored.",
    },
    roll="Damage",
)


def save(
    scene: Scene,
    character: Character,
    dice: int,
    rule: str,
    against: str,
    given: int | None = None,
    *,
    location: str | None = None,
    origin: int | None = None,
    under: int | None = None,
) -> bool:
    """Roll a save, and return whether it was made. `under` takes the place of ST."""
    if scene.saves_succeed:
        return True
    if (st := character.sheet.st if under is None else under) is None:
        raise Refused(
            f"{character.name} has no ST to save against: give the most that {dice}d6 may total, with --save-under N"
        )
    roll = scene.roll(character, six_sided(dice), rule, location, given, field="save_roll")
    saved = roll.value <= st
    scene.record(
        events.SaveRolled(
            scene.now, rule, character.name, against, roll, st, saved, under is not None, origin=origin or scene.entry
        )
    )
    return saved
