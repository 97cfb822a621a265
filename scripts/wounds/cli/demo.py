"""The `demo` command, which plays a short story through the real commands."""

import io
import shlex
from contextlib import nullcontext, redirect_stdout
from importlib.resources import files
from itertools import count
from pathlib import Path

import click

from ledger import Refused
from ledger.games.catalog import game_named, game_names
from wounds.cli.context import example, json_option
from wounds.cli.terminal import say, say_json, say_wrapped


@click.command(epilog=example("demo", "demo --game NAME"))
@click.option("--game", metavar="NAME", shell_complete=lambda *_: game_names(), help="Its game: see `wounds games`.")
@json_option
def demo(game: str | None, as_json: bool) -> None:
    """Play a short story: a wound, a death, its autopsy and a rescue. It makes files of its own in this folder."""
    story = files("wounds.cli") / "demos" / f"{game_named(game).name}.txt"
    if not story.is_file():
        raise Refused(f"there is no demo of {game}")
    stems = (f"wounds-demo-{n}" if n > 1 else "wounds-demo" for n in count(1))
    stem = next(it for it in stems if not any(Path().glob(f"{it}.*")))
    path = Path(f"{stem}.db")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) if as_json else nullcontext():
        _play(path, story.read_text("utf-8").format(stem=stem))
        say()
        say(
            f"The campaign is in {path}. Try ",
            (f"wounds -c {path} log --all", "command"),
            " or ",
            (f"wounds -c {path} serve", "command"),
        )
    if as_json:
        say_json({"campaign": str(path), "exports": [f"{stem}.md", f"{stem}.html"]})


def _play(path: Path, story: str) -> None:
    root = click.get_current_context().find_root().command
    for line in story.strip().splitlines():
        say()
        if line.startswith("#"):
            say_wrapped([("# ", "title")], line[2:], "title")
        else:
            say((f"$ wounds {line}", "command"))
            with root.make_context("wounds", shlex.split(line)) as ctx:
                ctx.params["campaign"] = str(path)  # not $WOUNDS_CAMPAIGN, which is somebody's real game
                root.invoke(ctx)


COMMANDS = {"demo": demo}
