"""Compiles a formula into a function. Only the syntax that is listed here is allowed, and every type is checked.

A compiled formula fails only if it rolls too many dice. It divides by 0 to give 0, and no number passes `LARGEST`.
"""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from math import floor
from typing import Any

from msgspec.structs import replace

from ledger.errors import Invalid
from ledger.games.language.compiling import attributes, dice, functions
from ledger.games.language.compiling.calls import Call, converted, total
from ledger.games.language.compiling.faults import FollowsFromAnother
from ledger.games.language.compiling.scope import Scope
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.compiling.terms import BLANK, LARGEST, Term, Type, bounded, check_word
from ledger.games.language.impacts import NOTHING, Things, objects_of
from ledger.games.language.play import Frame
from ledger.games.language.play.frame import Evaluate, Number
from ledger.games.language.schema import Formula


def formula(key: str, text: Formula, scope: Scope, wanted: Type) -> Evaluate:
    """Compile a formula that must give one type of value. A fault in it is noted under `key`."""
    with scope.glossary.faults.noting(key):
        return compiled_as(wanted, parsed(text, scope.file.language), replace(scope, key=key))
    return lambda frame: BLANK[wanted]


def whole(key: str, text: Formula, scope: Scope) -> Callable[[Frame], int]:
    """Compile a formula whose result is stored, and so rounded down."""
    number = formula(key, text, scope, "number")
    return lambda frame: floor(number(frame))


def seconds(key: str, text: Formula, scope: Scope) -> Callable[[Frame], int]:
    """Compile a length of time, and warn of a bare number or dice."""
    if re.fullmatch(r"[1-9][0-9]*(d[0-9]+( ?[+-] ?[0-9]+)?)?", str(text)):
        replace(scope, key=key).remark(f'{text} is read as seconds: give a unit, as in "1h" or "(1d4 + 1) turns"')
    return whole(key, text, scope)


def any_formula(key: str, text: Formula, scope: Scope, *, keeps_a_roll: bool = False) -> Term:
    """Compile a formula of any type. A fault in it is noted, and then `FollowsFromAnother` is raised."""
    with scope.glossary.faults.noting(key):
        return (_term if keeps_a_roll else _value)(parsed(text, scope.file.language), replace(scope, key=key))
    raise FollowsFromAnother


def given(key: str, text: Formula, scope: Scope, wanted: Type) -> Term:
    """Compile a value for a routine to take or a state to carry. Here a plain number can stand for dice."""
    with scope.glossary.faults.noting(key):
        node, scope = parsed(text, scope.file.language), replace(scope, key=key)
        if wanted == "dice":
            return Term(dice.or_a_number(_dice_or_other(node, scope), node, scope), wanted)
        term = _term(node, scope)
        return term if term.type == wanted else Term(converted(term, wanted, node, scope), wanted)
    return Term(lambda frame: BLANK[wanted], wanted)


def _value(node: ast.expr, scope: Scope) -> Term:
    """Compile a node of any type, except that a roll becomes a number: its total."""
    term = _term(node, scope)
    return Term(total(term, scope), "number") if term.type == "roll" else term


def condition(key: str, text: Formula, scope: Scope) -> tuple[Evaluate, Things]:
    """Compile a formula that is true or false, and return it with what it alone reads."""
    earlier, scope.found.impacts = scope.found.impacts, NOTHING
    holds = formula(key, text, scope, "flag")
    reads, scope.found.impacts = objects_of("reads", scope.found.impacts), scope.found.impacts | earlier
    return holds, reads


def compiled_as(wanted: Type, node: ast.expr, scope: Scope) -> Evaluate:
    term = _dice_or_other(node, scope) if wanted == "dice" and not scope.is_version_1 else _term(node, scope)
    return converted(term, wanted, node, scope)


def _term(node: ast.expr, scope: Scope) -> Term:
    scope = scope.deeper()
    match node:
        case ast.Constant(value):
            return _constant(value)
        case ast.Name(name):
            return _term(*_derived(name, scope)) if name in scope.glossary.derived else scope.named(None, name)
        case ast.Attribute():
            return attributes.attribute(node, scope, _term)
        case ast.UnaryOp(ast.Not(), operand):
            holds = compiled_as("flag", operand, scope.signed(-1))
            return Term(lambda frame: not holds(frame), "flag")
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            by = -1 if isinstance(sign, ast.USub) else 1
            number = compiled_as("number", operand, scope.signed(by))
            return Term(lambda frame: by * number(frame), "number")
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            signs = _signs(left, op, right)
            first, second = (
                compiled_as("number", left, scope.signed(signs[0])),
                compiled_as("number", right, scope.signed(signs[1])),
            )
            return _arithmetic(first, op, second)
        case ast.BoolOp(op, values):
            return Term(
                _joined([compiled_as("flag", each, scope) for each in values], either=isinstance(op, ast.Or)), "flag"
            )
        case ast.Compare():
            return Term(_comparisons(node, scope), "flag")
        case ast.IfExp(test, body, orelse):
            holds, yes = compiled_as("flag", test, scope.signed(0)), _value(body, scope)
            if yes.type == "dice" and not scope.is_version_1:
                return _choice(holds, yes.evaluate, _dice_or_number(orelse, scope), yes.type)
            return _choice(holds, yes.evaluate, compiled_as(yes.type, orelse, scope), yes.type)
        case ast.Call(ast.Name(name)):
            return functions.called(name, Call(node, scope, _term, compiled_as))
    raise Invalid(f"`{ast.unparse(node):.80}` is not something that a formula can do")


def _dice_or_number(node: ast.expr, scope: Scope) -> Evaluate:
    return dice.or_a_number(_dice_or_other(node, scope), node, scope)


