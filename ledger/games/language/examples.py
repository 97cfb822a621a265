"""The examples that a game's file carries: commands to play, and what is expected after them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ledger.engine.game import ExampleLine
from ledger.games.language.compiling.faults import fault
from ledger.games.language.compiling.formulas import formula
from ledger.games.language.compiling.scope import Access, Glossary, Scope, Term
from ledger.games.language.play import Book, Frame
from ledger.model import names

_EXPECT = re.compile(r"expect\s+(?P<who>[^:]+?)(?:'s\s+(?P<location>[^:]+?))?\s*:(?P<formula>.*)")
_REFUSED = "refused:"


def examples(book: Book) -> dict[str, list[ExampleLine]]:
    """Return each example's lines, by its title. Raises `Invalid` for an expectation that cannot be compiled."""
    listed = enumerate(book.definition.examples, 1)
    return {f"{number}. {it.title}": list(_lines(book, f"examples[{number}]", it.play)) for number, it in listed}


def _lines(book: Book, key: str, text: str) -> Iterator[ExampleLine]:
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        at = f"{key}.play, line {number}"
        if found := _EXPECT.fullmatch(line):
            yield ExampleLine(at, line, holds=_expectation(book, at, found["who"], found["location"], found["formula"]))
        elif line.startswith("expect"):
            raise fault(at, "write it as `expect Ann: hp == 3`, or `expect Ann's head: here.hp == 3`")
        elif line and not line.startswith("#"):
            yield ExampleLine(at, line.removeprefix(_REFUSED).strip(), refused=line.startswith(_REFUSED))


def _expectation(book: Book, key: str, name: str, location: str | None, text: str) -> Callable[[Any], bool]:
    """Compile an `expect` line into a test of the world."""
    glossary = Glossary(replace(book, rest_marks=[]))  # a copy, so that a `rested(...)` here adds no mark to the game
    scope = Scope(glossary, Access.STATE, here=location is not None, in_an_example=True)
    scope.variables["dead"] = Term(lambda frame: frame.who.death is not None, "flag")
    expected = formula(key, text, scope, "flag")

    def holds(world: Any) -> bool:
        who = world.character(name)
        here = location and names.match_location(location, who.locations, who.name)
        return bool(expected(Frame(who, world.rules, who.own_time(world.clock), here)))

    return holds
