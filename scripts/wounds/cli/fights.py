"""`fight` and `next`, which write like any command, and then show the order or whose turn it is."""

import click

import projections
from ledger.model.commands import Next, SetOrder
from wounds.cli.caller import caller
from wounds.cli.screens.tracker import show_order, show_turn
from wounds.cli.terminal import say_json
from wounds.cli.writing import WriteCommand


class _Fight(WriteCommand):
    def invoke(self, ctx: click.Context) -> None:
        request = self.request(ctx)
        if writes := request.command != SetOrder():
            super().invoke(ctx)
        if writes and (request.as_json or request.dry_run):
            return
        with caller().campaign() as campaign:
            status = projections.status(campaign, for_players=caller().for_players, player=caller().player)
            voice = campaign.voice()
        if request.as_json:
            say_json({"fight": status.fight})
        elif status.fight or not writes:
            show_order(status, voice)


class _Next(WriteCommand):
    def invoke(self, ctx: click.Context) -> None:
        super().invoke(ctx)
        if ctx.params["as_json"] or ctx.params["dry_run"]:
            return
        with caller().campaign() as campaign:
            fight = campaign.state(for_players=caller().for_players).fight
            if fight and fight.turn:
                show_turn(projections.status(campaign, fight.turn, for_players=caller().for_players), campaign.voice())


COMMANDS = {"fight": _Fight(SetOrder), "next": _Next(Next)}
