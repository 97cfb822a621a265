"""The restrictions on commands and answers in a chat that the players can read."""

from collections.abc import Sequence
from typing import Any

import click

from ledger import Campaign, HouseRules, Reader, Refused
from ledger.model import events
from ledger.model.commands import Afflict, Command, GiveEffect, SetHouseRules, SetOrder
from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo
from ledger.model.commands.setup import Arrive, Hide, NewCharacter, Roster, UseGame
from projections import Account
from projections.narration import Narrator
from projections.write_report import for_players
from wounds import play
from wounds.as_player import discreetly
from wounds.cli.writing import WriteCommand

_CHANGE_THE_PAST = events.Undone | events.Redone | events.Amended | events.Inserted | events.Retracted
_REFEREES_OWN = Undo | Redo | Amend | Insert | Retract | Afflict | SetHouseRules | UseGame | Hide | Arrive


def may_read(command: click.Command | None) -> bool:
    """Check whether a command has a view for players, that is, a `--for-players` option."""
    return bool(command and any(parameter.name == "for_players" for parameter in command.params))


def may_write(kind: type[Command], player: str | None, rules: HouseRules) -> bool:
    """Check whether one player, or any who is not named, could give a command of this kind."""
    if player is None:
        return not issubclass(kind, _REFEREES_OWN)
    return bool(kind.by_players or kind in (Undo, SetOrder) or (kind.in_play and rules.players_may == "play"))


def admit(name: str, command: click.Command) -> None:
    if not (may_read(command) or isinstance(command, click.Group | WriteCommand)):
        raise Refused(f"`{name}` is for the referee: players have `status`, `history`, `replay` and `autopsy`")


def perform(campaign: Campaign, command: Command, **how: Any) -> Account:
    """Perform a command for players who may write and are not named, as if hidden characters did not exist.

    Referee-only commands and dry runs are refused. A refusal that would reveal a hidden character or an NPC's numbers
    is replaced with a generic one.
    """
    if how["dry_run"]:
        raise Refused("--dry-run would show what is to come, so it is for the referee")
    if isinstance(command, _REFEREES_OWN) or any(map(_unmasks, _sheets_in(command))):
        raise Refused("changing the past or the rules, afflicting, and showing the players an NPC are for the referee")
    if isinstance(command, GiveEffect) and command.secret:
        raise Refused("a secret is for the referee to give")
    command = campaign.as_players_mean(command)
    with discreetly(campaign):
        return play.perform(campaign, command, author="a player", **how)


def _unmasks(sheet: object) -> bool:
    return getattr(sheet, "npc", None) is False or any(getattr(sheet, it, None) for it in ("alias", "player"))


def _sheets_in(command: Command) -> Sequence[object]:
    """Return the parts of a command that could edit an existing NPC's sheet."""
    return command.rows if isinstance(command, Roster) else [] if isinstance(command, NewCharacter) else [command]


def heard(reader: Reader, told: Account) -> list[tuple[str, str]]:
    """Return what the players are told about a write, as (sentence, tone) pairs."""
    if any(isinstance(event, _CHANGE_THE_PAST) for event in told.events):
        secret = Narrator(reader).gives_away
        shows = any(change.kind in ("dies", "lives", "differs") and not secret(change.text) for change in told.changes)
        return [("The past has been changed: `status` shows how things stand.", "plain")] if shows else []
    return [(line.text, line.tone) for line in for_players(reader, told)]
