"""T2: the three bands (light, middling and heavy) that grade a hit by its points."""

from ledger.games.classic.character import Character
from ledger.games.classic.game import Scene
from ledger.games.classic.house_rules import HouseRules

LIGHT, MIDDLING, HEAVY = range(3)


def band(scene: Scene, victim: Character, points: int) -> int:
    return sum(points >= start * victim.sheet.size for start in scene.rules.band_starts)


def swelling_gone_at(rules: HouseRules) -> int:
    return rules.band_starts[0] - 2


def labels(rules: HouseRules) -> tuple[str, str, str]:
    """Return each band's range of points for a rule's table, such as `1-4`, `5-7` and `8 or more`."""
    second, third = rules.band_starts
    return _span(1, second - 1), _span(second, third - 1), f"{third} or more"


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"
