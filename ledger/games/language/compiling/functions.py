"""Compiles the functions that a formula can call."""

import ast
from collections.abc import Callable
from functools import partial
from math import ceil, floor
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.errors import Invalid
from ledger.games.language.compiling import dice
from ledger.games.language.compiling.calls import Call, converted
from ledger.games.language.compiling.lookups import looked_up
from ledger.games.language.compiling.loops import looped
from ledger.games.language.compiling.scope import Access, sheet_of
from ledger.games.language.compiling.terms import Term, Type, bounded, check_word, unknown
from ledger.games.language.impacts import REST, SHEET
from ledger.games.language.play import Frame
from ledger.games.language.play.frame import Number
from ledger.games.language.schema import OTHER
from ledger.model import limits, names


class Function(NamedTuple):
    """How a call is compiled, the fewest and the most arguments that it takes, and the version that brought it."""

    compile: Callable[[Call], Term]
    least: int
    most: int
    since: int = 1
    keywords: tuple[str, ...] = ()


def called(name: str, call: Call) -> Term:
    lookups = call.scope.glossary.lookups
    if name in lookups:
        return looked_up(lookups[name], call)
    if (function := FUNCTIONS.get(name)) is None:
        meant = next(
            (_ELSEWHERE[it] for it in names.nearest(name[:80], [*FUNCTIONS, *_ELSEWHERE])[:1] if it in _ELSEWHERE), None
        )
        hint = f": did you mean {meant}?" if meant else names.hint(name[:80], [*FUNCTIONS, *lookups])
        raise Invalid(f"{name[:80]!r} is not a function{hint}")
    if function.since > 1:
        call.scope.require_version_2(f"{name}(...)")
    has_strays = name != "pick" and any(it.arg not in function.keywords for it in call.node.keywords)
    if has_strays or not function.least <= len(call.args) <= function.most:
        number = f"{function.least} or more" if function.most == _MANY else function.most
        more = f", and perhaps {names.listing([f'{it}=' for it in function.keywords])}" if function.keywords else ""
        raise Invalid(f"{name}(...) takes {number} in its brackets{more}")
    return function.compile(call)


def _of_numbers(work: Callable[..., Number], call: Call, sign: int = 1) -> Term:
    parts = [call.typed("number", each, call.scope.signed(sign)) for each in call.args]
    return Term(lambda frame: work(*[part(frame) for part in parts]), "number")


def _over_all(work: Callable[[list[Any]], Any], call: Call, takes: Type, gives: Type) -> Term:
    if call.scope.looping:
        raise Invalid("any, all, count, sum and most cannot be used within one another")
    visit, scope = looped(call.args[0], call.scope)
    part = call.typed(takes, call.args[0], replace(scope, looping=True, access=min(scope.access, Access.STATE)))

    def evaluate(frame: Frame) -> Any:
        before = frame.here, frame.in_hand
        found = [part(frame) for _ in visit(frame)]
        frame.here, frame.in_hand = before
        return work(found)

    return Term(evaluate, gives)


def _at(call: Call) -> Term:
    scope, words, inputs = call.scope, set[str](), list[Term]()
    scope.require_here("at(...)")
    for each in call.args:
        if isinstance(each, ast.Constant) and isinstance(each.value, str):
            check_word(each.value, scope.glossary.words_of_at)
            words.add(each.value)
        elif scope.is_version_1 or (term := call.term(each, scope)).type not in ("word", "words"):
            raise Invalid("at(...) takes words in single quotes, as in at('head', 'arm')")
        else:
            inputs.append(term)

    def holds(frame: Frame) -> bool:
        here, wanted = frame.here or "", words
        for term in inputs:
            wanted = wanted.union(term.evaluate(frame) if term.type == "words" else [term.evaluate(frame)])
        return not wanted.isdisjoint((here, frame.who.sheet.body.get(here), *here.split("-")))

    return Term(holds, "flag")


