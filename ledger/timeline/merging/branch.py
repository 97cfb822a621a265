"""Finding where two copies of one campaign parted, and reading what each has since."""

from bisect import bisect_left
from typing import NamedTuple

from ledger.engine.entries import Entry, Passage, Step
from ledger.engine.masks import masks_of
from ledger.errors import BadFile, Invalid, Refused
from ledger.model import events, limits
from ledger.model.character import Mask
from ledger.model.commands.corrections import Amend, Retract
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store
from ledger.timeline.changes import steps_of

# A merged entry's `request` is this, then the hash of the original. So no merge, in either direction, copies it twice.
# Further hashes may follow. One that is written as HASH@ENTRY stands for that entry, and not for this one.
MERGED = "merged"


class Foreign(NamedTuple):
    """An entry of a branch. `original` is the hash that it was first written with, in whichever copy.

    An amend has the steps that it `replaced`.
    """

    entry: Entry
    original: str
    is_a_copy: bool
    undone: bool
    replaced: list[Step]


class Reached(NamedTuple):
    """An entry that a branch has undone or redone.

    `about` is the entry in the story that it affects: itself, or the one that it amends or retracts. That entry has the
    hash `original`. If it stands now, it has `steps`, and follows the entry `after`.
    """

    foreign: Foreign
    about: int
    original: str
    steps: list[Step]
    after: int


class Branch(NamedTuple):
    """One copy's `entries` after `parted`, the last that both have.

    `known` has the entry that stands for each hash among them. `story` begins just before the first step that they
    added or amended, and `earlier` has the entries before that.
    `masks` are the copy's secrets, `named` is every name that its characters have had, and `alive` has the first name
    of each who is in play.
    """

    parted: int
    entries: list[Foreign]
    reached: dict[int, Reached]
    known: dict[str, int]
    earlier: list[int]
    story: list[Passage]
    masks: list[Mask]
    named: set[str]
    alive: set[str]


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
    masks = [*world.masks, *(mask for character in world.secretive() for mask in masks_of(character))]
    alive = {character.names[0] for character in world.playing.values()}
    branch = Branch(parted, [], {}, {}, [], [], masks, set(world.all_names()), alive)
    for row in store.log.rows(parted + 1):
        if (previous := row.hashed_after(previous)) != row.hash:
            raise BadFile(f"{store.file.path} is damaged at entry {row.entry}: see `verify` and `fork --at`")
        branch.entries.append(foreign := _foreign(store, row))
        branch.reached.update((number, _reached(store, number)) for number in reached_by(foreign.entry))
        # A merge that was undone can be made again, but a copy's own entries never come back from the other,
        # and neither does the twin of one that it has undone.
        for original, entry in _stands_for(row).items():
            if not (foreign.is_a_copy and foreign.undone) or (entry != row.entry and store.timeline.undone_by(entry)):
                branch.known[original] = entry
    amended = {it.entry.command.entry for it in branch.entries if isinstance(it.entry.command, Amend)}
    order = store.timeline.entries()
    start = next((at for at, entry in enumerate(order) if entry > parted or entry in amended), len(order))
    return branch._replace(earlier=order[: start - 1], story=list(store.timeline.passages(start, len(order))))


def originals(row: StoredEntry) -> list[str]:
    """Return the hashes of the entries that a row stands for: its own, unless a merge wrote it."""
    return list(_stands_for(row))


def _stands_for(row: StoredEntry) -> dict[str, int]:
    mark, *hashes = (row.request or "-").split()
    pairs = (each.partition("@") for each in (hashes if mark == MERGED else [row.hash]))
    return {original: int(entry) if entry.isdecimal() else row.entry for original, _, entry in pairs}


def reached_by(entry: Entry) -> tuple[int, ...]:
    """Return the entries that an undo or a redo is about, or none for any other entry."""
    return entry.events[0].entries if isinstance(entry.events[0], events.Undone | events.Redone) else ()


def _foreign(store: Store, row: StoredEntry) -> Foreign:
    entry, original = row.decode(store.log.game.codec), originals(row)[0]
    amended = entry.command.entry if isinstance(entry.command, Amend) else None
    replaced = [step for step in store.timeline.displaced_by(row.entry) if step.entry == amended] if amended else []
    return Foreign(entry, original, original != row.hash, bool(store.timeline.undone_by(row.entry)), replaced)


def _reached(store: Store, number: int) -> Reached:
    foreign = _foreign(store, next(store.log.rows(number, number)))
    about = foreign.entry.command.entry if isinstance(foreign.entry.command, Amend | Retract) else number
    positions, original = store.timeline.positions(about), originals(next(store.log.rows(about, about)))[0]
    return Reached(
        foreign, about, original, steps_of(store, about), store.timeline.name(positions[0] - 1)[0] if positions else 0
    )
