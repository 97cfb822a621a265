"""The store, which keeps the log and its caches in sync."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from ledger.engine.entries import Entry
from ledger.engine.masks import Overlay, is_worn, key_of, lifted_by, masks_of, touches_secrets
from ledger.engine.world import World
from ledger.errors import BadFile
from ledger.model import names
from ledger.model.character import Mask
from ledger.model.events import Event, NameMasked
from ledger.storage import masks, snapshots, timeline
from ledger.storage.database import CampaignFile
from ledger.storage.log import Log

# Increase this whenever the shape of a cache or of the state changes: older caches are then rebuilt on opening.
CACHE_VERSION = 12
_DERIVED = timeline.TABLES | snapshots.TABLES | masks.TABLES
CACHES = {
    **_DERIVED,
    # `entry`: the newest entry applied to the caches that was not a plain append to the timeline.
    # `touched`: something other than this class has changed a cache.
    "cache_info": "(version INTEGER, entry INTEGER, touched INTEGER)",
}
_INDEXES = timeline.INDEXES | snapshots.INDEXES
# Triggers set `touched` on any change to a cache, and `take_in` clears it after its own. So one row covers all caches.
_ALARMS = {
    f"{table}_on_{change.lower()}": f"AFTER {change} ON {table}"
    for table in _DERIVED
    for change in ("INSERT", "UPDATE", "DELETE")
}
# Appending the newest entry to the timeline fires no trigger, so that an ordinary write need not also write
# `cache_info`. The timeline's last row is compared with the log's instead.
_ALARMS["timeline_on_insert"] += """ WHEN new.entry IS NOT (SELECT max(entry) FROM entries)
    OR new.position - 1 IS NOT (SELECT max(position) FROM timeline WHERE position != new.position)"""
_TRIGGERS = {name: f"{when} BEGIN UPDATE cache_info SET touched = 1; END" for name, when in _ALARMS.items()}
# The expected end of the SQL that defines each cache table, index, trigger and view.
_DEFINITIONS = CACHES | _INDEXES | _TRIGGERS | {"events": ""}


class _Present:
    """The cached current world, with the head of the log for which it is valid.

    `world` is as the story leaves it, and `masked` has the `overlay` of masks on it.
    """

    __slots__ = ("events_since", "head", "masked", "overlay", "position", "rollbacks", "snapshot", "world")

    def __init__(self, snapshot: int, world: World) -> None:
        self.world = self.masked = world
        self.overlay = Overlay()
        self.snapshot = self.position = snapshot
        self.events_since = 0
        self.head = (0, "")
        self.rollbacks = -1


class Store:
    """A campaign's log and caches. Call its methods inside `file.reading()` or `file.writing()`."""

    def __init__(self, file: CampaignFile, fold: Callable[[World, Iterable[Event]], None] = World.fold) -> None:
        self.file = file
        self._fold = fold
        self.log = Log(file)
        self.timeline = timeline.Timeline(file, self.log)
        self._snapshots = snapshots.Snapshots(file)
        self._masks = masks.Masks(file)
        self._present: _Present | None = None

    def present(self) -> tuple[World, int, str]:
        """Return the current world, which the caller must not change, and the newest entry's number and hash."""
        head, present = self.log.head(), self._present
        if not present or present.head != head or present.rollbacks != self.file.rollbacks:
            present = self._load(save=False)
            present.head = head
        return present.masked, *head

    def keep_answer(self, entry: int, answer: bytes) -> None:
        self.file.execute("CREATE TABLE IF NOT EXISTS answers (entry INTEGER PRIMARY KEY, answer BLOB)")
        self.file.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", (entry, answer))

    def kept_answer(self, entry: int) -> bytes | None:
        return next((row["answer"] for row in self.file.db["answers"].rows_where("entry = ?", [entry])), None)

    def world_at(self, position: int, *, from_start: bool = False) -> World:
        """Return the world just after a position of the timeline. With `from_start`, use no snapshot."""
        snapshot, world = self._snapshots.load(self.log.game, 0 if from_start else position)
        with self._folding():
            world.fold(chain.from_iterable(self.timeline.events(snapshot + 1, position)))
        return world

    def appended(self, entry: Entry, hash: str, after: World | None = None) -> None:
        """Update the caches for an entry that has been appended to the log, after a call of `present()`.

        Pass the resulting world as `after`, if it is known, to avoid applying the events again.
        """
        self.take_in(entry, after)
        assert self._present
        self._present.head = entry.entry, hash

    def take_in(self, entry: Entry, after: World | None = None) -> None:
        """Apply the log's next entry to the caches."""
        if entry.entry == 1:
            self._present = _Present(0, World(self.log.game))
        present, kept = self._present, self.timeline.apply(entry)
        if present and entry.events and type(entry.events[0]) in present.world.game.replay.appliers:
            if after and not present.overlay.borne:
                present.world = after
            else:
                self._fold(present.world, entry.events)
            self._count(present, entry.events, save=True)
            laid = [Mask(it.name, it.alias) for it in entry.events if type(it) is NameMasked]
            changed = touches_secrets(entry.events) and self._update_masks(present, entry, laid)
            if changed or not present.events_since:  # or a snapshot was saved
                self.mark_untouched()
        else:
            secrets = self._secrets(present.masked, kept) if present else []
            self._snapshots.drop_after(kept)
            present = self._load(save=True)
            exposed = [mask for mask in secrets if not is_worn(present.world, mask)]
            if exposed and not entry.rewrite:  # an undo or a redo may bring back the referee's word
                restored = (passage.step for passage in self.timeline.passages(kept + 1, self.timeline.end()))
                lifted = lifted_by(restored, present.world)
                exposed = [mask for mask in exposed if key_of(mask) not in lifted]
            self._update_masks(present, entry, exposed)
            self.file.execute("UPDATE cache_info SET entry = ?, touched = 0", (entry.entry,))
        present.masked = present.overlay.over(present.world)

    def _secrets(self, world: World, kept: int) -> list[Mask]:
        """Return the masks of those characters whom a change after the position `kept` can have touched."""
        archived = {names.fold(gone.name): gone for gone in self._snapshots.departed_after(kept)}
        gone = filter(None, (archived | world.departed).values())
        return [mask for character in world.secretive(gone) for mask in masks_of(character)]

    def _update_masks(self, present: _Present, entry: Entry, laid: list[Mask]) -> bool:
        """Keep some new masks, and lift those that an entry's own command takes off. Return whether any changed."""
        masks = self._masks.in_force()
        lifted = lifted_by(filter(None, [entry.own_step()]), present.world) if laid or masks else set()
        if changed := bool(laid) or not lifted.isdisjoint(map(key_of, masks)):
            self._masks.keep(laid)
            self._masks.lift(lifted, entry.entry)
            masks = self._masks.in_force()
        present.overlay = Overlay.of(masks, present.world)
        return changed

    def mark_untouched(self) -> None:
        self.file.execute("UPDATE cache_info SET touched = 0")

    def caches_are_current(self) -> bool:
        """Return whether the caches are complete, of this version, unaltered and up to date. It reads few rows."""
        if self.cache_version() != CACHE_VERSION:
            return False
        defined = dict(self.file.execute("SELECT name, sql FROM sqlite_master"))
        if not all(name in defined and defined[name].endswith(end) for name, end in _DEFINITIONS.items()):
            return False
        entry, touched = self.file.execute("SELECT entry, touched FROM cache_info").fetchone()
        if touched or not (end := self.timeline.end()):
            return False
        return self.log.head()[0] in (entry, self.timeline.name(end)[0])

    def cache_version(self) -> int:
        """Return the version of the caches stored in the file, or 0 if it cannot be read."""
        try:
            with self.file.explaining():
                return self.file.value("SELECT version FROM main.cache_info")
        except (BadFile, ValueError):
            return 0

    def newest_cached(self) -> int:
        """Return the newest entry applied to the caches stored in the file, or 0 if they cannot be trusted."""
        try:
            with self.file.reading():
                if self.cache_version() == CACHE_VERSION and self.file.value("SELECT touched FROM main.cache_info"):
                    return 0
                return max(self.file.value(f"SELECT max(entry) FROM main.{it}") for it in ("cache_info", "timeline"))
        except (BadFile, ValueError):
            return 0

    def make_caches(self, schema: str = "main") -> None:
        """Create empty caches. In the schema `temp` they shadow those stored in the file, which stay unchanged."""
        for name, columns in CACHES.items():
            self.file.execute(f"DROP TABLE IF EXISTS {schema}.{name}")
            self.file.execute(f"CREATE TABLE {schema}.{name} {columns}")
        for name, columns in _INDEXES.items():
            self.file.execute(f"DROP INDEX IF EXISTS {schema}.{name}")
            self.file.execute(f"CREATE INDEX {schema}.{name} ON {columns}")
        self.file.execute("INSERT INTO cache_info VALUES (?, 0, 0)", (CACHE_VERSION,))
        if schema == "main":
            for name, trigger in _TRIGGERS.items():
                self.file.execute(f"DROP TRIGGER IF EXISTS {name}")
                self.file.execute(f"CREATE TRIGGER {name} {trigger}")
            self.file.db.create_view("events", timeline.EVENTS_VIEW, replace=True)
        self._present = None

    def _load(self, *, save: bool) -> _Present:
        self._present = None
        present = _Present(*self._snapshots.load(self.log.game, self.timeline.end()))
        present.rollbacks = self.file.rollbacks
        with self._folding():
            for happened in self.timeline.events(present.snapshot + 1):
                self._fold(present.world, happened)
                self._count(present, happened, save=save)
        present.overlay = Overlay.of(self._masks.in_force(), present.world)
        present.masked = present.overlay.over(present.world)
        self._present = present
        return present

    def _count(self, present: _Present, happened: tuple[Event, ...], *, save: bool) -> None:
        present.position += 1
        present.events_since += len(happened) or 1
        if save and self._snapshots.due(present.world, present.events_since):
            self._snapshots.save(self.log.game, present.world, present.position, present.snapshot)
            present.snapshot, present.events_since = present.position, 0

    @contextmanager
    def _folding(self) -> Iterator[None]:
        try:
            yield
        except KeyError as error:
            raise BadFile(f"{self.file.path} is damaged: an event names {error}, which is not there") from None
