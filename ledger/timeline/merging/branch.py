"""Finding where two copies of one campaign parted, and reading what each copy has written since."""

from bisect import bisect_left
from typing import NamedTuple

from ledger.engine.entries import Entry, Passage, Step
from ledger.engine.masks import masks_of
from ledger.errors import BadFile, Invalid, Refused
from ledger.model import events, limits
from ledger.model.character import Mask
from ledger.model.commands.corrections import Amend, Retract
from ledger.model.progress import counted
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store
from ledger.timeline.changes import steps_of

# An entry that a merge wrote has as its `request` this word, then the hash of each original that the entry stands for,
# so that no merge copies an original twice. HASH@ENTRY says that ENTRY stands for that original instead.
MERGED = "merged"


class BranchEntry(NamedTuple):
    """An entry, with what a merge needs to know about it."""

    number: int
    entry: Entry
    story_entry: int  # `number` or, for an amend, the number of the amended entry
    original: str  # the entry's hash in the copy where it was first typed
    is_a_copy: bool  # a merge wrote the entry
    undone: bool
    replaced: list[Step]  # for an amend, the steps that the amended entry had before


class UndoTarget(NamedTuple):
    """An entry that a branch has undone or redone, and what the branch's story has now as a result."""

    target: BranchEntry
    affected: BranchEntry  # the entry that `target` amends or retracts, or else `target` itself
    steps: list[Step]  # the affected entry's steps, if it stands
    follows: int  # the entry just before those steps


class Branch(NamedTuple):
    """What one copy has written since the two copies parted."""

    parted: int  # the last entry that both copies have
    entries: list[BranchEntry]
    undo_targets: dict[int, UndoTarget]  # by the target's number
    known: dict[str, int]  # for each original's hash, the entry of this copy that stands for it
    story: list[Passage]  # from just before the first step that `entries` added or amended
    earlier: list[int]  # the entries that stand before `story`
    masks: list[Mask]  # the copy's secret names
    named: set[str]  # every name that a character has had
    alive: set[str]  # the original name of each character in play


def branch_of(theirs: Store, ours: Store) -> Branch:
    """Read what another copy has since the two parted. Raises `Refused` if it is another campaign altogether."""
    both = range(1, min(theirs.log.head()[0], ours.log.head()[0]) + 1)
    parted = bisect_left(both, True, key=lambda entry: theirs.log.hash_of(entry) != ours.log.hash_of(entry))
    if not parted:
        raise Refused(f"{theirs.file.path} is another campaign, and not a copy of this one: their first entries differ")
    if theirs.log.head()[0] - parted > limits.CORRECTION_ENTRIES:
        raise Invalid(f"a copy can be {limits.CORRECTION_ENTRIES:,} entries ahead at the most")
    return branch_after(theirs, parted)


def branch_after(store: Store, parted: int) -> Branch:
    world, previous = store.present()[0], store.log.hash_of(parted) or ""
    entries, targets, known = list[BranchEntry](), dict[int, UndoTarget](), dict[str, int]()
    for row in counted("Reading", store.log.rows(parted + 1), store.log.head()[0] - parted):
        if (previous := row.hashed_after(previous)) != row.hash:
            raise BadFile(f"{store.file.path} is damaged at entry {row.entry}: see `verify` and `fork --at`")
        entries.append(each := _branch_entry(store, row))
        if isinstance(event := each.entry.events[0], events.Undone | events.Redone):
            targets |= {number: _undo_target(store, number) for number in event.entries}
        # Forget what an undone merge copied, so that it can be merged again. An undone twin must not come back, though.
        for original, stand_in in _stand_ins(row).items():
            is_undone_twin = stand_in != row.entry and store.timeline.undone_by(stand_in)
            if is_undone_twin or not (each.is_a_copy and each.undone):
                known[original] = stand_in
    order, changed = store.timeline.entries(), {it.story_entry for it in entries}
    start = next((at for at, entry in enumerate(order) if entry in changed), len(order))
    story = list(store.timeline.passages(start, len(order)))
    masks = [*world.masks, *(mask for character in world.secretive() for mask in masks_of(character))]
    alive = {character.names[0] for character in world.playing.values()}
    return Branch(parted, entries, targets, known, story, order[: start - 1], masks, set(world.all_names()), alive)


def originals(row: StoredEntry) -> list[str]:
    """Return the hashes of the entries that a row stands for: its own, unless a merge wrote it."""
    return list(_stand_ins(row))


def _stand_ins(row: StoredEntry) -> dict[str, int]:
    mark, *hashes = (row.request or "-").split()
    pairs = (each.partition("@") for each in (hashes if mark == MERGED else [row.hash]))
    return {original: int(entry) if entry.isdecimal() else row.entry for original, _, entry in pairs}


def happened_in(entry: Entry) -> tuple[events.Event, ...]:
    return step.events if (step := entry.own_step()) else ()


def _branch_entry(store: Store, row: StoredEntry) -> BranchEntry:
    entry, original = row.decode(store.log.game.codec), originals(row)[0]
    amended = entry.command.entry if isinstance(entry.command, Amend) else None
    replaced = [step for step in store.timeline.displaced_by(row.entry) if step.entry == amended] if amended else []
    undone = bool(store.timeline.undone_by(row.entry))
    return BranchEntry(row.entry, entry, amended or row.entry, original, original != row.hash, undone, replaced)


def _undo_target(store: Store, number: int) -> UndoTarget:
    target = affected = _branch_entry(store, next(store.log.rows(number, number)))
    if isinstance(command := target.entry.command, Amend | Retract):
        affected = _branch_entry(store, next(store.log.rows(command.entry, command.entry)))
    positions = store.timeline.positions(affected.number)
    follows = store.timeline.name(positions[0] - 1)[0] if positions else 0
    return UndoTarget(target, affected, steps_of(store, affected.number), follows)
