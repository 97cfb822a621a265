"""Fills in what a file may leave out, and writes its short forms out as the parts that they stand for."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, structs

from ledger.games.language import schema
from ledger.games.language.schema import HIT, UNWRITTEN, ActionSpec, Definition, RuleSpec, StepSpec
from ledger.model.bodies import WHOLE_BODY

_ONE_LOCATION = schema.BodySpec({WHOLE_BODY: schema.PlaceSpec("chest")})


def completed(it: Definition) -> Definition:
    has_health = any(pool.health for pool in (*it.pools.values(), *it.location.pools.values()))
    plain_blow = ActionSpec([StepSpec(wound="damage")] if has_health else [], help="Record a blow.")
    it = structs.replace(
        it,
        title=it.title or it.name,
        bodies=it.bodies or {"creature": _ONE_LOCATION},
        actions=it.actions if HIT in it.actions else {HIT: plain_blow} | it.actions,
    )
    if UNWRITTEN not in it.rules and next(without_a_rule(it), None):
        return structs.replace(it, rules=it.rules | {UNWRITTEN: RuleSpec("Not written yet")})
    return it


def without_a_rule(part: Any, key: str = "") -> Iterator[str]:
    """Yield the key of each part that cites no rule."""
    if getattr(part, "rule", None) == UNWRITTEN:
        yield key
    elif isinstance(part, Struct | dict):
        for name, each in (part if isinstance(part, dict) else structs.asdict(part)).items():
            yield from without_a_rule(each, f"{key}.{name}".removeprefix("."))


def state_of_rest(name: str, it: schema.RestSpec) -> tuple[str, schema.StateSpec]:
    """Return the hidden state whose timer does the steps of a named rest, with its name."""
    timer = schema.TimerSpec(it.steps, rest=it.lasts)
    return f"{name}-rest", schema.StateSpec(it.rule, while_=it.while_, hidden=True, timers=[timer])
