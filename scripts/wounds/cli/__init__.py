"""The `wounds` command. It translates words into commands, and projections into text; it holds no rules."""

import os
import sys
from collections.abc import Sequence

import click

from ledger import LedgerError
from wounds.cli.root import Interrupted, root
from wounds.cli.terminal import complain

_WHOLE = "The campaign is unharmed: a command is written whole or not at all, and `wounds log` shows which."


def run(arguments: Sequence[str]) -> int:
    """The exit status: 1 and 2 promise that nothing was written."""
    try:
        return int(root.main(arguments, "wounds", standalone_mode=False) or 0)
    except LedgerError as error:
        complain(str(error))
        return 1
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "wounds"
        if isinstance(error, click.NoSuchOption) and error.option_name in ("-c", "--campaign"):
            complain(f"{error.option_name} goes before the command: `{where.replace('wounds', 'wounds -c FILE', 1)}`")
        else:
            complain(f"{' '.join(error.format_message().split())} See `{where} --help`.")
        return 2
    except Interrupted as interruption:
        if isinstance(cause := interruption.__cause__, OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again in flushing it
            closed = isinstance(cause, BrokenPipeError)
            complain(f"the output {'was closed early' if closed else f'failed ({cause.strerror})'}. {_WHOLE}")
            return 141 if closed else 74
        complain(f"interrupted. {_WHOLE}")
        return 130
