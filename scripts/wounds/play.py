"""Execution of commands for the command line and the API, with a report of sentences, warnings and changes."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import json, structs

from ledger import Campaign, Reader, Receipt, Refused, spell
from ledger.model.commands import Command
from ledger.model.commands.corrections import CHANGE_THE_PAST
from ledger.model.names import REFEREE
from projections.lookahead.dangers import dangers
from projections.revisions import Revision
from projections.write_report import Account, Batch, joined, net_result, report_merge, report_write

__all__ = ["Given", "merge", "perform", "perform_all"]

_Answer = TypeVar("_Answer", bound=Account)


class Given(NamedTuple):
    """One command of a batch, with its note and the label that identifies it in an error message."""

    command: Command
    note: str | None = None
    label: str | None = None


def perform(
    campaign: Campaign,
    command: Command,
    *,
    note: str | None = None,
    author: str = REFEREE,
    dry_run: bool = False,
    key: str | None = None,
    request: bytes | None = None,
    if_newest: int | Collection[int] | None = None,
    progress: Callable[[int], object] | None = None,
) -> Account:
    """Execute a command and return the report that `--json` prints. A repeated `key` returns the original report."""
    with campaign.transaction(dry_run=dry_run):
        before = campaign.state(dead=_changes_the_past(command))
        receipt = campaign.execute(
            command, note=note, author=author, key=key, request=request, if_newest=if_newest, progress=progress
        )
        if receipt.repeated:
            return _first_answer(campaign, receipt, Batch if receipt.parts else Account) or _bare(receipt)
        told = report_write(campaign, receipt, before)
        if key:
            campaign.keep_answer(_first_entry(receipt), json.encode(told))
    return _unwritten(told) if dry_run else told


def perform_all(
    campaign: Campaign,
    commands: Iterable[Command | Given],
    *,
    as_one: bool = False,
    dry_run: bool = False,
    key: str | None = None,
    request: bytes | None = None,
    if_newest: int | Collection[int] | None = None,
) -> Batch:
    """Execute commands in one transaction, all or none, as `run` does. With `as_one`, one undo takes them all back.

    The idempotency `key` and the `if_newest` condition apply to the first entry.
    """
    listed = [each if isinstance(each, Given) else Given(each) for each in commands]
    correcting = any(_changes_the_past(each.command) for each in listed)
    request = request or json.encode([each[:2] for each in listed])
    accounts: list[Account] = []
    corrections: list[Receipt] = []
    with (campaign.action if as_one else campaign.transaction)(dry_run=dry_run):
        start, first_entry = campaign.state(dead=correcting), campaign.newest() + 1
        for number, (command, note, label) in enumerate(listed, 1):
            before = campaign.state() if _changes_the_past(command) else None
            try:
                if accounts:
                    receipt = campaign.execute(command, note=note)
                else:
                    receipt = campaign.execute(command, note=note, key=key, request=request, if_newest=if_newest)
            except Refused as error:
                raise error.within(f"{label or f'command {number}'}: ") from None
            if receipt.repeated:
                return _first_answer(campaign, receipt, Batch) or Batch(**structs.asdict(_bare(receipt)), entries=[])
            told = report_write(campaign, receipt, before, warn=False)
            corrections += (receipt.parts or [receipt]) if before else []
            accounts.append(_unwritten(told) if dry_run else told)
        end = campaign.state(dead=correcting)
        changes = net_result(campaign, Revision.of(corrections), start, end) if correcting else []
        batch = structs.replace(joined(accounts, "run"), clock=end.clock, changes=changes, warnings=dangers(start, end))
        if key and accounts:
            campaign.keep_answer(first_entry, json.encode(batch))
    return batch


def merge(
    campaign: Campaign, other: Reader, *, after: bool = False, alongside: bool = False, dry_run: bool = False
) -> Account:
    """Merge another copy of the campaign into this one, and return the report that `--json` prints."""
    with campaign.transaction(dry_run=dry_run):
        before = campaign.state()
        told = report_merge(campaign, campaign.merge(other, after=after, alongside=alongside), before)
    return _unwritten(told) if dry_run else told


def first_answer(campaign: Campaign, key: str, request: bytes) -> Account | None:
    """Return the original answer for an idempotency key, or None if the key is unused.

    Raise `KeyReused` if the key was used for a different request.
    """
    if (receipt := campaign.receipt_for(key, request)) is None:
        return None
    return _first_answer(campaign, receipt, Batch) or _first_answer(campaign, receipt, Account) or _bare(receipt)


def _unwritten(told: Account) -> Account:
    if isinstance(told, Batch):
        told = structs.replace(told, entries=list(map(_unwritten, told.entries)))
    return structs.replace(told, entry=None)


def _first_entry(receipt: Receipt) -> int:
    return (receipt.parts or [receipt])[0].entry or 0


def _first_answer(campaign: Campaign, receipt: Receipt, kind: type[_Answer]) -> _Answer | None:
    with suppress(msgspec.DecodeError):  # it is only a cache
        answer: _Answer = campaign.game.codec.decode(campaign.kept_answer(_first_entry(receipt)) or b"", kind)
        return answer
    return None


def _bare(receipt: Receipt) -> Account:
    """Build a minimal report from a receipt alone, for a fork or an import, which has the key but no cached answer."""
    return Account(receipt.entry, receipt.events, spell(receipt.command), receipt.events[-1].at, [], [], [])


def _changes_the_past(command: Command) -> bool:
    return isinstance(command, CHANGE_THE_PAST)
