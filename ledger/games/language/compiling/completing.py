"""Fills in what a file may leave out, and writes its short forms out as the parts that they stand for."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, structs

from ledger.games.language import schema
from ledger.games.language.schema import HIT, UNWRITTEN, ActionSpec, Definition, RuleSpec, StepSpec
from ledger.model import grammar, names
from ledger.model.bodies import WHOLE_BODY

_ONE_LOCATION = schema.BodySpec({WHOLE_BODY: schema.PlaceSpec("chest")})


def completed(it: Definition) -> Definition:
    has_health = any(pool.health for pool in (*it.pools.values(), *it.location.pools.values()))
    plain_blow = ActionSpec([StepSpec(wound="damage")] if has_health else [], help="Record a blow.")
    it = structs.replace(
        it,
        title=it.title or it.name,
        bodies=it.bodies or {"creature": _ONE_LOCATION},
        states=it.states | dict(_states_after_rests(it)),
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


class AwaitedRest(schema.TimerSpec, frozen=True):
    """The timer of a rest that comes once in some time. It fires once the character has rested long enough."""


def state_of_rest(name: str, it: schema.RestSpec) -> tuple[str, schema.StateSpec]:
    """Return the hidden state whose timer does the steps of a named rest, with its name."""
    if (after := it.state_after(name)) is None:
        timer, holds = schema.TimerSpec(it.steps, rest=it.lasts), it.while_
    else:
        timer = AwaitedRest([StepSpec(enter=after), *_having(name, it)], rest=it.lasts)
        holds = f"not {schema.in_formulas(after)} and ({_as_text(it.while_)})"
    return f"{name}-rest", schema.StateSpec(it.rule, while_=holds, hidden=True, timers=[timer])


def _states_after_rests(file: Definition) -> Iterator[tuple[str, schema.StateSpec]]:
    """Yield the state that follows each rest with `once_in`. When its time is up, it gives the rest again or ends.

    So a long stretch of rest that changes nothing has only one timer, which sleeps.
    """
    for name, it in file.rests.items():
        if after := it.state_after(name):
            has_earned_it = f"resting and rest_count >= ({it.lasts}) and ({_as_text(it.while_)})"
            step = StepSpec(if_=has_earned_it, then=_having(name, it), else_=[StepSpec(leave=after)])
            timer = schema.TimerSpec([step], every=it.once_in)
            yield after, schema.StateSpec(it.rule, hidden=True, lasting=True, timers=[timer])


def _having(name: str, it: schema.RestSpec) -> list[StepSpec]:
    return [StepSpec(say=f"{{who}} takes {grammar.with_article(names.plain(name))} rest"), *it.steps]


def _as_text(formula: schema.Formula) -> str:
    return str(formula).lower() if isinstance(formula, bool) else str(formula)
