"""Plays the examples of a game's file, each in a campaign that is thrown away."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ledger import Campaign, LedgerError
from ledger.engine.game import ExampleLine, Game
from wounds.cli.writing import parse_within
from wounds.inputs import script


def play_examples(game: Game) -> dict[str, str | None]:
    """Return each example's title, with how its first line to fail did so, or None if it passed."""
    results = {}
    with TemporaryDirectory() as folder:
        for number, (title, lines) in enumerate(game.setup.examples().items()):
            with Campaign.create(Path(folder, f"{number}.db"), seed=1, game=game) as campaign, campaign.transaction():
                failures = (f"{it.key}: `{it.text}` {fault}" for it in lines if (fault := _fault(campaign, it)))
                results[title] = next(failures, None)
    return results


def _fault(campaign: Campaign, line: ExampleLine) -> str | None:
    try:
        if line.why_not:
            return (why := line.why_not(campaign.state())) and f"is not so. {why}"
        root = click.get_current_context().find_root().command
        campaign.execute(parse_within(root, campaign.game, script.split(line.text)).command)
    except (LedgerError, click.UsageError) as error:
        reason = error.format_message() if isinstance(error, click.UsageError) else error
        return None if line.refused else f"was refused: {reason}"
    return "was meant to be refused, and was not" if line.refused else None
