"""Conditions as data: each rule says what its own are like, and this file begins and ends them all."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import UNSET

from ledger import events
from ledger.engine.registry import Due, timed
from ledger.engine.scene import Scene
from ledger.rules.general.death import death_at
from ledger.rules.phases import Phase
from ledger.state import Character, Location
from ledger.values.facts import Ailment, Condition, Lasts, Roll
from ledger.values.gametime import Seconds
from ledger.values.house_rules import HouseRules

AILMENTS: dict[str, Ailment] = {}


def ailment(kind: Ailment) -> Ailment:
    """Enter a built-in kind, which the log then knows by its name alone."""
    AILMENTS[kind.name] = kind
    return kind


def kind_of(condition: Condition) -> Ailment:
    # A later release may have built in one that this does not know.
    return condition.ailment or AILMENTS.get(condition.name) or Ailment(condition.name, condition.rule, "signs unknown")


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
    """Give a condition. One that goes with a wound is that wound's own; any other is renewed, not doubled."""
    origin, lasts, where = origin or scene.entry, lasts or kind.lasts, location.name if location else None
    wound = 0 if lasts in ("cure", "time") else origin
    key = kind.name, where, wound, kind.course is not None
    earlier = next((held.detail for held in character.conditions if held.key == key), "")
    details = [*earlier.split(", "), *detail.split(", ")]
    detail = ", ".join(dict.fromkeys(filter(None, details)))
    started = scene.now if since is None else since
    own = UNSET if AILMENTS.get(kind.name) is kind else kind
    condition = Condition(
        kind.name, rule or kind.rule, origin, started, lasts, until, where, wound, kind.dx, ribs, detail, own
    )
    scene.record(events.ConditionBegan(scene.now, condition.rule, character.name, condition, roll, origin=origin))


def end(
    scene: Scene,
    character: Character,
    conditions: Iterable[Condition],
    by: str,
    *,
    rule: str | None = None,
    helper: str | None = None,
) -> None:
    for held in list(conditions):
        scene.record(
            events.ConditionEnded(scene.now, rule or held.rule, character.name, held, by, helper, origin=held.origin)
        )


def ended_by(character: Character, way: str) -> list[Condition]:
    """The afflictions that `treat`, or `rest`, would end."""
    return [held for held in character.conditions if held.course and way in held.course.ended_by]


def end_outgrown(scene: Scene, character: Character) -> None:
    """End those whose wound has healed far enough, or whose infection is over."""
    end(scene, character, (held for held in character.conditions if _outgrown(scene, character, held)), "healing")


def _outgrown(scene: Scene, character: Character, condition: Condition) -> bool:
    if condition.location is None:
        wounds = {*character.body_wounds, *(entry for at in character.locations.values() for entry in at.wounds)}
        return kind_of(condition).lasts == "wound" and condition.origin not in wounds
    if not condition.wound:
        return False
    location = character.locations[condition.location]
    if condition.lasts == "infection":
        return location.infection == "clean"
    wound = location.wounds.get(condition.wound)
    if condition.lasts == "swelling" and wound:
        return character.sheet.points(wound.damage) <= swelling_gone_at(scene.rules) * character.sheet.size
    return wound is None and scene.now >= not_before(scene.rules, condition)


def swelling_gone_at(rules: HouseRules) -> int:
    return rules.band_starts[0] - 2


def not_before(rules: HouseRules, condition: Condition) -> Seconds:
    """The first second at which it can end by itself, however soon its wound heals."""
    least = kind_of(condition).lasts_at_least
    return condition.since + rules.seconds(least) if least else 0


@timed(Phase.EXPIRY, rank=3)
def expiry(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if held.until is not None:
            yield Due(held.until, partial(end, scene, character, [held], "time"))
        elif (
            held.location
            and kind_of(held).lasts_at_least
            and held.wound not in character.locations[held.location].wounds
        ):
            yield Due(not_before(scene.rules, held), partial(end_outgrown, scene, character))


@timed(Phase.DEATH, threat=True)
def lethal_condition(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if lethal := kind_of(held).lethal:
            at = held.since + scene.rules.seconds(lethal.after)
            yield death_at(at, scene, character, lethal.cause, held.rule, [held.origin], held.location)
