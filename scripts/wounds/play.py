"""Execution of commands for the command line and the API, with a report of sentences, warnings and changes."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import json, structs

from ledger import BadFile, Campaign, Reader, Receipt, Refused, spell
from ledger.campaign import atomically
from ledger.engine.budget import Budget, spending
from ledger.engine.notebook import Notebook
from ledger.model.commands import Command
from ledger.model.commands.corrections import CHANGE_THE_PAST
from ledger.model.names import REFEREE
from ledger.model.progress import counted
from ledger.storage.waiting import if_convenient
from projections.revisions import Revision
from projections.write_report import Account, Batch, Draft, joined, net_result, report_merge, report_write
from wounds.before_death import BeforeDeath, execute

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
    before_death: BeforeDeath = "go",
) -> Account:
    """Execute a command and return the report that `--json` prints. A repeated `key` returns the original report."""
    how: dict[str, Any] = {
        "note": note,
        "author": author,
        "key": key,
        "request": request,
        "if_newest": if_newest,
        "progress": progress,
        "before_death": before_death,
    }
    written, notebook = atomically(campaign, lambda it: (write(it, command, **how), it.notebook()), dry_run=dry_run)
    if isinstance(written, Account):
        return written
    with _looking_ahead(campaign, notebook, keep=not dry_run):
        told = written.finished()
    return _unwritten(told) if dry_run else _kept(campaign, key, told, written.told)


def write(campaign: Campaign, command: Command, *, key: str | None, **how: Any) -> Draft[Account] | Account:
    """Execute a command inside a transaction, and draft its report. A repeated `key` gets the original report."""
    before = campaign.state(dead=_changes_the_past(command))
    receipt = execute(campaign, command, key=key, **how)
    if receipt.repeated:
        return _first_answer(campaign, receipt, Batch if receipt.parts else Account) or _bare(receipt)
    draft = report_write(campaign, receipt, before, command)
    if key:
        campaign.keep_answer(_first_entry(receipt), json.encode(draft.told))
    return draft


def perform_all(
    campaign: Campaign,
    commands: Iterable[Command | Given],
    *,
    as_one: bool = False,
    dry_run: bool = False,
    key: str | None = None,
    request: bytes | None = None,
    if_newest: int | Collection[int] | None = None,
    before_death: BeforeDeath = "go",
) -> Batch:
    """Execute commands in one transaction, all or none, as `run` does. With `as_one`, one undo takes them all back.

    The idempotency `key` and the `if_newest` condition apply to the first entry.
    """
    listed = [each if isinstance(each, Given) else Given(each) for each in commands]
    correcting = any(_changes_the_past(each.command) for each in listed)
    request = request or json.encode([each[:2] for each in listed])

    def write_all(campaign: Campaign) -> tuple[Draft[Batch], list[Draft[Account]]] | Batch:
        drafts: list[Draft[Account]] = []
        corrections: list[Receipt] = []
        start, first_entry = campaign.state(dead=correcting), campaign.newest() + 1
        with campaign.action() if as_one else nullcontext():
            for number, (command, note, label) in enumerate(counted("Running", listed), 1):
                before = campaign.state() if _changes_the_past(command) else None
                only_first = {} if drafts else {"key": key, "request": request, "if_newest": if_newest}
                try:
                    receipt = execute(campaign, command, note=note, before_death=before_death, **only_first)
                except Refused as error:
                    raise error.within(f"{label or f'command {number}'}: ") from None
                if receipt.repeated:
                    first = _first_answer(campaign, receipt, Batch)
                    return first or Batch(**structs.asdict(_bare(receipt)), entries=[])
                drafts.append(report_write(campaign, receipt, before, command, warn=False))
                corrections += (receipt.parts or [receipt]) if before else []
        end = campaign.state(dead=correcting)
        changes = net_result(campaign, Revision.of(corrections), start, end) if correcting else ()
        batch = structs.replace(joined([each.told for each in drafts], "run"), clock=end.clock)
        if key and drafts:
            campaign.keep_answer(first_entry, json.encode(batch))
        return Draft(batch, changes, (start, end)), drafts

    written, notebook = atomically(campaign, lambda it: (write_all(it), it.notebook()), dry_run=dry_run)
    if isinstance(written, Batch):
        return written
    whole, parts = written
    with _looking_ahead(campaign, notebook, keep=not dry_run):
        batch = structs.replace(whole.finished(), entries=[each.finished() for each in parts])
    return _unwritten(batch) if dry_run else _kept(campaign, key, batch, whole.told)


def merge(
    campaign: Campaign, other: Reader, *, after: bool = False, alongside: bool = False, dry_run: bool = False
) -> Account:
    """Merge another copy of the campaign into this one, and return the report that `--json` prints."""

    def write_all(campaign: Campaign) -> Draft[Batch]:
        before = campaign.state()
        return report_merge(campaign, campaign.merge(other, after=after, alongside=alongside), before)

    told = atomically(campaign, write_all, dry_run=dry_run).finished()
    return _unwritten(told) if dry_run else told


def first_answer(campaign: Campaign, key: str, request: bytes) -> Account | None:
    """Return the original answer for an idempotency key, or None if the key is unused.

    Raise `KeyReused` if the key was used for a different request.
    """
    if (receipt := campaign.receipt_for(key, request)) is None:
        return None
    return _first_answer(campaign, receipt, Batch) or _first_answer(campaign, receipt, Account) or _bare(receipt)


@contextmanager
def _looking_ahead(campaign: Campaign, notebook: Notebook, *, keep: bool) -> Iterator[None]:
    """Give a report one budget, and the risks that are known. With `keep`, add to those for the commands to come."""
    with spending(Budget()), notebook.opened():
        yield
    if keep and notebook.new:
        with if_convenient():  # the entry is written, and its answer must not wait or fail for the sake of a cache
            campaign.keep_notebook(notebook)


def _kept(campaign: Campaign, key: str | None, told: _Answer, draft: Account) -> _Answer:
    """Return a finished report, which replaces the draft that was kept for its idempotency key."""
    if key and told != draft:
        with suppress(BadFile):
            if first := campaign.entry_with_key(key):
                campaign.keep_answer(first, json.encode(told))
    return told


def _unwritten(told: _Answer) -> _Answer:
    parts = {"entries": list(map(_unwritten, told.entries))} if isinstance(told, Batch) else {}
    return structs.replace(told, entry=None, **parts)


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
