"""The `games` commands: listing, printing, checking and drawing games, and changing a campaign's."""

import os
from typing import Any

import click
import msgspec

from ledger import LedgerError, Refused
from ledger.engine.game import Game
from ledger.errors import SeveralFaults
from ledger.games.catalog import game_named, game_names
from ledger.model import words
from ledger.model.commands.fields import fields_of, name_of
from ledger.model.commands.setup import UseGame
from projections.diagrams import drawn
from wounds.cli.caller import caller
from wounds.cli.context import example, json_option
from wounds.cli.examples import play_examples
from wounds.cli.terminal import say, say_json, say_table, warn_of
from wounds.cli.writing import WriteCommand
from wounds.inputs.games import game_from, is_a_file

_game_argument = click.argument("typed", metavar="[GAME]", required=False, shell_complete=lambda *_: game_names())


def _game(typed: str | None, after: Game | None = None) -> Game:
    """Return the game that is named, or read from a file; or else the campaign's."""
    if typed is None:
        with caller().campaign() as campaign:
            return campaign.game
    if is_a_file(typed):
        caller().require_terminal("a game's file")
    return game_from(typed, after)


def _text_of(game: Game) -> str:
    if game.definition is None:
        raise Refused(f"{game.name} is written in Python, and has no file: `games` lists those that have")
    return game.definition


@click.command("list", epilog=example("games list"))
@json_option
def listing(as_json: bool) -> None:
    """List the games that come with Wound Ledger. `games` alone does the same."""
    played = caller().game(click.get_current_context()) if os.path.lexists(caller().path()) else None
    games = {name: game_named(name) for name in game_names()} | ({played.name: played} if played else {})
    if as_json:
        say_json({"games": [{"name": it.name, "title": it.title, "played": it is played} for it in games.values()]})
        return
    rows = [(it.name, it.title + " (this campaign's)" * (it is played)) for it in games.values()]
    say_table([("game", "rules"), *rows])
    say(("To start a campaign: ", "faint"), ("wounds init --game NAME", "command"))


@click.command(epilog=example("games show NAME > ours.toml"))
@_game_argument
@json_option
def show(typed: str | None, as_json: bool) -> None:
    """Print a game's file, to copy and change. With no GAME, it is the campaign's own."""
    game = _game(typed)
    if as_json:
        say_json({"game": game.name, "toml": _text_of(game)})
    else:
        caller().write_document([_text_of(game).encode()])


@click.command(epilog=example("games check ours.toml"))
@_game_argument
@json_option
def check(typed: str | None, as_json: bool) -> None:
    """Check a game's file, and play the examples that it carries."""
    caller().require_terminal("`games check`")
    _text_of(game := _game(typed))
    warnings = game.setup.warnings()
    try:
        results = play_examples(game)
        if failures := list(filter(None, results.values())):
            raise SeveralFaults("\n  ".join([*failures, *(f"warning: {it}" for it in warnings)]))
    except LedgerError as error:
        raise error.within(f"{typed or game.name}: ") from None
    if as_json:
        say_json({"game": game.name, "examples": list(results), "warnings": warnings})
        return
    for title in results:
        say(("passed  ", "care"), title)
    for warning in warnings:
        say(("warning ", "harm"), warning)
    if warnings:
        say(f"{game.name} can be played, but has {words.count(len(warnings), 'warning')}.")
    else:
        say(
            f"{game.name} is sound"
            + (f", with {words.count(len(results), 'example')}." if results else ". It has no example.")
        )


@click.command(epilog=example("games diagram ours.toml > machines.md"))
@_game_argument
@json_option
def diagram(typed: str | None, as_json: bool) -> None:
    """Draw a game's state machines, as Markdown with Mermaid diagrams."""
    diagrams = {name: drawn(machine) for name, machine in _game(typed).play.machines.items()}
    if as_json:
        say_json({"machines": diagrams})
    else:
        sections = (f"## {name}\n\n```mermaid\n{text}\n```\n" for name, text in diagrams.items())
        caller().write_document(["\n".join(sections).encode()])


@click.command(epilog=example("games schema > game.schema.json"))
@json_option
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a game's file, with which an editor can check and complete its keys."""
    from ledger.games.language.json_schema import json_schema

    caller().write_document([msgspec.json.format(msgspec.json.encode(json_schema()), indent=1), b"\n"])


class _Use(WriteCommand):
    def __init__(self) -> None:
        super().__init__(UseGame, fields=(fields_of(UseGame)[0]._replace(required=True),))

    def data(self, ctx: click.Context) -> dict[str, Any]:
        if (played := caller().game(ctx)).definition is None and os.path.lexists(caller().path()):
            raise Refused(f"a campaign of {played.name} cannot change its game: start another with `init --game`")
        warn_of(game := _game(ctx.params["game"], played))
        return {"command": name_of(UseGame), "game": game.name, "definition": game.definition}


COMMANDS = {f"games {each.name}": each for each in (listing, show, check, diagram, schema, _Use())}
