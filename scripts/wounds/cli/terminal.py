"""Writing to the terminal. Whatever text passes through here stays text."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeAlias

import click
import msgspec

from ledger.values import names

Part: TypeAlias = str | tuple[str, str]
Row: TypeAlias = list[Part]

_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True},
    "faint": {"dim": True},
    "command": {"fg": "cyan"},
    "danger": {"fg": "red", "bold": True},
    "death": {"fg": "bright_white", "bg": "red", "bold": True},
    "harm": {"fg": "yellow"},
    "care": {"fg": "green"},
    "detail": {"dim": True},
    "wounded": {"fg": "yellow"},
    "minor": {"fg": "yellow"},
    "major": {"fg": 208},
    "severe": {"fg": "red"},
    "critical": {"fg": "magenta"},
    "fatal": {"fg": "magenta", "bold": True},
}
_WIDEST = 120


def say(*parts: Part) -> None:
    """One line, of plain text and of (text, style)."""
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    pieces = ((part, "") if isinstance(part, str) else part for part in parts)
    line = "".join(
        click.style(_safe(text), **_STYLES[style]) if coloured and style in _STYLES else _safe(text)
        for text, style in pieces
    )
    sys.stdout.write(line.rstrip(" ") + "\n")


def say_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        say(*row)


def say_wrapped(lead: Iterable[Part], text: str, style: str = "") -> None:
    say_rows(wrapped(lead, text, style))


def wrapped(lead: Iterable[Part], text: str, style: str = "") -> Iterator[Row]:
    """Text after a lead, folded under itself on a terminal. In a pipe it stays one line, for grep."""
    lead = list(lead)
    indent = sum(len(part if isinstance(part, str) else part[0]) for part in lead)
    width = min(shutil.get_terminal_size().columns, _WIDEST) - indent if sys.stdout.isatty() else 0
    lines = textwrap.wrap(text, width, break_on_hyphens=False) if width >= 30 else [text]
    for line in lines or [""]:
        yield [*lead, (line, style)]
        lead = [" " * indent]


def say_table(rows: Iterable[Iterable[str]], indent: str = "") -> None:
    """The first row is the header. The last column folds."""
    table = [list(row) for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    for row in table:
        style = "faint" if row is table[0] else ""
        say_wrapped([(indent + "".join(map(str.ljust, row[:-1], widths)), style)], row[-1], style)


def say_json(value: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def say_json_list(key: str, items: Iterable[object]) -> None:
    """`{key: [...]}`, written as it is read, since it may be as long as the log."""
    write = sys.stdout.buffer.write
    write(b'{"%s":[' % key.encode())
    for number, item in enumerate(items):
        write((b"," if number else b"") + msgspec.json.encode(item))
    write(b"]}\n")


def complain(message: str) -> None:
    click.echo(f"wounds: {_safe(message)}", err=True)


@contextmanager
def progress(label: str, total: int | None, *, long: bool) -> Iterator[Callable[[int], object] | None]:
    """A bar on a terminal, for work that is long enough to need one."""
    if not (long and sys.stderr.isatty()):
        yield None
        return
    steps = max(1, total // 200) if total else 50
    with click.progressbar(count(), total, label, show_pos=not total, file=sys.stderr, update_min_steps=steps) as bar:
        yield bar.update
        bar.update_min_steps = 0  # or click 8.3 would leave out the last few steps
        bar.update(0)


def _safe(text: str) -> str:
    return names.UNPRINTABLE.sub("\ufffd", text).replace("\n", " ").replace("\t", " ")
