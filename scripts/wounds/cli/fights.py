"""`fight` and `next`, which write like any command, and then show the order or whose turn it is."""

import click

import projections
from ledger import Invalid
from ledger.model.commands import Next, SetOrder
from wounds.cli.caller import caller
from wounds.cli.context import for_players_parameter
from wounds.cli.screens.records import show_fights
from wounds.cli.screens.tracker import show_order, show_turn
from wounds.cli.terminal import say_json
from wounds.cli.writing import Request, WriteCommand


class _Fight(WriteCommand):
    def __init__(self) -> None:
        listing = click.Option(
            ["--list", "lists"], is_flag=True, help="List the fights: who fought, and how each ended."
        )
        super().__init__(SetOrder, (listing, for_players_parameter()))

    def request(self, ctx: click.Context) -> Request:
        if ctx.params["lists"] or ctx.params["for_players"] != caller().for_players:
            raise Invalid(
                "--list and --for-players only read: give them with no names, --title or --end, on a line of their own"
            )
        return super().request(ctx)

    def invoke(self, ctx: click.Context) -> None:
        request, for_players = super().request(ctx), ctx.params["for_players"]
        if writes := request.command != SetOrder():
            super().invoke(ctx)
        elif ctx.params["lists"]:
            _list_fights(for_players=for_players, as_json=request.as_json)
            return
        if writes and (request.as_json or request.dry_run):
            return
        with caller().campaign() as campaign:
            status = projections.status(campaign, for_players=for_players, player=caller().player)
            voice = campaign.voice()
        if request.as_json:
            say_json({"fight": status.fight})
        elif status.fight or not writes:
            show_order(status, voice)


def _list_fights(*, for_players: bool, as_json: bool) -> None:
    with caller().campaign() as campaign:
        found, calendar = projections.fights(campaign, for_players=for_players), campaign.calendar()
    if as_json:
        say_json({"fights": found})
    else:
        show_fights(found, calendar)


class _Next(WriteCommand):
    def invoke(self, ctx: click.Context) -> None:
        super().invoke(ctx)
        if ctx.params["as_json"] or ctx.params["dry_run"]:
            return
        with caller().campaign() as campaign:
            fight = campaign.state(for_players=caller().for_players).fight
            if fight and fight.turn:
                show_turn(projections.status(campaign, fight.turn, for_players=caller().for_players), campaign.voice())


COMMANDS = {"fight": _Fight(), "next": _Next(Next)}