def _has(call: Call) -> Term:
    scope, (owner, _, name) = call.scope, ast.unparse(call.args[0]).rpartition(".")
    if not owner and name in scope.variables:
        if scope.is_version_1:  # in which a flag counts as given even if it was not
            return Term(lambda frame: name in frame.values, "flag")
        return Term(lambda frame: (it := frame.values.get(name, "")) is not False and it != "", "flag")
    if name not in scope.glossary.stats or owner not in ("", "sheet", "medic"):
        raise unknown(name, [*scope.glossary.stats, *scope.variables])
    stat = scope.glossary.stats[name]
    scope.read(SHEET)
    return Term(lambda frame: stat in sheet_of(frame, owner == "medic").stats, "flag")


def _faces(call: Call) -> Term:
    term, face = call.term(call.args[0], call.scope), call.typed("number", call.args[1], call.scope)
    if term.type != "roll":
        raise Invalid("faces(...) takes a roll and a number, as in faces(damage, 6)")
    call.scope.found.reads_faces.add(term.name)
    return Term(lambda frame: term.evaluate(frame).faces.count(face(frame)), "number")


def _pick(call: Call) -> Term:
    word, rows = call.term(call.args[0], call.scope), {}
    converted(word, "word", call.args[0], call.scope)  # refuses any other type
    for row in call.node.keywords:
        name = (row.arg or "").replace("_", "-")
        if name != OTHER:
            check_word(name, word.choices)
        rows[name] = call.typed("number", row.value, call.scope)
    if OTHER not in rows:
        raise Invalid("pick(...) needs a number for all else, as in pick(type, cutting=1.5, other=1)")
    return Term(lambda frame: rows.get(word.evaluate(frame), rows[OTHER])(frame), "number")


def _rested(call: Call) -> Term:
    scope = call.scope
    scope.require(Access.STATE, "rested(...)")
    of_the_sheet = replace(scope, access=Access.SHEET, here=False, medic=False, variables={})
    length = call.typed("number", call.args[0], of_the_sheet)
    scope.glossary.book.rest_marks.append(length)
    scope.read(REST)
    return Term(lambda frame: frame.who.rest.at(frame.now) >= length(frame), "flag")


_ELSEWHERE = {"floor": "down", "ceil": "up", "round": "up or down"}  # what other languages call these
_MANY = limits.FORMULA_LENGTH
FUNCTIONS = {
    "up": Function(partial(_of_numbers, ceil), 1, 1),
    "down": Function(partial(_of_numbers, floor), 1, 1),
    "abs": Function(partial(_of_numbers, abs, sign=0), 1, 1),
    "min": Function(partial(_of_numbers, min), 2, _MANY),
    "max": Function(partial(_of_numbers, max), 2, _MANY),
    "any": Function(partial(_over_all, any, takes="flag", gives="flag"), 1, 1),
    "all": Function(partial(_over_all, all, takes="flag", gives="flag"), 1, 1),
    "count": Function(partial(_over_all, sum, takes="flag", gives="number"), 1, 1),
    "sum": Function(partial(_over_all, lambda found: bounded(sum(found)), takes="number", gives="number"), 1, 1),
    "most": Function(partial(_over_all, partial(max, default=0), takes="number", gives="number"), 1, 1, since=2),
    "at": Function(_at, 1, _MANY),
    "has": Function(_has, 1, 1),
    "faces": Function(_faces, 2, 2),
    "pick": Function(_pick, 1, 1),
    "rested": Function(_rested, 1, 1),
    "dice": Function(dice.dice, 1, 2),
    "explode": Function(dice.explode, 1, 1, since=2, keywords=("once", "both_ways")),
    "highest": Function(partial(dice.kept, end=1), 1, _MANY, since=2, keywords=("keep",)),
    "lowest": Function(partial(dice.kept, end=-1), 1, _MANY, since=2, keywords=("keep",)),
    "without": Function(dice.without, 2, 2, since=2),
    "successes": Function(dice.successes, 2, 2, since=2),
}
