"""The benchmark's entry point, which plays the campaigns, takes each measurement and prints a Markdown table."""

import os
import platform
import sqlite3
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmark import ageing, audit, crowd, fight, games, long_rest, lookahead, play, processes, rivals, volley
from benchmark.timing import Measure

_PARTS = (
    "replay", "hit", "volley", "ageing", "start-up", "rest", "games", "fight", "lookahead", "audit", "whole-log", "http"
)  # fmt: skip


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--events", default=1_000_000, type=click.IntRange(1_000), show_default=True, help="Of the old campaign.")
@click.option("--rounds", default=40, type=click.IntRange(1), show_default=True, help="Of the quick measurements.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep the campaigns here for next time.")
def main(parts: tuple[str, ...], events: int, rounds: int, keep: Path | None) -> None:
    """Measure Wound Ledger against its targets: all of them, or the parts named. A miss is marked, and is no error."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder)

        @cache
        def campaign(size: int) -> play.Played:
            path = (keep or scratch) / f"{size}.db"
            if path.exists():
                return play.counted(path)
            click.echo(f"Playing a campaign of {size:,} events ...", err=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            return play.play(path, size)

        measurements: dict[str, Callable[[], Iterator[Measure]]] = {
            "replay": lambda: rivals.replay(campaign(events), scratch),
            "hit": lambda: rivals.durable_hit(scratch, victims=25 * rounds),
            "volley": lambda: volley.volley(scratch, rounds),
            "ageing": lambda: ageing.ageing(campaign(1_000), campaign(events), scratch, rounds),
            "start-up": lambda: processes.start_up(campaign(events), scratch, rounds),
            "rest": lambda: long_rest.long_rest(scratch),
            "games": lambda: games.games(scratch, rounds),
            "fight": lambda: fight.fight(scratch, rounds),
            "lookahead": lambda: lookahead.lookahead(scratch, rounds),
            "audit": lambda: audit.audit(campaign(events), scratch, rounds),
            "whole-log": lambda: processes.whole_log(campaign(events // 10), campaign(events), scratch),
            "http": lambda: crowd.crowd(scratch, hits_each=2 * rounds),
        }
        click.echo(
            f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
            f"eventsourcing {version('eventsourcing')}, {os.cpu_count()} cores of {platform.machine()}\n"
        )
        click.echo("| work | target | measured | |\n| --- | --- | --- | --- |")
        for part in dict.fromkeys(parts or _PARTS):
            for work, target, measured, met in measurements[part]():
                click.echo(f"| {work} | {target} | {measured} | {'met' if met else '**missed**'} |")


main(prog_name="scripts/bench")
