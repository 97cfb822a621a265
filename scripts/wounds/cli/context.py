"""What every command shares: the campaign in hand, and the common options."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ledger import Campaign, Reader
from ledger.commands.spelling import quoted
from wounds.cli.quoting import for_shell

DEFAULT_FILE = "campaign.db"


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  wounds {line}" for line in lines)


def campaign_path(ctx: click.Context | None = None) -> Path:
    return Path((ctx or click.get_current_context()).find_root().params["campaign"] or DEFAULT_FILE)


@contextmanager
def private_copy() -> Iterator[Reader]:
    """For a read that may take long, or wait on a pager or a key."""
    with Campaign.open(campaign_path()) as campaign, campaign.private_copy() as copy, copy.reading():
        campaign.close()
        yield copy


def to_paste(line: str) -> str:
    """A spelled command as the user's shell takes it, begun so that it reaches the campaign in hand."""
    ctx = click.get_current_context().find_root()
    named = ctx.get_parameter_source("campaign") is click.core.ParameterSource.COMMANDLINE
    return for_shell(f"wounds -c {quoted(str(campaign_path()))} {line}" if named else f"wounds {line}")


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
for_players_option = click.option("--for-players", is_flag=True, help="Leave out all that only the referee may know.")
session_option = click.option("--session", type=int, metavar="N", help="Only this session.")


def verbose_parameter() -> click.Option:
    def remember(ctx: click.Context, parameter: click.Parameter, given: bool) -> None:
        ctx.meta["verbose"] = given or ctx.meta.get("verbose")

    help = "Show the arithmetic, and all that is otherwise summed up."
    return click.Option(["--verbose"], is_flag=True, expose_value=False, callback=remember, help=help)


def verbose() -> bool:
    return bool(click.get_current_context().meta.get("verbose"))
