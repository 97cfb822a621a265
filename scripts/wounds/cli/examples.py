"""Plays the examples of a game's file, each in a campaign that is thrown away."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ledger import Campaign, Invalid, LedgerError
from ledger.engine.game import ExampleLine, Game
from projections import status
from wounds.cli.writing import parse_within
from wounds.inputs import script


def play_examples(game: Game) -> list[str]:
    """Return the examples' titles, or raise `Invalid` at the first line that does not come out as it says."""
    examples = game.setup.examples()
    with TemporaryDirectory() as folder:
        for number, lines in enumerate(examples.values()):
            with Campaign.create(Path(folder, f"{number}.db"), seed=1, game=game) as campaign, campaign.transaction():
                for line in lines:
                    if fault := _fault(campaign, line):
                        raise Invalid(f"{line.key}: `{line.text}` {fault}")
    return list(examples)


def _fault(campaign: Campaign, line: ExampleLine) -> str | None:
    try:
        if line.holds:
            return None if line.holds(campaign.state()) else f"is not so. {_as_things_stand(campaign)}"
        root = click.get_current_context().find_root().command
        campaign.execute(parse_within(root, campaign.game, script.split(line.text)).command)
    except (LedgerError, click.UsageError) as error:
        reason = error.format_message() if isinstance(error, click.UsageError) else error
        return None if line.refused else f"was refused: {reason}"
    return "was meant to be refused, and was not" if line.refused else None


def _as_things_stand(campaign: Campaign) -> str:
    told = []
    for name, each in status(campaign).characters.items():
        facts = ["dead"] * (not each.alive) + [f"{it.name} {it.value:g}" for it in each.gauges] + each.conditions
        for place, at in each.locations.items():
            own = [at.state, *([at.gauge.reading] if at.gauge else []), *at.conditions]
            facts += [f"{place} ({', '.join(own)})"] * at.ails
        told.append(f"{name}: {', '.join(facts) or 'unhurt'}.")
    return " ".join(told)
