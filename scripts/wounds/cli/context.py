"""The options that commands share."""

from typing import Any

import click

from wounds.cli.caller import caller


class File(click.Path):
    """A parameter type for a local file, which only a caller at the terminal may use."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(readable=False, **settings)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        caller().require_terminal(param.opts[0] if param else "a file")
        return super().convert(value, param, ctx)


class EntryNumber(click.types.IntParamType):
    """A parameter type for an entry number, with or without the leading # that `history` prints."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value.removeprefix("#"), param, ctx)


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  wounds {line}" for line in lines)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_FOR_PLAYERS: dict[str, Any] = {
    "is_flag": True,
    "callback": lambda ctx, parameter, given: given or caller().for_players,
    "help": "Leave out all that only the referee may know.",
}
for_players_option = click.option("--for-players", **_FOR_PLAYERS)
session_option = click.option(
    "--session", metavar="N", help="Only this session: a number, `last`, or a range such as 1-2."
)
fight_option = click.option(
    "--fight", metavar="N", help="Only this fight: a number, `last`, or from one to another, such as 1-2."
)


def for_players_parameter() -> click.Option:
    return click.Option(["--for-players"], **_FOR_PLAYERS)


def verbose_parameter() -> click.Option:
    def remember(ctx: click.Context, parameter: click.Parameter, given: bool) -> None:
        ctx.meta["verbose"] = given or ctx.meta.get("verbose")

    help = "Show the arithmetic, and all that is otherwise summed up."
    return click.Option(["--verbose"], is_flag=True, expose_value=False, callback=remember, help=help)


def verbose() -> bool:
    return bool(click.get_current_context().meta.get("verbose"))
