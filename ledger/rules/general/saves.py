"""G6: dice and saves."""

from ledger import events
from ledger.engine.declarations import rule
from ledger.engine.dice import six_sided
from ledger.engine.scene import Scene
from ledger.state import Character

rule(
    "G6",
    "Dice",
    """Any roll may be thrown at the table and typed in, so long as the dice could show it. The ledger makes the rest,
    at random or always at the low or the high end. No roll is ever made twice. To save with N dice, throw N six-sided
    dice and total no more than full ST.""",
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
) -> bool:
    """Roll a save, and return whether it was made."""
    if scene.saves_succeed:
        return True
    st = character.sheet.st or 0
    roll = scene.roll(character, six_sided(dice), rule, location, given)
    saved = roll.value <= st
    scene.record(
        events.SaveRolled(scene.now, rule, character.name, against, roll, st, saved, origin=origin or scene.entry)
    )
    return saved
