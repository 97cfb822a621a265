"""Conditions as data: each rule says what its own are like, and this file begins and ends them all."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ledger import events
from ledger.facts import Condition, Lasts, Roll
from ledger.gametime import Seconds
from ledger.rules.book import Due, Events, Phase, timed
from ledger.rules.death import death_at
from ledger.rules.scene import Scene
from ledger.state import Character, Location

SWELLING_GONE_AT = 3


class Lethal(NamedTuple):
    """Death of `cause`, after as many seconds as the house rule `after` gives."""

    cause: str
    after: str


class Ailment(NamedTuple):
    """A kind of condition.

    `signs` is what the referee can describe aloud. One that is `part_of` another is cured with it, and is not listed
    by itself. One that `kills` ends in a miracle; `lethal` gives it a timer as well.
    """

    name: str
    rule: str
    signs: str
    lasts: Lasts = "cure"
    dx: int = 0
    adjective: str = ""
    unconscious: bool = False
    kills: bool = False
    lethal: Lethal | None = None
    needs_cpr: bool = False
    leaks: bool = False
    blocks_healing: bool = False
    part_of: str | None = None


AILMENTS: dict[str, Ailment] = {}


def ailment(kind: Ailment) -> Ailment:
    AILMENTS[kind.name] = kind
    return kind


def kind_of(condition: Condition) -> Ailment:
    return AILMENTS[condition.name]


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
) -> Events:
    """Give a condition. One that goes with a wound is that wound's own; any other is renewed, not doubled."""
    origin, lasts, where = origin or scene.entry, lasts or kind.lasts, location.name if location else None
    wound = 0 if lasts in ("cure", "time") else origin
    details = [held.detail for held in character.conditions if held.key == (kind.name, where, wound)]
    detail = ", ".join(dict.fromkeys(filter(None, ", ".join([*details, detail]).split(", "))))
    started = scene.now if since is None else since
    condition = Condition(
        kind.name, rule or kind.rule, origin, started, lasts, until, where, wound, kind.dx, ribs, detail
    )
    yield events.ConditionBegan(scene.now, condition.rule, character.name, condition, roll, origin=origin)


def end(
    scene: Scene,
    character: Character,
    conditions: Iterable[Condition],
    by: str,
    *,
    rule: str | None = None,
    helper: str | None = None,
) -> Events:
    for held in list(conditions):
        yield events.ConditionEnded(scene.now, rule or held.rule, character.name, held, by, helper, origin=held.origin)


def end_outgrown(scene: Scene, character: Character) -> Events:
    """End those whose wound has healed far enough, or whose infection is over."""
    yield from end(scene, character, (held for held in character.conditions if _outgrown(character, held)), "healing")


def _outgrown(character: Character, condition: Condition) -> bool:
    if not condition.wound or condition.location is None:
        return False
    location = character.locations[condition.location]
    if condition.lasts == "infection":
        return location.infection == "clean"
    wound = location.wounds.get(condition.wound)
    return wound is None or (condition.lasts == "swelling" and character.sheet.points(wound.damage) <= SWELLING_GONE_AT)


@timed(Phase.EXPIRY)
def expiry(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if held.until is not None:
            yield Due(held.until, partial(end, scene, character, [held], "time"))


@timed(Phase.DEATH, threat=True)
def lethal_condition(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if lethal := kind_of(held).lethal:
            at = held.since + getattr(scene.rules, lethal.after)
            yield death_at(at, scene, character, lethal.cause, held.rule, [held.origin].copy)
