"""Doing a write and accounting for it, the same for the command line and for HTTP."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import json, structs

from ledger import Campaign, Refused, World, corrections, spell
from ledger.commands import Command
from projections.account import Account, account, dangers, outcomes

_CHANGE_THE_PAST = tuple(getattr(corrections, name) for name in corrections.__all__)


class Batch(Account, frozen=True):
    """The answer to `run`: its last `entry`, all its events and lines, and its net changes; then each entry's own."""

    entries: list[Account]


class Terms(NamedTuple):
    """How a write is to be done. All but `dry_run` are as in `Campaign.execute`."""

    dry_run: bool = False
    key: str | None = None
    request: bytes | None = None
    if_newest: Collection[int] | None = None


class Repeated(Exception):
    """The idempotency key is known. `answer` is the JSON that it got the first time."""

    def __init__(self, answer: bytes) -> None:
        self.answer = answer


def perform(campaign: Campaign, command: Command, note: str | None, terms: Terms) -> Account:
    with campaign.transaction(dry_run=terms.dry_run):
        before = campaign.state(dead=changes_the_past(command))
        told = _accounted(campaign, command, note, terms, before, warn=True)
        if terms.key and told.entry:
            campaign.keep_answer(told.entry, json.encode(told))
    return told


def perform_all(campaign: Campaign, commands: Sequence[tuple[str, Command, str | None]], terms: Terms) -> Batch:
    """All of them or none. Each comes with a label, which a refusal names, and a note."""
    accounts: list[Account] = []
    correcting = any(changes_the_past(command) for _, command, _ in commands)
    with campaign.transaction(dry_run=terms.dry_run):
        start = campaign.state(dead=correcting)
        for label, command, note in commands:
            before = campaign.state() if changes_the_past(command) else None
            own = Terms(terms.dry_run) if accounts else terms  # the key and the condition go with the first entry
            try:
                accounts.append(_accounted(campaign, command, note, own, before, warn=False))
            except Refused as error:
                raise type(error)(f"{label}: {error}") from None
        end = campaign.state(dead=correcting)
        batch = Batch(
            entry=accounts[-1].entry if accounts else None,
            events=tuple(event for each in accounts for event in each.events),
            command="run",
            clock=end.clock,
            lines=[line for each in accounts for line in each.lines],
            changes=list(outcomes(start, end)) if correcting else [],
            warnings=dangers(start, end, end.playing),
            entries=accounts,
        )
        if terms.key and accounts and accounts[0].entry:
            campaign.keep_answer(accounts[0].entry, json.encode(batch))
    return batch


def _accounted(
    campaign: Campaign, command: Command, note: str | None, terms: Terms, before: World | None, *, warn: bool
) -> Account:
    receipt = campaign.execute(command, note=note, key=terms.key, request=terms.request, if_newest=terms.if_newest)
    if receipt.repeated:
        # A fork or an import has the key but not the cached answer, and can still say what was written.
        bare = Account(receipt.entry, receipt.events, spell(receipt.command), receipt.events[-1].at, [], [], [])
        raise Repeated(campaign.kept_answer(receipt.entry or 0) or json.encode(bare))
    told = account(campaign, receipt, before, warn=warn)
    return structs.replace(told, entry=None) if terms.dry_run else told


def changes_the_past(command: Command) -> bool:
    return isinstance(command, _CHANGE_THE_PAST)