def _dice_or_other(node: ast.expr, scope: Scope) -> Term:
    """Compile a node where dice are wanted. There, a sum with dice in it is still dice, and is not rolled."""
    inner = scope.deeper().signed(0)
    match node:
        case ast.Name(name) if name in scope.glossary.derived:
            return _dice_or_other(*_derived(name, inner))
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as op, right):
            sides = _dice_or_other(left, inner), _dice_or_other(right, inner)
            if any(it.type == "dice" for it in sides):
                return dice.joined(node, *sides, inner)
            return _arithmetic(
                converted(sides[0], "number", left, inner), op, converted(sides[1], "number", right, inner)
            )
        case ast.IfExp(test, body, orelse):
            holds, yes, no = (
                compiled_as("flag", test, inner),
                _dice_or_other(body, inner),
                _dice_or_other(orelse, inner),
            )
            if "dice" in (yes.type, no.type):
                return _choice(holds, dice.or_a_number(yes, body, inner), dice.or_a_number(no, orelse, inner), "dice")
    return _term(node, scope)


def _choice(holds: Evaluate, yes: Evaluate, no: Evaluate, kind: Type) -> Term:
    return Term(lambda frame: yes(frame) if holds(frame) else no(frame), kind)


def _arithmetic(first: Evaluate, op: ast.operator, second: Evaluate) -> Term:
    work = _ARITHMETIC[type(op)]
    return Term(lambda frame: bounded(work(first(frame), second(frame))), "number")


def _signs(left: ast.expr, op: ast.operator | ast.cmpop, right: ast.expr) -> tuple[int, int]:
    """Return for each operand whether the result grows with it (1), shrinks (-1), or may do either (0)."""
    match op:
        case ast.Add():
            return 1, 1
        case ast.Sub() | ast.Gt() | ast.GtE():
            return 1, -1
        case ast.Lt() | ast.LtE():
            return -1, 1
        case ast.Mult() | ast.Pow() | ast.Div():  # only a constant is known not to be negative
            return int(isinstance(right, ast.Constant)), isinstance(left, ast.Constant) and not isinstance(op, ast.Div)
    return 0, 0


def _constant(value: object) -> Term:
    if isinstance(value, bool | str):
        return Term(lambda frame: value, "flag" if isinstance(value, bool) else "word")
    if not isinstance(value, int | float) or not abs(value) <= LARGEST:
        raise Invalid(f"a number in a formula runs up to {LARGEST:,}")
    exact = bounded(Fraction(str(value)))
    return Term(lambda frame: exact, "number")


def _derived(name: str, scope: Scope) -> tuple[ast.expr, Scope]:
    """Return a derived value's formula, and the scope in which to compile it for this use."""
    above = list(scope.glossary.derived)
    if scope.derived_before and above.index(name) >= above.index(scope.derived_before):
        raise Invalid(f"{name} is derived further down: a derived value can use only those above it")
    if name in scope.glossary.at_fault:
        raise FollowsFromAnother
    text = scope.file.derived[scope.glossary.derived[name]]
    return parsed(text, scope.file.language), replace(scope, derived_before=name, variables={})


def _joined(parts: list[Evaluate], *, either: bool) -> Evaluate:
    """Join tests with `or` if `either`, or else with `and`."""

    def holds(frame: Frame) -> bool:
        for part in parts:
            if part(frame) == either:
                return either
        return not either

    return holds if len(parts) > 1 else parts[0]


def _comparisons(node: ast.Compare, scope: Scope) -> Evaluate:
    """Compile one comparison, or a chain such as `2 <= 1d6 <= 5`."""
    pairs = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
    throws = scope.found.throws
    chain = _joined([_comparison(*pair, scope) for pair in pairs], either=False)
    if len(node.ops) == 1 or scope.found.throws == throws or not all(type(op) in _COMPARISONS for op in node.ops):
        return chain
    if scope.is_version_1:
        scope.remark("dice in the middle of two comparisons are rolled twice: with `language = 2` they are rolled once")
        return chain
    first, *others = (compiled_as("number", each, scope.signed(0)) for each in (node.left, *node.comparators))
    compares = [_COMPARISONS[type(op)] for op in node.ops]

    def holds(frame: Frame) -> bool:
        last = first(frame)
        return all(compare(last, last := number(frame)) for compare, number in zip(compares, others, strict=True))

    return holds


def _comparison(left: ast.expr, op: ast.cmpop, right: ast.expr, scope: Scope) -> Evaluate:
    scope, right_scope = (scope.signed(it) for it in _signs(left, op, right))
    if isinstance(op, ast.In | ast.NotIn):
        word, wanted = compiled_as("word", left, scope), isinstance(op, ast.In)
        if isinstance(right, ast.Tuple):
            listed = [_comparison(left, ast.Eq(), each, scope) for each in right.elts]
            return lambda frame: any(each(frame) for each in listed) == wanted
        check_word(getattr(left, "value", None), _term(right, scope).choices)
        words = compiled_as("words", right, scope)
        return lambda frame: (word(frame) in words(frame)) == wanted
    if (compare := _COMPARISONS.get(type(op))) is None:
        raise Invalid("compare with ==, !=, <, <=, >, >= or in")
    term = _term(left, scope)
    kind = term.type if isinstance(op, ast.Eq | ast.NotEq) and term.type in ("word", "flag") else "number"
    check_word(getattr(right, "value", None), term.choices)
    first, second = converted(term, kind, left, scope), compiled_as(kind, right, right_scope)
    return lambda frame: compare(first(frame), second(frame))


_ARITHMETIC: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.mul,  # a number with a unit of time: see `syntax`
    ast.Div: lambda first, second: Fraction(first, second) if second else 0,
    ast.Mod: lambda first, second: first % second if second else 0,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
