"""Rule G6: dice and saving throws."""

from ledger.engine.scene import Scene
from ledger.errors import Option, Refused
from ledger.games.common.game import common
from ledger.model import events
from ledger.model.character import Character
from ledger.model.dice import six_sided

common.rule(
    "G6",
    "Dice",
    """Any roll may be thrown at the table and typed in, so long as the dice could show it. The ledger makes the rest.
    No roll is ever made twice.""",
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
    """Roll a saving throw, and return whether it succeeded. `under` overrides the sheet's target number."""
    if scene.saves_succeed:
        return True
    if (st := character.sheet.save_target if under is None else under) is None:
        raise Refused(
            f"{character.name} has no {character.sheet.saves_against} to save against: ",
            f"give the most that {dice}d6 may total, with ",
            Option("save_under"),
        )
    roll = scene.roll(
        character, six_sided(dice), rule, location, given, field="save_roll", grade=lambda it: (it <= st,)
    )
    saved = roll.value <= st
    scene.record(
        events.SaveRolled(
            scene.now, rule, character.name, against, roll, st, saved, under is not None, origin=origin or scene.entry
        )
    )
    return saved
