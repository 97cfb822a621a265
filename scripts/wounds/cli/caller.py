"""The caller of a command. Commands and screens do their I/O only through it, so that they also work in a chat."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import click

from ledger import BadFile, Campaign, Reader
from ledger.engine.game import Game
from ledger.games.catalog import DEFAULT
from ledger.model.commands import Command
from ledger.model.commands.spelling import quoted
from ledger.model.context import set_to
from projections import Account
from wounds import play
from wounds.cli.progress import make_way, make_way_for_output
from wounds.cli.quoting import for_shell

# Text, or (text, style).
Piece: TypeAlias = str | tuple[str, str]
Row: TypeAlias = list[Piece]

DEFAULT_FILE = "campaign.db"
VARIABLE = "WOUNDS_CAMPAIGN"
_WIDEST = 120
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


class Caller:
    """The user at this process's terminal, who may do anything. `wounds.chat` has a restricted subclass."""

    for_players = False
    player: str | None = None
    at_terminal = True

    def admit(self, name: str, command: click.Command) -> None:
        """Raise `Refused` if this caller may not run the command."""

    def may_use(self, ctx: click.Context, command: click.Command) -> bool:
        """Return whether to offer this caller a command, in the help and in completions."""
        return True

    def require_terminal(self, what: str) -> None:
        """Raise `Refused` unless this caller may use the machine's files and keyboard."""

    def require_writing(self) -> None:
        """Raise `Refused` unless this caller may change the campaign."""

    def path(self, ctx: click.Context | None = None) -> Path:
        named = (ctx or click.get_current_context()).find_root().params.get("campaign")
        return Path(named or os.environ.get(VARIABLE) or DEFAULT_FILE)  # `--help` acts before click reads the variable

    def campaign(self, ctx: click.Context | None = None) -> AbstractContextManager[Campaign]:
        return Campaign.open(self.path(ctx))

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """Open the campaign in a read transaction, which does not see what others write meanwhile."""
        with self.campaign() as campaign, campaign.reading():
            yield campaign

    def game(self, ctx: click.Context) -> Game:
        """Return the campaign's game, which defines the commands, or the default game if the file cannot be opened."""
        if "game" not in ctx.meta:
            try:
                with self.campaign(ctx) as campaign:
                    ctx.meta["game"] = campaign.game
            except BadFile:  # the command itself reports that, if it needs the file
                ctx.meta["game"] = DEFAULT
        game: Game = ctx.meta["game"]
        return game

    def repeated(self, campaign: Campaign) -> Account | None:
        """Return the original answer if this same request has already been processed, or else None."""
        return None

    def perform(self, campaign: Campaign, command: Command, **how: Any) -> Account:
        return play.perform(campaign, command, **how)

    def perform_all(self, campaign: Campaign, commands: Sequence[Command], **how: Any) -> Account:
        return play.perform_all(campaign, commands, as_one=True, **how)

    def ask(self, question: str) -> str | None:
        """Return the answer to a question, or None if nobody is at a keyboard to give one."""
        make_way()
        answer: str | None = click.prompt(question, err=True) if self.at_terminal and sys.stdin.isatty() else None
        return answer

    def spelled(self, line: str) -> str:
        """Return a command line from `spell`, quoted as this caller would type it."""
        return for_shell(line)

    def to_paste(self, line: str) -> str:
        """Return a quoted command line, ready to paste: it starts with `wounds`, and `-c FILE` if that was given."""
        ctx = click.get_current_context().find_root()
        named = ctx.get_parameter_source("campaign") is click.core.ParameterSource.COMMANDLINE
        return self.spelled(f"wounds -c {quoted(str(self.path()))} {line}" if named else f"wounds {line}")

    def width(self) -> int:
        """Return the width to wrap text at. In a pipe it is 0, for no wrapping, so that lines stay whole for grep."""
        return min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else 0

    def write_row(self, parts: list[tuple[str, str]]) -> None:
        coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        styled = (click.style(it, **_STYLES[style]) if coloured and style in _STYLES else it for it, style in parts)
        make_way_for_output(whole_lines=True)
        sys.stdout.write("".join(styled).rstrip(" ") + "\n")

    def write_document(self, pieces: Iterable[bytes], *, fit_for_chat: bool = False) -> None:
        """Write a UTF-8 document, such as an export or JSON, without wrapping or styling it."""
        sys.stdout.flush()
        rest = iter(pieces)
        first = next(rest, b"")  # which may take long to make
        make_way_for_output(whole_lines=False)
        sys.stdout.buffer.writelines(chain([first], rest))

    def remark(self, text: str) -> None:
        """Print a message that is not part of the answer, on standard error."""
        make_way()
        click.echo(f"wounds: {text}", err=True)

    def flush(self) -> None:
        sys.stdout.flush()


_CALLER = ContextVar("caller", default=Caller())  # noqa: B039  (it has no state)
caller = _CALLER.get


@contextmanager
def serving(guest: Caller) -> Iterator[None]:
    """Make `guest` the current caller inside the `with` block, in this thread only."""
    with set_to(_CALLER, guest):
        yield
