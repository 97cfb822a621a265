"""Compiles the steps that change a character: their pools, their memory and their states."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.errors import Invalid, Refused
from ledger.games.language.compiling.faults import fault, known
from ledger.games.language.compiling.formulas import given, seconds
from ledger.games.language.compiling.scope import Scope, memory_spec
from ledger.games.language.compiling.step import Perform, StepContext, values_given
from ledger.games.language.compiling.terms import A_VALUE, bounded, type_of
from ledger.games.language.impacts import NOTHING, Impacts, PoolName, can
from ledger.games.language.play import Frame, Run, Trigger, health
from ledger.games.language.play.frame import as_read, to_keep
from ledger.games.language.schema import Formula, Kept, in_formulas

_NEGATIVE = re.compile(r"(^|\belse)[\s(]*-\s*[0-9.]+[\s)]*($|if\b)")  # as the whole amount, or as one of its choices


class _Place(NamedTuple):
    """Something that a step can set: a pool, a part of the memory, or a value that a state carries."""

    kind: Kept
    read: Callable[[Frame], Any]
    write: Callable[[Run, Frame, Any], object]
    lowered: Impacts
    raised: Impacts


def lose(step: StepContext) -> Perform:
    return _shifting(step, "lose", -1)


def gain(step: StepContext) -> Perform:
    return _shifting(step, "gain", 1)


def _shifting(step: StepContext, verb: str, sign: int) -> Perform:
    place, amount = _place(f"{step.key}.{verb}", getattr(step.spec, verb), step.scope), step.whole("amount")
    if type_of(place.kind) != "number":
        raise fault(f"{step.key}.{verb}", f"it is {A_VALUE[type_of(place.kind)]}, so it can only be `set`")
    step.scope.found.impacts |= place.raised if sign > 0 else place.lowered
    if _NEGATIVE.search(str(step.spec.amount)):
        advice = f"a negative amount does nothing: use `{'lose' if sign > 0 else 'gain'}`, or `set`"
        replace(step.scope, key=f"{step.key}.amount").remark(advice)

    def perform(run: Run, frame: Frame) -> None:
        change = sign * max(0, amount(frame))
        place.write(run, frame, place.read(frame) + change)

    return perform


def set_(step: StepContext) -> Perform:
    place = _place(f"{step.key}.set", step.spec.set or "", step.scope)
    assert step.spec.to is not None
    value = given(f"{step.key}.to", step.spec.to, step.scope, type_of(place.kind)).evaluate
    is_a_switch = place.kind == "flag" and isinstance(step.spec.to, bool)
    step.scope.found.impacts |= (
        (place.raised if step.spec.to else place.lowered) if is_a_switch else place.lowered | place.raised
    )

    def perform(run: Run, frame: Frame) -> None:
        place.write(run, frame, _kept(step.key, value(frame)))

    return perform


def _place(key: str, typed: str, scope: Scope) -> _Place:
    owner, _, name = in_formulas(typed).rpartition(".")
    if pool := scope.pool(owner or None, name):
        return _pool(pool)
    if memory := scope.memory(owner or None, name):
        return _memory(memory, memory_spec(scope.file, memory).type)
    states = _states(scope)
    carried = [f"{state}.{field}" for state, it in states.items() for field in it.carried]
    if in_formulas(typed) in map(in_formulas, carried):
        return _carried(owner.replace("_", "-"), name.replace("_", "-"), scope)
    it, local = scope.file, scope.file.location
    places = [*it.pools, *it.memory, *(f"here.{each}" for each in (*local.pools, *local.memory)), *carried]
    known(key, typed, places, "a pool" if scope.is_version_1 else "a pool, a part of the memory or a state's value")
    raise AssertionError(typed)


def _pool(pool: PoolName) -> _Place:
    def read(frame: Frame) -> int:
        return frame.who.pool(frame.here if pool.local else None, pool.name)

    def write(run: Run, frame: Frame, value: int) -> None:
        health.shift(run, frame.rule, frame.here if pool.local else None, pool.name, value - read(frame))

    return _Place("number", read, write, can("lowers", pool), can("raises", pool))


def _memory(memory: PoolName, kind: Kept) -> _Place:
    def read(frame: Frame) -> Any:
        return as_read(kind, frame.who.recall(frame.here if memory.local else None, memory.name))

    def write(run: Run, frame: Frame, value: Any) -> None:
        run.remember(frame.rule, frame.here if memory.local else None, memory.name, _within_bounds(kind, value))

    return _Place(kind, read, write, can("lowers", memory), can("raises", memory))


def _carried(typed: str, field: str, scope: Scope) -> _Place:
    state, local = typed.removeprefix("here."), typed.startswith("here.")
    kind = scope.file.every_state[state].carried[field]
    scope.require_one(state, f"{typed}.{field}")
    if local:
        scope.require_here(typed)

    def read(frame: Frame) -> Any:
        held = frame.instance(frame.here if local else None, state)
        return as_read(kind, held.values.get(field) if held else None)

    def write(run: Run, frame: Frame, value: Any) -> None:
        if held := frame.instance(frame.here if local else None, state):
            run.revalue(held, {field: _within_bounds(kind, value)})

    # Impacts have no verb for a new value. Entering the state sets off the same formulas, so that stands for it.
    return _Place(kind, read, write, can("enters", state), can("enters", state))


def _kept(key: str, value: Any) -> Any:
    try:
        return to_keep(value)
    except Invalid as past_a_limit:
        raise Refused(f"in the game's file, {key} has dice that cannot be kept. {past_a_limit}") from None


def _within_bounds(kind: Kept, value: Any) -> Any:
    return max(0, bounded(value)) if type_of(kind) == "number" else value


def wound(step: StepContext) -> Perform:
    amount, pools, left_over = step.whole("wound"), _named_pools(step), step.spec.as_
    touched = [*map(PoolName, pools)] or _health(step)
    step.scope.found.impacts |= can("lowers", *touched) | can("reads", *touched)  # what one holds decides the rest
    if left_over is not None:
        step.define("as", left_over, "number")

    def perform(run: Run, frame: Frame) -> None:
        points = amount(frame)
        left = health.spill(run, frame, points, pools, "") if pools else health.wound(run, frame, points)
        if left_over:
            frame.values[left_over] = left

    return perform


def heal(step: StepContext) -> Perform:
    amount, pools = step.whole("heal"), _named_pools(step)
    step.scope.found.impacts |= can("raises", *(map(PoolName, pools) if pools else _health(step)))
    if pools:
        return lambda run, frame: health.heal_body(run, frame, amount(frame), pools)
    return lambda run, frame: health.heal(run, frame, amount(frame))


def _named_pools(step: StepContext) -> list[str]:
    pools = {name: it for name, it in step.scope.file.pools.items() if it.health or step.spec.heal is None}
    what = "a pool of the character's" + " with `health = true`" * (step.spec.heal is not None)
    return [known(f"{step.key}.pools", name.replace("_", "-"), pools, what) for name in step.spec.pools or ()]


def _health(step: StepContext) -> frozenset[PoolName]:
    if not (pools := step.scope.glossary.book.health_pools):
        raise fault(step.key, "it needs a pool with `health = true`")
    return pools


def enter(step: StepContext) -> Perform:
    lasts = None if step.spec.lasts is None else seconds(f"{step.key}.lasts", step.spec.lasts, step.scope)
    return entering(step, f"{step.key}.enter", step.spec.enter or "", step.spec.with_ or {}, lasts)


def entering(
    step: StepContext,
    key: str,
    typed: str,
    values: Mapping[str, Formula],
    length: Callable[[Frame], int] | None = None,
    text: str | None = None,
) -> Perform:
    """Compile the entering of a state. A `text` is for the first text that it carries, unless the `values` have one."""
    scope, (name, local) = step.scope, _state(key, typed, step.scope)
    carried = scope.file.every_state[name].carried
    terms = values_given(f"{step.key}.with", values, carried, f"{name} carries", scope)
    fixed = {field: text for field in [it for it, kind in carried.items() if kind == "text"][:1] if text}
    scope.found.impacts |= can("enters", name) | (can("expires", name) if length else NOTHING)

    def perform(run: Run, frame: Frame) -> None:
        if name in run.book.ignored:  # so that a forecast does not try each way in which its dice can fall
            return
        if (lasts := length(frame) if length else None) is None or lasts > 0:
            worked_out = {
                it: _within_bounds(carried[it], _kept(step.key, term.evaluate(frame))) for it, term in terms.items()
            }
            run.enter(name, frame.here if local else None, lasts, fixed | worked_out)

    return perform


def leave(step: StepContext) -> Perform:
    name, local = _state(f"{step.key}.leave", step.spec.leave or "", step.scope)
    step.scope.found.impacts |= can("leaves", name)
    leaves_all = step.scope.file.every_state[name].several and name not in step.scope.in_hand

    def perform(run: Run, frame: Frame) -> None:
        location = frame.here if local else None
        for held in (
            frame.who.instances(location, name) if leaves_all else filter(None, [frame.instance(location, name)])
        ):
            run.leave(held, Trigger.LEAVE, frame.rule)

    return perform


def _states(scope: Scope) -> dict[str, Any]:
    return scope.file.states | {f"here.{name}": it for name, it in scope.file.location.states.items()}


def _state(key: str, typed: str, scope: Scope) -> tuple[str, bool]:
    """Return the name of a state that a step may enter or leave, and whether it is a location's."""
    states = _states(scope)
    state = states[known(key, typed.replace("_", "-"), states, "a state")]
    if state.while_ is not None:
        raise fault(key, f"{typed} holds by its `while`, so no step can enter or leave it: give it `when` or `until`")
    if local := typed.startswith("here."):
        scope.require_here(typed)
    return typed.removeprefix("here.").replace("_", "-"), local
