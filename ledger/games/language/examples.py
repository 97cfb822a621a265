"""The examples that a game's file carries: commands to play, and what is expected after them."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ledger.engine.game import ExampleLine
from ledger.games.language.compiling.definition import expectation
from ledger.games.language.compiling.faults import fault
from ledger.games.language.play import Book, Frame
from ledger.games.language.play.frame import Evaluate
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
            holds = expectation(book, at, found["formula"], here=found["location"] is not None)
            yield ExampleLine(at, line, holds=partial(_holds, holds, found["who"], found["location"]))
        elif line.startswith("expect"):
            raise fault(at, "write it as `expect Ann: hp == 3`, or `expect Ann's head: here.hp == 3`")
        elif line and not line.startswith("#"):
            yield ExampleLine(at, line.removeprefix(_REFUSED).strip(), refused=line.startswith(_REFUSED))


def _holds(formula: Evaluate, name: str, location: str | None, world: Any) -> bool:
    who = world.character(name)
    here = location and names.match_location(location, who.locations, who.name)
    return bool(formula(Frame(who, world.rules, who.own_time(world.clock), here)))
