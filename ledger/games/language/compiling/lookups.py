"""Compiles a use of one of the file's `lookups`, such as `multiplier(here, type)`."""

import ast
from collections.abc import Callable, Iterator
from math import floor
from typing import Any

from msgspec.structs import replace

from ledger.errors import Invalid
from ledger.games.language.compiling.calls import Call, converted
from ledger.games.language.compiling.faults import at_key, fault
from ledger.games.language.compiling.ranges import spans_of
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.compiling.terms import Term, Type, check_word
from ledger.games.language.play import Frame
from ledger.games.language.schema import OTHER, Formula


def looked_up(name: str, call: Call) -> Term:
    scope, key = call.scope, f"lookups.{name}"
    if ("lookups", name) in scope.within:
        raise Invalid(f"the lookup {name} would never end, since it uses itself")
    scope.glossary.book.used.add(("lookups", name))
    rows = scope.file.lookups[name]
    by_two = any(isinstance(row, dict) for row in rows.values())
    if len(call.args) != 1 + by_two or call.node.keywords:
        raise Invalid(f"{name}(...) takes {1 + by_two} in its brackets")
    table = {row: it if isinstance(it, dict) else {OTHER: it} for row, it in rows.items()}
    if OTHER not in table.get(OTHER, {}):
        raise fault(key, f"it needs a value for all else: `{OTHER} = {f'{{ {OTHER} = 1 }}' if by_two else 1}`")
    cells = {(row, column): text for row, columns in table.items() for column, text in columns.items()}
    rows_for = _matcher(key, call, 0, list(table))
    columns_for = _matcher(key, call, 1, [column for _, column in cells]) if by_two else lambda frame: [OTHER]
    values, kind = _values(key, cells, call._replace(scope=replace(scope, within=(*scope.within, ("lookups", name)))))

    def evaluate(frame: Frame) -> Any:
        fitting, columns = rows_for(frame), columns_for(frame)
        return next(values[row, it] for row in fitting for it in columns if (row, it) in values)(frame)

    return Term(evaluate, kind)


def _values(key: str, cells: dict[tuple[str, str], Formula], call: Call) -> tuple[dict[tuple[str, str], Any], Type]:
    """Compile each cell, and return them with their type. Dice among numbers are rolled."""
    scope, nodes, kinds = call.scope.signed(0), dict[tuple[str, str], ast.expr](), set[Type]()
    for cell, text in cells.items():
        with at_key(f"{key}.{cell[0]}"):
            kinds.add(call.term(nodes.setdefault(cell, parsed(text, scope.file.language)), scope).type)
    kind: Type = kinds.pop() if len(kinds) == 1 else "number"
    with at_key(key):
        return {cell: call.typed(kind, node, scope) for cell, node in nodes.items()}, kind


def _matcher(key: str, call: Call, place: int, headings: list[str]) -> Callable[[Frame], list[str]]:
    """Compile an argument into a function that lists the headings that fit it, the closest first."""
    node, scope = call.args[place], call.scope.signed(0)
    term, own = call.term(node, scope), [it for it in dict.fromkeys(headings) if it != OTHER]
    if term.type != "word":
        number, spans = converted(term, "number", node, scope), {it: spans_of(f"{key}.{it}", it) for it in own}

        def by_number(frame: Frame) -> list[str]:
            value = floor(number(frame))
            return [*(it for it in own if any(value in span for span in spans[it])), OTHER]

        return by_number
    by_word = {word.strip(): heading for heading in own for word in heading.split(",")}
    for word, heading in by_word.items():
        with at_key(f"{key}.{heading}"):
            check_word(word, term.choices)

    def words(frame: Frame) -> Iterator[str | None]:
        yield (word := term.evaluate(frame))
        if term.name == "here":
            yield from (*reversed(word.split("-")), frame.who.sheet.body.get(word))

    return lambda frame: [*(by_word[it] for it in words(frame) if it in by_word), OTHER]
