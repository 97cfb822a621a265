"""Compiles a formula into a function. Only the syntax that is listed here is allowed, and every type is checked.

So a compiled formula cannot fail: it divides by 0 to give 0, and its numbers stay within `LARGEST`.
"""

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import Any

from ledger.errors import Invalid
from ledger.games.language.compiling.faults import at_key
from ledger.games.language.compiling.scope import A_VALUE, Access, Scope, Term, Type, sheet_of, unknown
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.effects import REST, SHEET, PoolName
from ledger.games.language.play import Frame
from ledger.games.language.play.frame import NO_DICE, Evaluate, Number
from ledger.games.language.schema import Formula, in_formulas
from ledger.model import limits, names
from ledger.model.dice import Dice, plain_dice

LARGEST = 10**9


def formula(key: str, text: Formula, scope: Scope, wanted: Type) -> Evaluate:
    """Compile a formula that must give one type of value. Raises a fault that names `key`."""
    with at_key(key):
        return _as(wanted, parsed(text), scope)


def whole(key: str, text: Formula, scope: Scope) -> Callable[[Frame], int]:
    """Compile a formula whose result is stored, and so rounded down."""
    number = formula(key, text, scope, "number")
    return lambda frame: floor(number(frame))


def any_formula(key: str, text: Formula, scope: Scope) -> Term:
    with at_key(key):
        return _value(parsed(text), scope)


def _value(node: ast.expr, scope: Scope) -> Term:
    """Compile a node of any type, except that a roll becomes a number: its total."""
    term = _term(node, scope)
    return Term(_total(term, scope), "number") if term.type == "roll" else term


def _as(wanted: Type, node: ast.expr, scope: Scope) -> Evaluate:
    return _converted(_term(node, scope), wanted, node, scope)


def _converted(term: Term, wanted: Type, node: ast.expr, scope: Scope) -> Evaluate:
    if wanted == "number" and term.type in ("roll", "dice"):
        return _total(term, scope)
    if term.type != wanted:
        advice = ": compare it, as in hp > 0" if (wanted, term.type) == ("flag", "number") else ""
        raise Invalid(f"`{ast.unparse(node):.80}` is {A_VALUE[term.type]}, where {A_VALUE[wanted]} is needed{advice}")
    return term.evaluate


def _total(term: Term, scope: Scope) -> Evaluate:
    """Return the total of a roll that has been made, or of dice, which are then rolled."""
    value = term.evaluate
    if term.type == "roll":
        scope.found.reads_total.add(term.name)
        return lambda frame: value(frame).total
    scope.require(Access.STEPS, "a throw of the dice")
    scope.found.throws_dice = True
    return lambda frame: frame.throw(frame, value(frame)).total


def _term(node: ast.expr, scope: Scope) -> Term:
    scope = scope.deeper()
    match node:
        case ast.Constant(value):
            return _constant(value)
        case ast.Name(name):
            return _derived(name, scope) if name in scope.glossary.derived else scope.named(None, name)
        case ast.Attribute(owner, name):
            return _attribute(owner, name, scope)
        case ast.UnaryOp(ast.Not(), operand):
            holds = _as("flag", operand, scope.signed(-1))
            return Term(lambda frame: not holds(frame), "flag")
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            by = -1 if isinstance(sign, ast.USub) else 1
            number = _as("number", operand, scope.signed(by))
            return Term(lambda frame: by * number(frame), "number")
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            work, signs = _ARITHMETIC[type(op)], _signs(left, op, right)
            first, second = _as("number", left, scope.signed(signs[0])), _as("number", right, scope.signed(signs[1]))
            return Term(lambda frame: _bounded(work(first(frame), second(frame))), "number")
        case ast.BoolOp(op, values):
            return Term(_joined([_as("flag", each, scope) for each in values], either=isinstance(op, ast.Or)), "flag")
        case ast.Compare(left, ops, others):
            pairs = zip([left, *others], ops, others, strict=False)
            return Term(_joined([_comparison(*pair, scope) for pair in pairs], either=False), "flag")
        case ast.IfExp(test, body, orelse):
            holds, yes = _as("flag", test, scope.signed(0)), _value(body, scope)
            no = _as(yes.type, orelse, scope)
            return Term(lambda frame: yes.evaluate(frame) if holds(frame) else no(frame), yes.type)
        case ast.Call(ast.Name(name), arguments, keywords):
            if name not in _FUNCTIONS:
                raise Invalid(f"{name[:80]!r} is not a function{names.hint(name[:80], _FUNCTIONS)}")
            function, least, most = _FUNCTIONS[name]
            if not least <= len(arguments) <= most or (keywords and name != "pick"):
                raise Invalid(f"{name}(...) takes {least if least == most else f'{least} or more'} in its brackets")
            return function(node, scope)
    raise Invalid(f"`{ast.unparse(node):.80}` is not something that a formula can do")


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
    exact = _bounded(Fraction(str(value)))
    return Term(lambda frame: exact, "number")


