"""Starting one of classic's conditions, and saving against one."""

from msgspec import UNSET

from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.values import Ailment, Condition, Lasts
from ledger.games.common.conditions import CONDITION
from ledger.games.common.conditions import end as end
from ledger.games.common.saves import roll_under
from ledger.model.facts import Roll
from ledger.model.gametime import Seconds


def begin(
    scene: Scene,
    character: Character,
    kind: Ailment,
    location: Location | None = None,
    *,
    rule: str | None = None,
    lasts: Lasts | None = None,
    origin: int | None = None,
    since: Seconds | None = None,
    until: Seconds | None = None,
    ribs: int = 0,
    detail: str = "",
    roll: Roll | None = None,
) -> None:
    """Start a condition on a character. Each wound gets its own; any other condition is renewed if already present."""
    origin, lasts, where = origin or scene.entry, lasts or kind.lasts, location.name if location else None
    wound = 0 if lasts in ("cure", "time") else origin
    key = kind.name, where, wound, kind.course is not None
    earlier = next((held.detail for held in character.conditions if held.key == key), "")
    detail = ", ".join(dict.fromkeys(filter(None, [*earlier.split(", "), *detail.split(", ")])))
    started = scene.now if since is None else since
    own = UNSET if classic.rulebook.ailments.get(kind.name) is kind else kind
    held = Condition(
        kind.name, rule or kind.rule, origin, started, lasts, until, where, wound, detail, own, kind.dx, ribs
    )
    CONDITION.fire(scene, character, held, "begin", roll)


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
    """Roll a saving throw against full ST, or `under` another number, and return whether it succeeded."""
    if scene.cup.hopeful:
        return True
    target, typed = classic.vitality.save_target(character, dice) if under is None else under, under is not None
    return roll_under(
        scene, character, dice, target, rule, against, given, typed=typed, location=location, origin=origin
    )
