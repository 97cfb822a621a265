"""Compiles the names in a formula that have a dot: `hp.max`, `save_roll.success`, `dying.value`."""

import ast
from collections.abc import Callable
from functools import partial
from operator import attrgetter, eq, ge, le
from typing import Any, TypeAlias

from ledger.errors import Invalid
from ledger.games.language.compiling.scope import Access, Scope
from ledger.games.language.compiling.terms import Term, Type, type_of, unknown
from ledger.games.language.impacts import SHEET, PoolName
from ledger.games.language.play import Frame, Held
from ledger.games.language.play.frame import Thrown, as_read
from ledger.games.language.schema import in_formulas

OF_EVERY_STATE = ("count", "age")
_Part: TypeAlias = tuple[Callable[[Any], object], Type]  # how to get a part of some dice or of a roll, and its type


def attribute(node: ast.Attribute, scope: Scope, compile: Callable[[ast.expr, Scope], Term]) -> Term:
    name = node.attr
    match node.value:
        case ast.Name("here" | "sheet" | "medic" as whose):
            return scope.named(whose, name)
        case ast.Name("penalties"):
            return _penalty(name, scope, of_medic=False)
        case ast.Attribute(ast.Name("medic"), "penalties") if scope.medic:
            scope.require_version_2("medic.penalties")
            return _penalty(name, scope, of_medic=True)
        case ast.Name(pool) if name == "max" and (found := scope.pool(None, pool)):
            return _max_of(found, scope)
        case ast.Attribute(ast.Name(whose), pool) if name == "max" and (found := scope.pool(whose, pool)):
            return _max_of(found, scope)
    label = ast.unparse(node.value)
    if (state := scope.state(node.value)) and not scope.is_version_1:
        return _of_a_state(label, *state, name, scope)
    term = compile(node.value, scope)
    parts = _of_dice(scope) if term.type == "dice" else _of_a_roll(term, scope) if term.type == "roll" else {}
    if name not in parts:
        listed = [it for it in parts if "_or_" not in it or "_or_" in name] or ["max"] * (term.type == "number")
        raise unknown(f"{label}.{name}", [f"{label}.{it}" for it in listed if it != name] or [label])
    if name == "natural":
        scope.found.reads_total.add(term.name)
    elif term.type == "dice":
        scope.glossary.book.taken_apart.add(in_formulas(term.name))
    value, (part, kind) = term.evaluate, parts[name]
    return Term(lambda frame: part(value(frame)), kind)


def _of_dice(scope: Scope) -> dict[str, _Part]:
    if scope.is_version_1:  # which looks only at the first set of dice
        return {
            "count": (lambda dice: len(dice.sets[0].dice) if dice.sets else 0, "number"),
            "sides": (lambda dice: dice.each[0].sides if dice.sets else 0, "number"),
        }
    return {
        "count": (lambda dice: len(dice.each), "number"),
        "sides": (lambda dice: max((die.sides for die in dice.each), default=0), "number"),
        "bonus": (attrgetter("plus"), "number"),
    }


def _of_a_roll(term: Term, scope: Scope) -> dict[str, _Part]:
    parts: dict[str, _Part] = {}
    if not scope.is_version_1:
        parts["text"] = attrgetter("result"), "word"
        for level in term.choices:
            parts[f"{in_formulas(level)}_or_better"] = partial(_compares, le, level), "flag"
            parts[f"{in_formulas(level)}_or_worse"] = partial(_compares, ge, level), "flag"
    parts |= {in_formulas(level): (partial(_compares, eq, level), "flag") for level in term.choices}
    return parts | {name: (attrgetter(name), "number") for name in ("natural", "level", "target")}


def _compares(compare: Callable[[int, int], bool], level: str, roll: Thrown) -> bool:
    """Compare the place of a roll's result with that of a level, in the check's list from the best to the worst."""
    return level in roll.levels and compare(roll.levels.index(roll.result), roll.levels.index(level))


def _of_a_state(label: str, state: str, local: bool, name: str, scope: Scope) -> Term:
    carried = {in_formulas(it): it for it in scope.file.every_state[state].carried}
    if name not in (*carried, *OF_EVERY_STATE):
        raise unknown(f"{label}.{name}", [f"{label}.{it}" for it in (*carried, *OF_EVERY_STATE)])
    scope.require(Access.STATE, label)
    if local:
        scope.require_here(label)
    scope.signed(0).read(state, SHEET)  # anyone can see a state, but what it carries is as secret as a stat
    if name == "count":
        return Term(lambda frame: len(frame.who.instances(frame.here if local else None, state)), "number")
    scope.require_one(state, f"{label}.{name}")

    def held(frame: Frame) -> Held | None:
        return frame.instance(frame.here if local else None, state)

    if name == "age":
        if not scope.in_an_action:
            raise Invalid("a state's age can be read only in an action's steps: elsewhere, give the state a timer")
        return Term(lambda frame: frame.now - it.since if (it := held(frame)) else 0, "number")
    kind = scope.file.every_state[state].carried[field := carried[name]]
    return Term(lambda frame: as_read(kind, it.values.get(field) if (it := held(frame)) else None), type_of(kind))


def _max_of(pool: PoolName, scope: Scope) -> Term:
    def most(frame: Frame) -> int:
        capacity = frame.who.sheet.capacity(frame.here if pool.local else None, pool.name)
        return (capacity and capacity.max) or 0

    compiled = scope.glossary.book.pools.get(pool)
    may_move = not scope.is_version_1 and (compiled is None or compiled.watched)
    scope.read(SHEET, *([pool.maximum] if may_move else []))
    return Term(most, "number")


def _penalty(name: str, scope: Scope, *, of_medic: bool) -> Term:
    if scope.access < Access.STEPS and not scope.in_an_example:
        raise Invalid("penalties can be read only in steps, since a state that read them could depend on itself")
    summed = scope.glossary.book.penalties
    scope.signed(0).read(*(state for state, it in scope.file.every_state.items() if it.penalties))
    if (found := scope.glossary.penalties.get(name)) is None:
        raise unknown(f"penalties.{name}", [f"penalties.{each}" for each in scope.glossary.penalties])

    scope.found.of_the_medic.update([found] if of_medic else [])

    def penalty(frame: Frame) -> int:
        return summed(frame.medic if of_medic and frame.medic else frame.who, frame.rules, frame.now).get(found, 0)

    return Term(penalty, "number")
