"""`wounds serve`. The server's own modules are imported only when it runs."""

import sys
from pathlib import Path

import click

from wounds.cli.caller import caller
from wounds.cli.context import example, json_option
from wounds.cli.terminal import say, say_json


@click.command(epilog=example("serve", "serve --dir campaigns --host 0.0.0.0"))
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="Any but loopback requires tokens.")
@click.option(
    "--port", default=8377, type=click.IntRange(0, 65535), show_default=True, metavar="P", help="0: any free one."
)
@click.option("--dir", "folder", type=click.Path(path_type=Path), metavar="FOLDER", help="Serve every campaign in it.")
@click.option("--require-token", is_flag=True, help="Require tokens on loopback too, as behind a proxy.")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="Let a page there call the API, with a token. May be repeated.",
)
@json_option
def serve(
    host: str, port: int, folder: Path | None, require_token: bool, origins: tuple[str, ...], as_json: bool
) -> None:
    """Serve the HTTP API, and a page to run the table from."""
    from wounds.server.running import Links, run

    def announce(links: Links) -> None:
        if as_json:
            say_json(links)
        elif links.players:
            say((links.campaign or "", "title"))
            say("  referee:  ", (links.referee, "command"))
            say("  players:  ", (links.players, "command"))
            say(("  Each player's own link is on the referee's page, under Link.", "faint"))
        else:
            say("Serving at ", (links.referee, "command"), " (Ctrl-C stops it)")
        sys.stdout.flush()

    run(host, port, folder, caller().path(), require_token=require_token, origins=origins, announce=announce)


COMMANDS = {"serve": serve}
