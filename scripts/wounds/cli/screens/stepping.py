"""`replay --step`: the story one action at a time, forward and back."""

import sys
from collections.abc import Iterator
from itertools import islice

import click

import projections
from ledger import Reader
from projections.story import ToldStep
from wounds.cli.screens.records import show_action
from wounds.cli.screens.triage import show_status
from wounds.cli.terminal import say

_PROMPT = "-- b back, s status, q stop, any other key for the next --"
_BACK = ("b", "\x1b[d", "\x1b[a", "\xe0k", "\xe0h")  # with the left and up arrows, on Unix and on Windows


def step_through(reader: Reader, steps: Iterator[list[ToldStep]], *, for_players: bool) -> None:
    seen, at, key = list(islice(steps, 1)), 0, ""
    while at < len(seen) and key != "q":
        if key == "s":
            status = projections.status(reader, position=seen[at][-1].position, for_players=for_players)
            say()
            show_status(status, reader.voice(), past=True, in_full=False)
            say()
        else:
            show_action(seen[at], reader.calendar())
        if (key := _key()) in _BACK:
            at = max(0, at - 1)
        elif key != "s":
            at += 1
            seen += islice(steps, int(at == len(seen)))


def _key() -> str:
    """Wait for a key or, in a pipe, for a line."""
    sys.stdout.flush()
    if not sys.stdin.isatty():
        return sys.stdin.readline().lower()[:1]
    click.echo(_PROMPT, nl=False, err=True)
    try:
        return click.getchar().lower()
    except EOFError:
        return "q"
    finally:
        click.echo(f"\r{' ' * len(_PROMPT)}\r", nl=False, err=True)
