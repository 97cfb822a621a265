"""What the functions of a formula are compiled with: their arguments, and the conversions between types."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from ledger.errors import Invalid
from ledger.games.language.compiling.scope import Access, Scope
from ledger.games.language.compiling.terms import A_VALUE, Term, Type
from ledger.games.language.play.frame import Evaluate

_ADVICE = {
    ("flag", "number"): ": compare it, as in hp > 0",
    ("dice", "number"): ": dice that a `let` adds up are rolled there, and a roll on a number takes `on`",
}


class Call(NamedTuple):
    """One use of a function. `term` compiles a node as it is, and `typed` as one type."""

    node: ast.Call
    scope: Scope
    term: Callable[[ast.expr, Scope], Term]
    typed: Callable[[Type, ast.expr, Scope], Evaluate]

    @property
    def args(self) -> list[ast.expr]:
        return self.node.args

    def keyword(self, name: str, wanted: Type, usual: int | bool) -> Evaluate:
        node = next((it.value for it in self.node.keywords if it.arg == name), ast.Constant(usual))
        return self.typed(wanted, node, self.scope.signed(0))


def converted(term: Term, wanted: Type, node: ast.expr, scope: Scope) -> Evaluate:
    if wanted == "number" and term.type in ("roll", "dice"):
        return total(term, scope)
    if term.type != wanted:
        advice = "" if wanted == "dice" and scope.is_version_1 else _ADVICE.get((wanted, term.type), "")
        raise Invalid(f"`{ast.unparse(node):.80}` is {A_VALUE[term.type]}, where {A_VALUE[wanted]} is needed{advice}")
    return term.evaluate


def total(term: Term, scope: Scope) -> Evaluate:
    """Return the total of a roll that has been made, or of dice, which are then rolled."""
    value, found = term.evaluate, scope.found
    if term.type == "roll":
        found.reads_total.add(term.name)
        return lambda frame: value(frame).total
    scope.require(Access.STEPS, "a throw of the dice")
    if term.name in scope.variables and term.name in found.thrown:
        scope.remark(f"{term.name} is dice, which are rolled afresh at each use: to roll them once, use a `roll` step")
    found.throws += 1
    found.thrown.add(term.name)
    return lambda frame: frame.throw(frame, value(frame)).total
