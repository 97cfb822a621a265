"""Doing a write and accounting for it, the same for the command line and for HTTP."""

from collections.abc import Iterable

from msgspec import Struct, structs

from ledger import Campaign, LedgerError, corrections
from ledger.commands import Command
from ledger.vocabulary import AnyEvent
from projections.account import Account, Danger, account, dangers

_CHANGE_THE_PAST = tuple(getattr(corrections, name) for name in corrections.__all__)


class Batch(Struct, frozen=True):
    """The answer to `run`: its last entry and all its events, as any write gives them, and an account of each entry."""

    entry: int | None
    events: list[AnyEvent]
    entries: list[Account]
    warnings: list[Danger]


def perform(campaign: Campaign, command: Command, *, note: str | None = None, dry_run: bool = False) -> Account:
    with campaign.transaction(dry_run=dry_run):
        before = campaign.state(dead=changes_the_past(command))
        told = account(campaign, campaign.execute(command, note=note), before)
    return structs.replace(told, entry=None) if dry_run else told


def perform_all(campaign: Campaign, commands: Iterable[tuple[str, Command, str | None]], *, dry_run: bool) -> Batch:
    """All of them or none. Each comes with a label, which a refusal names, and a note."""
    accounts = []
    with campaign.transaction(dry_run=dry_run):
        start = campaign.state(dead=False)
        for label, command, note in commands:
            before = campaign.state() if changes_the_past(command) else None
            try:
                told = account(campaign, campaign.execute(command, note=note), before, warn=False)
            except LedgerError as error:
                raise type(error)(f"{label}: {error}") from None
            accounts.append(structs.replace(told, entry=None) if dry_run else told)
        end = campaign.state(dead=False)
    happened = [event for each in accounts for event in each.events]
    return Batch(accounts[-1].entry if accounts else None, happened, accounts, dangers(start, end, end.playing))


def changes_the_past(command: Command) -> bool:
    return isinstance(command, _CHANGE_THE_PAST)
