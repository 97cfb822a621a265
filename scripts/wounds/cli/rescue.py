"""`advice`, `outlook` and `autopsy`: what will become of a character, and what would save them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import click

import projections
from ledger import Campaign, Refused
from ledger.engine.telling import Voice
from ledger.model.commands.spelling import quoted
from projections import Batch
from projections.lookahead.advice import Advice
from projections.lookahead.chance import Chance
from projections.lookahead.throws import with_throws
from wounds.cli.caller import caller
from wounds.cli.completion import characters, medics
from wounds.cli.context import (
    example,
    for_players_option,
    json_option,
    verbose_parameter,
)
from wounds.cli.screens.autopsy import show_autopsy
from wounds.cli.screens.outlook import show_outlook
from wounds.cli.screens.write_report import advice_rows, show_account, show_net_result, show_run
from wounds.cli.terminal import say, say_json, say_rows, say_wrapped

_Way = TypeVar("_Way", Advice, Chance)
_roll_option = click.option(
    "--roll",
    "throws",
    type=int,
    multiple=True,
    metavar="N",
    help="With --apply: the table's throw, where the care needs a roll. Repeat it for each command that does.",
)
_dry_run_option = click.option("--dry-run", is_flag=True, help="With --apply: show the result, and write nothing.")


@click.command(params=[verbose_parameter()], epilog=example("advice Feldman"))
@click.argument("name", shell_complete=characters)
@click.option("--apply", "chosen", type=int, metavar="N", help="Give the commands of advice N, as one action.")
@_roll_option
@_dry_run_option
@json_option
def advice(name: str, chosen: int | None, throws: tuple[int, ...], dry_run: bool, as_json: bool) -> None:
    """Show what would stop the death that is coming to a character, or do it."""
    _require_apply(chosen, dry_run, throws)
    with caller().campaign() as campaign:
        if chosen is not None:
            _apply(campaign, partial(_advice, campaign, name, chosen), throws, show_run, dry_run, as_json)
            return
        status, voice = projections.status(campaign, name), campaign.voice()
        ((name, patient),) = status.characters.items()
    if as_json:
        say_json({"character": name, "doom": patient.doom, "risk": patient.risk, "advice": patient.advice})
    elif not (patient.doom or patient.risk):
        say(f"{name} is dead: see `autopsy`." if patient.death else f"{name} is in no danger of dying for now.")
    else:
        cause = patient.doom.cause if patient.doom else ""
        say_wrapped([("! ", "danger")], f"{name} {patient.fate}.", "danger")
        for number, each in enumerate(patient.advice, 1):
            say_wrapped([f"  {number}. "], each.text[0].upper() + each.text[1:] + ".")
            say_rows(advice_rows([each], cause, voice))
        if patient.advice:
            say(
                ("  To take one, as one action: ", "faint"),
                (caller().to_paste(f"advice {quoted(name)} --apply N"), "command"),
            )
        else:
            say_rows(advice_rows([], cause, voice))


@click.command(params=[verbose_parameter()], epilog=example("autopsy Feldman", "autopsy Feldman --apply 1"))
@click.argument("name", shell_complete=characters)
@click.option("--death", type=int, metavar="N", help="Their Nth death, where a miracle undid one; else the last.")
@click.option("--apply", "chosen", type=int, metavar="N", help="Make the corrections of chance N, as one action.")
@_roll_option
@_dry_run_option
@click.option("--odds", is_flag=True, help="Play it again with other dice, and say how often they die.")
@for_players_option
@json_option
def autopsy(
    name: str,
    death: int | None,
    chosen: int | None,
    throws: tuple[int, ...],
    dry_run: bool,
    odds: bool,
    for_players: bool,
    as_json: bool,
) -> None:
    """Show how a character died, and what would have saved them."""
    _require_apply(chosen, dry_run, throws)
    if for_players and chosen is not None:
        raise click.UsageError("Players are shown no chances, so --apply cannot go with --for-players.")
    with caller().campaign() as campaign:
        if chosen is not None:
            # Show only the net result: each correction's own changes would describe an intermediate state.
            _apply(campaign, partial(_chance, campaign, name, death, chosen), throws, show_net_result, dry_run, as_json)
            return
        with campaign.reading():
            report = projections.autopsy(campaign, name, death=death, for_players=for_players, odds=odds)
            voice = campaign.voice()
    if as_json:
        say_json(report)
    else:
        show_autopsy(report, voice, for_players=for_players)


@click.command(epilog=example("outlook --medic Merv"))
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=characters)
@click.option("--medic", metavar="NAME", shell_complete=medics, help="Who attends them; left out, nobody.")
@json_option
def outlook(names: tuple[str, ...], medic: str | None, as_json: bool) -> None:
    """Play rest and care forward, and show how likely death is and when each can act and be whole."""
    with caller().campaign() as campaign:
        found = projections.outlook(campaign, *names, medic=medic)
    (say_json if as_json else show_outlook)(found)


def _require_apply(chosen: int | None, dry_run: bool, throws: Sequence[int]) -> None:
    if chosen is None and (dry_run or throws):
        raise click.UsageError(f"{'--dry-run' if dry_run else '--roll'} goes with --apply N.")


def _numbered(ways: Sequence[_Way], number: int, what: str, name: str) -> _Way:
    if not 1 <= number <= len(ways):
        there_is = f"choose from 1 to {len(ways)}" if len(ways) > 1 else "there is only 1" if ways else "none was found"
        raise Refused(f"there is no {what} {number} for {name}: {there_is}")
    return ways[number - 1]


def _advice(campaign: Campaign, typed: str, number: int) -> Advice:
    ((name, patient),) = projections.status(campaign, typed).characters.items()
    return _numbered(patient.advice, number, "advice", name)


def _chance(campaign: Campaign, typed: str, death: int | None, number: int) -> Chance:
    report = projections.autopsy(campaign, typed, death=death)
    return _numbered(report.chances, number, "chance", report.character)


def _apply(
    campaign: Campaign,
    find: Callable[[], Advice | Chance],
    throws: Sequence[int],
    show: Callable[[Batch, Voice], None],
    dry_run: bool,
    as_json: bool,
) -> None:
    # Check for a repeated request first: once advice or a chance has been applied, it can no longer be found.
    if (told := caller().repeated(campaign)) is None:
        with campaign.reading():
            way, newest = find(), campaign.newest()
        told = caller().perform_all(
            campaign, with_throws(campaign.game, way.data, throws), dry_run=dry_run, if_newest=newest
        )
    if as_json:
        say_json(told)
    elif isinstance(told, Batch):
        show(told, campaign.voice())
    else:
        show_account(told, campaign.voice())


COMMANDS = {"advice": advice, "autopsy": autopsy, "outlook": outlook}
