"""Finding where two copies of one campaign parted, and reading what the other has since."""

from bisect import bisect_left
from typing import NamedTuple

from ledger.engine.entries import Entry, Step
from ledger.errors import BadFile, Invalid, Refused
from ledger.model import events, limits
from ledger.model.commands.corrections import Amend, Retract
from ledger.storage.log import StoredEntry
from ledger.storage.store import Store
from ledger.timeline.changes import steps_of

# A merged entry's `request` is this, then the hash of the original. So no merge, in either direction, copies it twice.
MERGED = "merged"


class Foreign(NamedTuple):
    """An entry of the other copy. `original` is the hash that it was first written with, in whichever copy.

    An amend has the steps that it `replaced`.
    """

    entry: Entry
    original: str
    is_a_copy: bool
    undone: bool
    replaced: list[Step]


class Reached(NamedTuple):
    """An entry that the other copy has undone or redone, and what its story now has for the entry that it is about.

    That is `steps`, if any, which come after the entry `after`. `original` is the hash of that entry, `about`.
    """

    foreign: Foreign
    about: int
    original: str
    steps: list[Step]
    after: int


class Branch(NamedTuple):
    """The other copy's `entries` after `parted`, the last that both have."""

    parted: int
    entries: list[Foreign]
    reached: dict[int, Reached]


def branch_of(theirs: Store, ours: Store) -> Branch:
    """Read what another copy has since the two parted. Raises `Refused` if it is another campaign altogether."""
    both = range(1, min(theirs.log.head()[0], ours.log.head()[0]) + 1)
    parted = bisect_left(both, True, key=lambda entry: theirs.log.hash_of(entry) != ours.log.hash_of(entry))
    if not parted:
        raise Refused(f"{theirs.file.path} is another campaign, and not a copy of this one: their first entries differ")
    if theirs.log.head()[0] - parted > limits.CORRECTION_ENTRIES:
        raise Invalid(f"a copy can be {limits.CORRECTION_ENTRIES:,} entries ahead at the most")
    branch, previous = Branch(parted, [], {}), theirs.log.hash_of(parted) or ""
    for row in theirs.log.rows(parted + 1):
        if (previous := row.hashed_after(previous)) != row.hash:
            raise BadFile(f"{theirs.file.path} is damaged at entry {row.entry}: see `verify` and `fork --at`")
        branch.entries.append(foreign := _foreign(theirs, row))
        branch.reached.update((number, _reached(theirs, number)) for number in reached_by(foreign.entry))
    return branch


def originals(row: StoredEntry) -> list[str]:
    """Return the hashes of the entries that a row stands for: its own, unless a merge wrote it."""
    mark, *hashes = (row.request or "-").split()
    return hashes if mark == MERGED else [row.hash]


def reached_by(entry: Entry) -> tuple[int, ...]:
    """Return the entries that an undo or a redo is about, or none for any other entry."""
    return entry.events[0].entries if isinstance(entry.events[0], events.Undone | events.Redone) else ()


def own_step(entry: Entry) -> Step | None:
    """Return the step that an entry put into the story: its own, or that of the command that it inserted or amended."""
    if entry.rewrite is None:
        return Step(entry.entry, entry.command, entry.events)
    own = entry.command.entry if isinstance(entry.command, Amend) else entry.entry
    return next((step for step in entry.rewrite.steps if isinstance(step, Step) and step.entry == own), None)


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