def _derived(name: str, scope: Scope) -> Term:
    above = list(scope.glossary.derived)
    if scope.derived_before and above.index(name) >= above.index(scope.derived_before):
        raise Invalid(f"{name} is derived further down: a derived value can use only those above it")
    text = scope.file.derived[scope.glossary.derived[name]]
    return _term(parsed(text), replace(scope, derived_before=name, variables={}))


def _attribute(owner: ast.expr, name: str, scope: Scope) -> Term:
    match owner:
        case ast.Name("here" | "sheet" | "medic" as whose):
            return scope.named(whose, name)
        case ast.Name("penalties"):
            return _penalty(name, scope)
        case ast.Name(pool) if name == "max" and (found := scope.pool(None, pool)):
            return _max_of(found, scope)
        case ast.Attribute(ast.Name(whose), pool) if name == "max" and (found := scope.pool(whose, pool)):
            return _max_of(found, scope)
    term = _term(owner, scope)
    value, label = term.evaluate, ast.unparse(owner)
    if term.type == "dice" and name in ("count", "sides"):
        return Term(
            lambda frame: (len if name == "count" else lambda it: it[0].sides if it else 0)(value(frame).sets[0].dice),
            "number",
        )
    if term.type == "roll" and name in ("natural", "level", "target"):
        scope.found.reads_total.update([term.name] if name == "natural" else [])
        return Term(lambda frame: getattr(value(frame), name), "number")
    levels = {in_formulas(each): each for each in term.choices} if term.type == "roll" else {}
    if name in levels:
        return Term(lambda frame: value(frame).result == levels[name], "flag")
    parts = {"dice": ["count", "sides"], "roll": [*levels, "natural", "level", "target"], "number": ["max"]}
    raise unknown(f"{label}.{name}", [f"{label}.{it}" for it in parts.get(term.type, []) if it != name] or [label])


def _max_of(pool: PoolName, scope: Scope) -> Term:
    def most(frame: Frame) -> int:
        capacity = frame.who.sheet.capacity(frame.here if pool.local else None, pool.name)
        return (capacity and capacity.max) or 0

    scope.read(SHEET)
    return Term(most, "number")


def _penalty(name: str, scope: Scope) -> Term:
    if scope.access < Access.STEPS and not scope.in_an_example:
        raise Invalid("penalties can be read only in steps, since a state that read them could depend on itself")
    summed = scope.glossary.book.penalties
    scope.signed(0).read(*(state for state, it in scope.file.every_state.items() if it.penalties))
    if (found := scope.glossary.penalties.get(name)) is None:
        raise unknown(f"penalties.{name}", [f"penalties.{each}" for each in scope.glossary.penalties])
    return Term(lambda frame: summed(frame.who, frame.rules, frame.now).get(found, 0), "number")


def _bounded(number: Number) -> Number:
    if type(number) is Fraction:
        number = number.numerator if number.denominator == 1 else number.limit_denominator(LARGEST)
    return number if -LARGEST <= number <= LARGEST else LARGEST if number > 0 else -LARGEST


def _joined(parts: list[Evaluate], *, either: bool) -> Evaluate:
    """Join tests with `or` if `either`, or else with `and`."""

    def holds(frame: Frame) -> bool:
        for part in parts:
            if part(frame) == either:
                return either
        return not either

    return holds if len(parts) > 1 else parts[0]


def _comparison(left: ast.expr, op: ast.cmpop, right: ast.expr, scope: Scope) -> Evaluate:
    scope, right_scope = (scope.signed(it) for it in _signs(left, op, right))
    if isinstance(op, ast.In | ast.NotIn):
        word, wanted = _as("word", left, scope), isinstance(op, ast.In)
        if isinstance(right, ast.Tuple):
            listed = [_comparison(left, ast.Eq(), each, scope) for each in right.elts]
            return lambda frame: any(each(frame) for each in listed) == wanted
        _check_word(left, _term(right, scope))
        words = _as("words", right, scope)
        return lambda frame: (word(frame) in words(frame)) == wanted
    if (compare := _COMPARISONS.get(type(op))) is None:
        raise Invalid("compare with ==, !=, <, <=, >, >= or in")
    term = _term(left, scope)
    kind = term.type if isinstance(op, ast.Eq | ast.NotEq) and term.type in ("word", "flag") else "number"
    _check_word(right, term)
    first, second = _converted(term, kind, left, scope), _as(kind, right, right_scope)
    return lambda frame: compare(first(frame), second(frame))


def _check_word(node: ast.expr, other: Term) -> None:
    """Catch a misspelled word, which would silently never match."""
    word = node.value if isinstance(node, ast.Constant) else None
    if isinstance(word, str) and other.choices and word not in other.choices:
        raise Invalid(f"{word[:80]!r} is not one of its choices{names.hint(word[:80], other.choices)}")


def _of_numbers(work: Callable[..., Number], call: ast.Call, scope: Scope, sign: int = 1) -> Term:
    parts = [_as("number", each, scope.signed(sign)) for each in call.args]
    return Term(lambda frame: work(*[part(frame) for part in parts]), "number")


