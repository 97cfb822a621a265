"""`fight`, which shows the order, after making any change to it that it is given."""

import click

import projections
from ledger.model.commands import SetOrder
from wounds.cli.caller import caller
from wounds.cli.screens.tracker import show_order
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


COMMANDS = {"fight": _Fight(SetOrder)}
