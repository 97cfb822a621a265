"""The `wounds` command. It translates words into commands, and projections into text; it holds no rules."""

import errno
import os
import signal
import sys
from collections.abc import Sequence

import click

from ledger import LedgerError
from ledger.errors import SeveralFaults
from ledger.storage.waiting import telling_waits
from wounds.cli.caller import caller
from wounds.cli.progress import showing_progress
from wounds.cli.root import Interrupted, root
from wounds.cli.terminal import complain
from wounds.process import Stopped

_WHOLE = "The campaign is unharmed: a command is written whole or not at all, and `wounds log` shows which."


def run(arguments: Sequence[str]) -> int:
    """Run the command line and return the exit status. Statuses 1 and 2 guarantee that nothing was written."""
    try:
        with telling_waits(caller().remark), showing_progress():
            return int(root.main(arguments, "wounds", standalone_mode=False) or 0)
    except LedgerError as error:
        for line in str(error).split("\n") if isinstance(error, SeveralFaults) else [str(error)]:
            complain(line)
        return 1
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except click.UsageError as error:
        complain(misuse(error))
        return 2
    except Interrupted as interruption:
        return _after(interruption.__cause__)


def misuse(error: click.UsageError) -> str:
    where = error.ctx.command_path if error.ctx else "wounds"
    if isinstance(error, click.NoSuchOption) and error.option_name in ("-c", "--campaign") and caller().at_terminal:
        return f"{error.option_name} goes before the command: `{where.replace('wounds', 'wounds -c FILE', 1)}`"
    if "unexpected extra argument" in error.format_message():
        hint = "Check the names, and put quotes around a name or dice with a space."
        return f"{error.format_message().rstrip('.')}. {hint} See `{where} --help`."
    return f"{' '.join(error.format_message().split())} See `{where} --help`."


def _after(cause: BaseException | None) -> int:
    if not isinstance(cause, OSError):
        complain(f"interrupted. {_WHOLE}")
        return 128 + (cause.number if isinstance(cause, Stopped) else signal.SIGINT)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again in flushing it
    if isinstance(cause, BrokenPipeError) or (sys.platform == "win32" and cause.errno == errno.EINVAL):
        return 141  # the reader, such as `head`, has all that it wants
    complain(f"the output failed ({cause.strerror}). {_WHOLE}")
    return 74
