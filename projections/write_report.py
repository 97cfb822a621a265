"""The report on a write, in plain words: what happened, what it changed in the past, and who is now in danger."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct, field, structs

from ledger import Reader, Receipt, World
from ledger.engine.budget import at_most, budget, spending
from ledger.engine.game import Game
from ledger.engine.telling import Gist
from ledger.model import events, names
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend
from ledger.model.events.base import AnyEvent
from ledger.model.gametime import Seconds
from ledger.timeline.merging import Merged
from projections.changes import Change, newly_masked, outcomes, pools_moved
from projections.lookahead.dangers import Danger, dangers
from projections.narration import EntryEvents, Line, Narrator, sentences
from projections.revised_fights import effects_changed, turns_shifted
from projections.revisions import (
    Revision,
    care_of_a_moved_blow,
    deaths_of_the_retired,
    left_out,
    new_rolls,
    other_targets,
    revised_entries,
    taken_or_restored,
    unused_throw,
)


class Account(Struct, frozen=True):
    """The answer to a write. `entry` is null after a dry run. `lines` tell each event, and `summary` each action.

    `corrected` are the events of the command that an amend or an insert put into the past. `remarks` say how a roster
    was read, and what in it was ignored.
    """

    entry: int | None
    events: tuple[AnyEvent, ...]
    command: str
    clock: Seconds
    lines: list[Line]
    changes: list[Change]
    warnings: list[Danger]
    summary: list[Line] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    corrected: tuple[AnyEvent, ...] = ()


class Batch(Account, frozen=True, kw_only=True):
    """The answer to `run`, or to a command for several targets.

    It has the last `entry`, all the events and lines, and the net changes; then each entry's own account.
    """

    entries: list[Account]


_SHARE_OF_CHANGES = 0.5  # of the budget; the warnings have the rest
_Account = TypeVar("_Account", bound=Account, covariant=True)


class Draft(NamedTuple, Generic[_Account]):
    """A report without what takes forecasts: its changes and warnings. `finished` adds those, and reads no file."""

    told: _Account
    changes: Iterable[Change] = ()  # worked out as they are iterated
    worlds: tuple[World, World] | None = None  # before and after the write, if there are to be warnings

    def finished(self) -> _Account:
        with spending(budget()):
            with at_most(_SHARE_OF_CHANGES):
                changes = list(self.changes)
            return structs.replace(self.told, changes=changes, warnings=dangers(*self.worlds) if self.worlds else [])


def report_write(
    reader: Reader, receipt: Receipt, before: World | None, given: Command | None = None, *, warn: bool = True
) -> Draft[Account]:
    """Draft the report on a write. Call this while the write is still the newest in the log.

    `before` is the world before the write, including its dead if the write changed the past. If it is None, the report
    has no warnings. `given` is the command as it was typed.
    """
    narrator, parts = Narrator(reader), receipt.parts or (receipt,)
    numbered = enumerate(parts, reader.newest() - len(parts) + 1)
    each = [_of_entry(narrator, part, number, reader.recorded(number)) for number, part in numbered]
    told = each[0]
    if receipt.parts:
        summary = sentences(narrator, _parts(each), reader.recorded(reader.newest()), now=True)
        summary += _retold(narrator, [EntryEvents(it.entry or 0, it.corrected) for it in each])
        told = structs.replace(joined(each, narrator.spell(receipt.command)), summary=summary)
    asides = [
        Change("skipped", f"{name} is skipped: {why.partition(': ')[0]}.") for name, why in receipt.skipped.items()
    ]
    asides += _only_labels(narrator.game, receipt.events)
    if edited := dict.fromkeys(it.subject or "" for it in receipt.events if _gives_a_sheet(narrator.game.gist(it))):
        asides[:0] = pools_moved(reader.state_before(reader.newest() - len(parts) + 1), reader.state(), edited)
    if before is None:
        return Draft(told, asides)
    first, changes = receipt.events[0], list[Change]()
    correcting = isinstance(first, events.Amended | events.Inserted | events.Retracted)
    after = reader.state(dead=correcting or isinstance(first, events.Undone | events.Redone))
    result: Iterable[Change] = ()
    if isinstance(first, events.Undone | events.Redone):
        result = net_result(reader, Revision.of(parts), before, after)
        changes += taken_or_restored(reader, first)
    elif correcting:
        revision = Revision.of(parts)
        result = net_result(reader, revision, before, after)
        changes += revised_entries(narrator, Narrator(reader, for_players=True), revision)
        changes += [*turns_shifted(revision), *unused_throw(narrator.game, parts[0])]
        changes += [*left_out(narrator.game, parts[0], given), *other_targets(reader, parts)]
        changes += care_of_a_moved_blow(reader, parts, with_care=getattr(receipt.command, "with_care", False))
    elif isinstance(first, events.CharacterAdded):
        changes += newly_masked(before, after)
    told = structs.replace(told, clock=after.clock)
    return Draft(told, chain(result, changes, asides), (before, after) if warn else None)


def _gives_a_sheet(gist: Gist) -> bool:
    return gist.refits and not gist.alters  # a maximum that moves is in the sentence


def _only_labels(game: Game, happened: Iterable[events.Event]) -> Iterator[Change]:
    """Warn of a label such as `rage`, which does nothing, where the game has a state such as `raging`."""
    given = (it.effect for it in happened if isinstance(it, events.EffectBegan))
    for label in dict.fromkeys(it.gives[0] for it in given if it.kind == "label"):
        stem = label.removesuffix("e")
        if state := next((it for it in game.giving.open_states if stem[2:] and it.startswith(stem)), None):
            yield Change("label", f"That is only a label, which changes nothing. The game's state is `{state}`.")


def net_result(reader: Reader, revision: Revision, before: World, after: World) -> Iterator[Change]:
    """Return what some changes to the past rolled, and how everyone ends up. Iterating reads no file."""
    read = [*new_rolls(Narrator(reader), revision), *effects_changed(revision)]
    read += deaths_of_the_retired(reader, revision.receipts, before, after)
    return chain(read, outcomes(before, after, revision.patients()))


def report_merge(reader: Reader, merged: Merged, before: World) -> Draft[Batch]:
    """Draft the report on a merge. Call this while it is still the newest in the log."""
    narrator, after = Narrator(reader), reader.state()
    numbered = ((it, it.entry or 0) for it in merged.receipts)
    each = [_of_entry(narrator, receipt, entry, reader.recorded(entry)) for receipt, entry in numbered]
    set_aside = [
        Change("set-aside", f"Its entry {it.their_entry}, `{it.command}`, is set aside: {it.reason}.", it.entry)
        for it in merged.set_aside
    ]
    revised = revised_entries(narrator, narrator, Revision.of(merged.receipts))
    renamed = [
        Change("differs", f"Its {there} is {here} here, since that name was taken.")
        for there, here in merged.renamed.items()
    ]
    if same := dict.fromkeys(map(str, merged.same.values())):
        ours = names.listing(list(same))
        which = f"entries {ours}, which count" if len(same) > 1 else f"entry {ours}, which counts"
        renamed.append(Change("differs", f"The other copy also has this one's {which} once."))
    changes = chain(
        [*renamed, *deaths_of_the_retired(reader, merged.receipts, before, after)],
        outcomes(before, after),
        [*set_aside, *(it for it in revised if it.kind == "set-aside")],
    )
    summary = [line for told in each if told.entry not in merged.notes for line in _as_merged(narrator, told)]
    return Draft(structs.replace(joined(each, "merge"), clock=after.clock, summary=summary), changes, (before, after))


def _as_merged(narrator: Narrator, told: Account) -> list[Line]:
    """Return the summary of a merged entry. For an insert, that is what it put in the past."""
    if not isinstance(told.events[0], events.Inserted):
        return told.summary
    return sentences(narrator, [EntryEvents(told.entry or 0, told.corrected)], told.lines[0].recorded)


def for_players(reader: Reader, told: Account) -> list[Line]:
    """Return the sentences about a write that the players may hear."""
    parts = _parts(told.entries if isinstance(told, Batch) else [told])
    return sentences(Narrator(reader, for_players=True), parts, now=True)


def _retold(narrator: Narrator, corrected: list[EntryEvents], recorded: str = "") -> list[Line]:
    """Tell what a correction put into the past, unless that is a wait or a turn."""
    return sentences(narrator, [it for it in corrected if not it.takes_time], recorded)


def _parts(each: Iterable[Account]) -> list[EntryEvents]:
    return [EntryEvents(it.entry or 0, it.events) for it in each]


def joined(each: list[Account], command: str) -> Batch:
    happened = tuple(event for account in each for event in account.events)
    lines = [line for account in each for line in account.lines]
    entry, clock = (each[-1].entry, each[-1].clock) if each else (None, 0)
    return Batch(
        entry,
        happened,
        command,
        clock,
        lines,
        [],
        [],
        [line for account in each for line in account.summary],
        corrected=tuple(event for account in each for event in account.corrected),
        entries=each,
    )


def _of_entry(narrator: Narrator, receipt: Receipt, entry: int, recorded: str) -> Account:
    lines = narrator.lines(receipt.events, entry, recorded)
    summary = sentences(narrator, [EntryEvents(entry, receipt.events)], recorded, now=True)
    own = receipt.command.entry if isinstance(receipt.command, Amend) else entry
    corrected = tuple(event for step in receipt.added if step.entry == own for event in step.events)
    summary += _retold(narrator, [EntryEvents(own, corrected)], recorded)
    command, clock = narrator.spell(receipt.command), receipt.events[-1].at
    return Account(receipt.entry, receipt.events, command, clock, lines, [], [], summary, corrected=corrected)
