"""The examples that a game's file carries: commands to play, and what is expected after them."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ledger.engine.game import ExampleLine
from ledger.games.language.compiling.faults import Faults
from ledger.games.language.compiling.formulas import any_formula, formula
from ledger.games.language.compiling.scope import Access, Glossary, Scope
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.compiling.terms import Term
from ledger.games.language.play import Book, Frame
from ledger.games.language.play.frame import in_words
from ledger.model import names

_EXPECT = re.compile(r"expect\s+(?P<who>[^:]+?)(?:'s\s+(?P<location>[^:]+?))?\s*:(?P<formula>.*)")
_REFUSED = "refused:"


def examples(book: Book) -> dict[str, list[ExampleLine]]:
    """Return each example's lines, by its title. Raises `Invalid` for the expectations that cannot be compiled."""
    # The book is a copy, so that a `rested(...)` here adds no mark to the game.
    glossary = Glossary(replace(book, rest_marks=[], remarks=[], used=set(), taken_apart=set()), Faults())
    listed = enumerate(book.definition.examples, 1)
    found = {f"{number}. {it.title}": list(_lines(glossary, f"examples[{number}]", it.play)) for number, it in listed}
    glossary.faults.raise_any()
    return found


def _lines(glossary: Glossary, key: str, text: str) -> Iterator[ExampleLine]:
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        at = f"{key}.play, line {number}"
        if found := _EXPECT.fullmatch(line):
            yield ExampleLine(at, line, why_not=_expectation(glossary, at, *found.groups()))
        elif line.startswith("expect"):
            glossary.faults.note(at, "write it as `expect Ann: hp == 3`, or `expect Ann's head: here.hp == 3`")
        elif line and not line.startswith("#"):
            yield ExampleLine(at, line.removeprefix(_REFUSED).strip(), refused=line.startswith(_REFUSED))


def _expectation(
    glossary: Glossary, key: str, name: str, location: str | None, text: str
) -> Callable[[Any], str | None]:
    """Compile an `expect` line into a test of the world. If it fails, the test tells each value that it read."""
    scope = Scope(glossary, Access.STATE, here=location is not None, in_an_example=True)
    scope.variables["dead"] = Term(lambda frame: frame.who.death is not None, "flag")
    expected = formula(key, text, scope, "flag")

    def why_not(world: Any) -> str | None:
        who = world.character(name)
        frame = Frame(
            who,
            world.rules,
            who.own_time(world.clock),
            location and names.match_location(location, who.locations, who.name),
        )
        if expected(frame):
            return None
        read = dict.fromkeys(_names_in(parsed(text, glossary.book.language)))
        values = {it: any_formula(key, it, scope).evaluate(frame) for it in read if it not in ("true", "false")}
        told = (
            f"{it} is {str(value).lower() if isinstance(value, bool) else in_words(value)}"
            for it, value in values.items()
        )
        return f"For {names.part(who.name, frame.here)}, {names.listing(list(told)) or 'it is false'}."

    return why_not


def _names_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name | ast.Attribute | ast.Call):
        yield ast.unparse(node).replace(" ** ", " * ")  # which is how `parsed` writes a unit of time
    else:
        for child in ast.iter_child_nodes(node):
            yield from _names_in(child)
