"""The commands for two copies of one campaign, such as a synced folder's "conflicted copy"."""

from pathlib import Path

import click

import projections
from ledger import Campaign
from ledger.model.words import count
from wounds import play
from wounds.cli.caller import caller
from wounds.cli.context import File, example, json_option, verbose_parameter
from wounds.cli.screens.records import local_time, show_log
from wounds.cli.screens.write_report import show_account
from wounds.cli.terminal import say, say_json, say_wrapped

_other_argument = click.argument("other", metavar="OTHER.db", type=File(path_type=Path))


@click.command(epilog=example("diff other-copy.db"))
@_other_argument
@json_option
def diff(other: Path, as_json: bool) -> None:
    """Show where another copy of this campaign parted from it, what each has since, and how the characters differ."""
    with caller().campaign() as campaign, Campaign.open(other) as copy:
        found, voice = projections.diff(campaign, copy), campaign.voice()
    if as_json:
        say_json(found)
        return
    if not (found.here or found.there):
        say(f"The two are the same, with {count(found.parted, 'entry', 'entries')}.")
        return
    say(f"The two parted after entry {found.parted}, written {local_time(found.recorded)}.")
    for path, lines in ((caller().path(), found.here), (other, found.there)):
        say()
        say((f"{path} has {count(len(lines), 'entry', 'entries') if lines else 'nothing'} since", "title"))
        show_log(lines, voice)
    say()
    say(
        (
            f"What would be different if you played {other} instead"
            if found.changes
            else "Everyone is the same in both.",
            "title",
        )
    )
    for change in found.changes:
        say_wrapped(["  "], change.text)


@click.command(
    params=[verbose_parameter()], epilog=example("merge other-copy.db --dry-run", "merge other-copy.db --alongside")
)
@_other_argument
@click.option("--after", is_flag=True, help="If time passed in both: the other copy's came after this one's.")
@click.option("--alongside", is_flag=True, help="If time passed in both: it was the same time, so order by the clock.")
@click.option("--dry-run", is_flag=True, help="Show the result, and write nothing.")
@json_option
def merge(other: Path, after: bool, alongside: bool, dry_run: bool, as_json: bool) -> None:
    """Add what another copy of this campaign has since the two parted, as one action. That copy is not changed."""
    with caller().campaign() as campaign, Campaign.open(other) as copy:
        told = play.merge(campaign, copy, after=after, alongside=alongside, dry_run=dry_run)
        voice = campaign.voice()
    if as_json:
        say_json(told)
    elif told.events:
        show_account(told, voice)
    else:
        say(f"There is nothing to merge: this campaign has all that {other} has.")


COMMANDS = {"diff": diff, "merge": merge}
