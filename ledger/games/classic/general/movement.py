"""A character's movement allowance (MA), and the penalties to it."""

from ledger.games.classic.character import Character
from ledger.games.classic.game import kind_of
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.trauma.clubs import FRACTURE
from ledger.games.classic.trauma.massive_blow import LOST
from ledger.model import names


def ma_penalties(character: Character, rules: HouseRules) -> list[tuple[int, str]]:
    """Return each penalty to MA, with its cause in words."""
    broken = dict.fromkeys(held.location for held in character.conditions if kind_of(held) in (FRACTURE, LOST))
    each_leg = int((character.sheet.ma or 0) * rules.useless_leg_costs / 100)
    return [
        (character.blood_ma, "blood loss"),
        *((-each_leg, f"useless {names.plain(limb)}") for limb in broken if limb and "leg" in limb),
        *((kind_of(held).ma, names.plain(held.name)) for held in character.conditions),
    ]


def ma_left(character: Character, rules: HouseRules) -> int | None:
    full = character.sheet.ma
    return None if full is None else max(0, full + sum(cost for cost, _ in ma_penalties(character, rules)))
