"""The `demo` command, which plays a short story through the real commands."""

import io
import shlex
from contextlib import nullcontext, redirect_stdout
from itertools import count
from pathlib import Path

import click

from wounds.cli.context import example, json_option
from wounds.cli.terminal import say, say_json, say_wrapped

OPENING = """
# Three travellers on the Salt Road. Peter and Merv have base hits; Feldman has ST.
init --name "The Salt Road" --seed 7
add Peter --hits 23
add Merv --hits 20 --medic-skill 80 --kit doctor
add Feldman --st 12 --dx 12 --ma 10
session start "The ambush"
# Peter takes a round in the arm. First aid, a day in bed and Merv's care bring it from 29 to 25 to 23.
hit Peter left-arm 29 --by "a sniper"
treat Peter left-arm --roll 4
rest 24h
treat Peter left-arm --roll 4
history Peter
# At the ford, an orc opens an artery in Feldman's arm.
session start "The ford"
hit Feldman left-arm 9 --weapon sword --by Orc
turn 12
status
# Merv ties it off. Then the party marches on, and nobody thinks of the tourniquet again.
tourniquet apply Feldman left-arm
wait 8h
# Undo takes back the whole march, and Feldman lives. Redo puts it back.
undo
redo
# Feldman's player would like to know how that happened, and whether it was bad luck.
autopsy Feldman --odds
# Better: keep the march, and give Merv the chance that the autopsy found.
autopsy Feldman --apply 1
"""
ENDING = """
status
# The log, for the group.
export -o {stem}.md
export -o {stem}.html
# Last: when can they march?
outlook --medic Merv
"""


@click.command(epilog=example("demo"))
@json_option
def demo(as_json: bool) -> None:
    """Play a short story: a wound, a death, its autopsy and a rescue. It makes files of its own in this folder."""
    stems = (f"wounds-demo-{n}" if n > 1 else "wounds-demo" for n in count(1))
    stem = next(it for it in stems if not any(Path().glob(f"{it}.*")))
    path = Path(f"{stem}.db")
    with redirect_stdout(io.StringIO()) if as_json else nullcontext():
        _play(path, OPENING)
        _play(path, ENDING.format(stem=stem))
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
