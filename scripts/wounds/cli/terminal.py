"""Output to the current caller. Control characters in text are replaced, so that they cannot act on a terminal."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from ledger.engine.game import Game
from ledger.model import names
from wounds.cli.caller import Piece, Row, caller


def say(*parts: Piece) -> None:
    """Print one line, made of plain strings and (text, style) pairs."""
    caller().write_row(
        [(as_text(part), "") if isinstance(part, str) else (as_text(part[0]), part[1]) for part in parts]
    )


def say_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        say(*row)


def say_wrapped(lead: Iterable[Piece], text: str, style: str = "") -> None:
    say_rows(wrapped(lead, text, style))


def wrapped(lead: Iterable[Piece], text: str, style: str = "") -> Iterator[Row]:
    """Yield rows of `text` after the prefix `lead`, wrapped with a hanging indent if the caller has a width."""
    lead = list(lead)
    indent = sum(len(part if isinstance(part, str) else part[0]) for part in lead)
    width = caller().width() - indent
    lines = textwrap.wrap(text, width, break_on_hyphens=False) if width >= 30 else [text]
    for line in lines or [""]:
        yield [*lead, (line, style)]
        lead = [" " * indent]


def say_table(rows: Iterable[Iterable[str]], indent: str = "") -> None:
    """Print a table whose first row is the header. Only the last column wraps."""
    table = [list(row) for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    for row in table:
        style = "faint" if row is table[0] else ""
        say_wrapped([(indent + "".join(map(str.ljust, row[:-1], widths)), style)], row[-1], style)


def say_json(value: object) -> None:
    caller().write_document([msgspec.json.encode(value) + b"\n"])


def say_json_list(key: str, items: Iterable[object]) -> None:
    """Print `{key: [...]}` as JSON, streaming the items, since there may be as many as the log has entries."""
    listed = ((b"," if number else b"") + msgspec.json.encode(item) for number, item in enumerate(items))
    caller().write_document(chain([b'{"%s":[' % key.encode()], listed, [b"]}\n"]))


def complain(message: str) -> None:
    caller().remark(as_text(message))


def warn_of(game: Game) -> None:
    """Tell what is doubtful or unfinished in a game that is about to be played."""
    for warning in game.setup.warnings():
        complain(f"warning: {warning}")


def as_text(text: str) -> str:
    return names.UNPRINTABLE.sub("\ufffd", text).replace("\n", " ").replace("\t", " ")
