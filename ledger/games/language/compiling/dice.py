"""Compiles the parts of a formula that make dice out of other dice."""

import ast
from collections import Counter
from math import floor

from ledger.errors import Invalid
from ledger.games.language.compiling.calls import Call, converted
from ledger.games.language.compiling.scope import Scope
from ledger.games.language.compiling.terms import Term, bounded
from ledger.games.language.play import Frame
from ledger.games.language.play.frame import NO_DICE, Evaluate
from ledger.model import limits
from ledger.model.dice import Dice, DiceSet, dice_of, plain_dice
from ledger.model.notation import parse_dice

_TOO_MANY = 10 * limits.DICE  # dice stop growing here, which is far more than can be rolled


def dice(call: Call) -> Term:
    """Compile `dice(n, sides)`, or the `dice('4d6kh3')` that notation is rewritten as."""
    scope, constants = call.scope, [it.value for it in call.args if isinstance(it, ast.Constant)]
    if len(call.args) == 1:
        if scope.is_version_1 or not (constants and isinstance(constants[0], str)):
            raise Invalid("dice(...) takes 2 in its brackets")
        written = parse_dice(constants[0], "it")
        return Term(lambda frame: written, "dice")
    count, sides = (call.typed("number", each, scope.signed(0)) for each in call.args)
    if len(constants) == 2:
        number, faces = (float(str(it)) for it in constants)
        if number >= limits.DICE + 1 or floor(number) * floor(faces) > limits.NUMBER:
            most = f"{limits.DICE} dice that can show {limits.NUMBER:,}"
            scope.remark(f"a roll has {most} at the most, so it cannot be {number:g}d{faces:g}", is_a_fault=True)
    cuts_short = scope.is_version_1  # where later versions refuse to roll so many

    def evaluate(frame: Frame) -> Dice:
        number, faces = min(floor(count(frame)), limits.DICE if cuts_short else _TOO_MANY), floor(sides(frame))
        faces = min(faces, limits.NUMBER // max(1, number)) if cuts_short else faces
        return plain_dice(number, faces) if number > 0 and faces > 0 else NO_DICE

    return Term(evaluate, "dice")


def or_a_number(term: Term, node: ast.expr, scope: Scope) -> Evaluate:
    """Return a term as dice. A number is a bonus with no dice to it."""
    if term.type == "dice":
        return term.evaluate
    number = converted(term, "number", node, scope)
    return lambda frame: dice_of((), floor(number(frame)), floored=False)


def joined(node: ast.BinOp, left: Term, right: Term, scope: Scope) -> Term:
    """Compile a sum, a difference or a product in which at least one side is dice."""
    if isinstance(node.op, ast.Mult) and left.type == right.type:
        raise Invalid("dice can be multiplied only by a number")
    first, second = or_a_number(left, node.left, scope), or_a_number(right, node.right, scope)
    if isinstance(node.op, ast.Mult):
        some, factor = (first, second) if left.type == "dice" else (second, first)
        return Term(lambda frame: _times(some(frame), factor(frame).plus), "dice")
    sign = -1 if isinstance(node.op, ast.Sub) else 1
    return Term(lambda frame: _plus(first(frame), _times(second(frame), sign)), "dice")


def _times(some: Dice, factor: int) -> Dice:
    sets = tuple(it._replace(times=int(bounded(it.times * factor))) for it in some.sets if factor)
    return dice_of(sets, int(bounded(some.plus * factor)), floored=False)


def _plus(first: Dice, second: Dice) -> Dice:
    sets = [*first.sets, *second.sets][:_TOO_MANY]
    if first.sets and second.sets and _are_alike(last := first.sets[-1], following := second.sets[0]):
        at = len(first.sets) - 1
        sets[at : at + 2] = [last._replace(dice=(last.dice + following.dice)[:_TOO_MANY])]
    return dice_of(tuple(sets), int(bounded(first.plus + second.plus)), floored=False)


def _are_alike(first: DiceSet, second: DiceSet) -> bool:
    """Return whether two sets can be written as one, as 1d6 and 2d6 can."""
    return not first.keep and first[1:] == second[1:] and len({*first.dice, *second.dice}) == 1


def explode(call: Call) -> Term:
    some = call.typed("dice", call.args[0], call.scope.signed(0))
    once, both_ways = call.keyword("once", "flag", False), call.keyword("both_ways", "flag", False)

    def evaluate(frame: Frame) -> Dice:
        plain, how = some(frame), {"once": once(frame), "both_ways": both_ways(frame)}
        sets = tuple(it._replace(dice=tuple(die.exploding(**how) for die in it.dice)) for it in plain.sets)
        return dice_of(sets, plain.plus, floored=plain.floored)

    return Term(evaluate, "dice")


def kept(call: Call, end: int) -> Term:
    """Compile `highest(...)` if `end` is 1, or `lowest(...)` if it is -1."""
    parts = [call.typed("dice", each, call.scope.signed(0)) for each in call.args]
    if not all(map(_is_a_plain_sum, call.args)):
        raise Invalid(
            "it chooses among single dice, so they cannot be counted, kept or multiplied: use max(...) or min(...)"
        )
    keep = call.keyword("keep", "number", 1)

    def evaluate(frame: Frame) -> Dice:
        every, number = [part(frame) for part in parts], floor(keep(frame))
        handful = tuple(die for some in every for die in some.each)[:_TOO_MANY]
        sets = (DiceSet(handful, keep=end * min(number, len(handful))),) if handful and number > 0 else ()
        return dice_of(sets, int(bounded(sum(some.plus for some in every))), floored=False)

    return Term(evaluate, "dice")


def _is_a_plain_sum(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name("dice"), [ast.Constant(str() as notation)]):
            return all(it.times == 1 and not (it.keep or it.at_least) for it in parse_dice(notation).sets)
        case ast.Call(ast.Name("explode"), [inner]):
            return _is_a_plain_sum(inner)
        case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
            return _is_a_plain_sum(left) and _is_a_plain_sum(right)
        case ast.BinOp(left, ast.Sub(), right):
            return _is_a_plain_sum(left) and "dice(" not in ast.unparse(right)
        case ast.BinOp():
            return "dice(" not in ast.unparse(node)
    return not (isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("highest", "lowest", "successes"))


def without(call: Call) -> Term:
    """Compile `without(dice, other)`: the dice less some others, or for a number less that many of the largest."""
    scope = call.scope.signed(0)
    some, less = call.typed("dice", call.args[0], scope), call.term(call.args[1], scope)
    other = or_a_number(less, call.args[1], scope)

    def evaluate(frame: Frame) -> Dice:
        left, taken = Counter(some(frame).each), other(frame)
        largest_first = sorted(left.elements(), reverse=True)
        left -= Counter(taken.each if less.type == "dice" else largest_first[: max(0, taken.plus)])
        return dice_of(tuple(DiceSet((die,) * left[die]) for die in sorted(left, reverse=True)))

    return Term(evaluate, "dice")


def successes(call: Call) -> Term:
    scope = call.scope.signed(0)
    some, face = call.typed("dice", call.args[0], scope), call.typed("number", call.args[1], scope)

    def evaluate(frame: Frame) -> Dice:
        plain, at_least = some(frame), min(max(1, floor(face(frame))), 999)
        return dice_of(tuple(it._replace(at_least=at_least) for it in plain.sets), plain.plus, floored=False)

    return Term(evaluate, "dice")