def _over_locations(work: Callable[[list[Any]], Any], call: ast.Call, scope: Scope, takes: Type, gives: Type) -> Term:
    if scope.looping:
        raise Invalid("any, all, count and sum cannot be used within one another")
    part = _as(takes, call.args[0], replace(scope, here=True, looping=True, access=min(scope.access, Access.STATE)))

    def evaluate(frame: Frame) -> Any:
        here, found = frame.here, []
        for location in frame.who.sheet.body:
            frame.here = location
            found.append(part(frame))
        frame.here = here
        return work(found)

    return Term(evaluate, gives)


def _at(call: ast.Call, scope: Scope) -> Term:
    scope.require_here("at(...)")
    words = set()
    for each in call.args:
        if not (isinstance(each, ast.Constant) and isinstance(each.value, str)):
            raise Invalid("at(...) takes words in single quotes, as in at('head', 'arm')")
        _check_word(each, Term(str, "word", scope.glossary.words_of_at))
        words.add(each.value)

    def holds(frame: Frame) -> bool:
        here = frame.here or ""
        return not words.isdisjoint((here, frame.who.sheet.body.get(here), *here.split("-")))

    return Term(holds, "flag")


def _has(call: ast.Call, scope: Scope) -> Term:
    owner, _, name = ast.unparse(call.args[0]).rpartition(".")
    if not owner and name in scope.variables:
        return Term(lambda frame: name in frame.values, "flag")
    if name not in scope.glossary.stats or owner not in ("", "sheet", "medic"):
        raise unknown(name, [*scope.glossary.stats, *scope.variables])
    stat = scope.glossary.stats[name]
    scope.read(SHEET)
    return Term(lambda frame: stat in sheet_of(frame, owner == "medic").stats, "flag")


def _dice(call: ast.Call, scope: Scope) -> Term:
    count, sides = (_as("number", each, scope.signed(0)) for each in call.args)

    def dice(frame: Frame) -> Dice:
        number, faces = min(floor(count(frame)), limits.DICE), floor(sides(frame))
        faces = min(faces, limits.NUMBER // max(1, number))
        return plain_dice(number, faces) if number > 0 and faces > 0 else NO_DICE

    return Term(dice, "dice")


def _faces(call: ast.Call, scope: Scope) -> Term:
    term, face = _term(call.args[0], scope), _as("number", call.args[1], scope)
    if term.type != "roll":
        raise Invalid("faces(...) takes a roll and a number, as in faces(damage, 6)")
    scope.found.reads_faces.add(term.name)
    return Term(lambda frame: term.evaluate(frame).faces.count(face(frame)), "number")


def _pick(call: ast.Call, scope: Scope) -> Term:
    word, rows = _term(call.args[0], scope), {}
    _converted(word, "word", call.args[0], scope)  # refuses any other type
    for row in call.keywords:
        name = (row.arg or "").replace("_", "-")
        if name != "other":
            _check_word(ast.Constant(name), word)
        rows[name] = _as("number", row.value, scope)
    if "other" not in rows:
        raise Invalid("pick(...) needs a number for all else, as in pick(type, cutting=1.5, other=1)")
    return Term(lambda frame: rows.get(word.evaluate(frame), rows["other"])(frame), "number")


def _rested(call: ast.Call, scope: Scope) -> Term:
    scope.require(Access.STATE, "rested(...)")
    length = _as("number", call.args[0], replace(scope, access=Access.SHEET, here=False, medic=False, variables={}))
    scope.glossary.book.rest_marks.append(length)
    scope.read(REST)
    return Term(lambda frame: frame.who.rest.at(frame.now) >= length(frame), "flag")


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
_MANY = limits.FORMULA_LENGTH
# For each function: how a call is compiled, and the fewest and the most arguments that it takes.
_FUNCTIONS: dict[str, tuple[Callable[[ast.Call, Scope], Term], int, int]] = {
    "up": (partial(_of_numbers, ceil), 1, 1),
    "down": (partial(_of_numbers, floor), 1, 1),
    "abs": (partial(_of_numbers, abs, sign=0), 1, 1),
    "min": (partial(_of_numbers, min), 2, _MANY),
    "max": (partial(_of_numbers, max), 2, _MANY),
    "any": (partial(_over_locations, any, takes="flag", gives="flag"), 1, 1),
    "all": (partial(_over_locations, all, takes="flag", gives="flag"), 1, 1),
    "count": (partial(_over_locations, sum, takes="flag", gives="number"), 1, 1),
    "sum": (partial(_over_locations, lambda found: _bounded(sum(found)), takes="number", gives="number"), 1, 1),
    "at": (_at, 1, _MANY),
    "has": (_has, 1, 1),
    "dice": (_dice, 2, 2),
    "faces": (_faces, 2, 2),
    "pick": (_pick, 1, 1),
    "rested": (_rested, 1, 1),
}
