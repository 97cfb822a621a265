"""Snapshots: the cached world at some positions of the timeline. The dead and retired are in a separate table."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from ledger.engine.game import Game
from ledger.engine.world import Departure, World
from ledger.games.catalog import stored_game
from ledger.model.character import Character
from ledger.model.fight import Fight
from ledger.model.gametime import Seconds
from ledger.model.house_rules import AnyHouseRules
from ledger.storage.database import CampaignFile
from ledger.storage.log import encode

TABLES = {
    "snapshots": "(position INTEGER PRIMARY KEY, state BLOB NOT NULL)",
    # A row holds for the snapshots from `since` up to, but not including, `until`.
    "departed": "(key TEXT, since INTEGER, until INTEGER, retired INTEGER, name TEXT, retired_at INTEGER, frozen BLOB)",
}
INDEXES = {
    "departed_by_key": "departed (key, since)",
    "departed_by_since": "departed (since)",
    "departed_by_until": "departed (retired, until)",
}
_FOREVER = 2**62
_LEAST_GAP, _GAP_PER_CHARACTER = 200, 20


_Character = TypeVar("_Character", bound=Character)


class _Snapshot(Struct, Generic[_Character], omit_defaults=True):
    name: str
    seed: int
    rules: AnyHouseRules
    clock: Seconds
    session: int
    added: int
    playing: list[_Character]
    renamed: dict[str, str]
    definition: str | None = None  # of the game, where that is no longer the one that the campaign began with
    fight: Fight | None = None


def stored_state(game: Game, table: str, text: bytes) -> Any:
    """Decode the state in the last column of a `snapshots` or `departed` row."""
    return game.codec.decode(text, _Snapshot[game.setup.character] if table == "snapshots" else game.setup.character)  # type: ignore[name-defined]


class _Archive:
    def __init__(self, file: CampaignFile, position: int) -> None:
        self._file = file
        self._position = position

    def get(self, key: str) -> Departure | None:
        query = "SELECT name, retired_at, frozen FROM departed WHERE key = ?1 AND since <= ?2 AND until > ?2"
        with self._file.reading():
            found = self._file.execute(query, (key, self._position)).fetchone()
        return found and Departure(*found)

    def starting(self, prefix: str, *, retired: bool) -> list[tuple[str, Departure]]:
        # The retired are many, so search them by name; the dead are few, so search them by the `retired` flag.
        index = "departed_by_key" if retired else "departed_by_until"
        query = f"""
            SELECT key, name, retired_at, frozen FROM departed INDEXED BY {index}
            WHERE retired = ?1 AND since <= ?2 AND until > ?2 AND key >= ?3 AND key < ?3 || char(0x10FFFF)
        """
        with self._file.reading():
            found = self._file.execute(query, (retired, self._position, prefix)).fetchall()
        return [(key, Departure(*departure)) for key, *departure in found]


class Snapshots:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def due(self, world: World, events_since: int) -> bool:
        """Return whether to take a snapshot now.

        The more characters are in play, the rarer snapshots are, which keeps them a fixed share of the file.
        """
        return events_since >= max(_LEAST_GAP, _GAP_PER_CHARACTER * len(world.playing))

    def load(self, game: Game, at_most: int) -> tuple[int, World]:
        """Return the position and world of the newest snapshot up to `at_most`, or 0 and an empty world if none."""
        query = "SELECT position, state FROM snapshots WHERE position <= ? ORDER BY position DESC LIMIT 1"
        world = World(game)
        if not (found := self._file.execute(query, (at_most,)).fetchone()):
            return 0, world
        saved: _Snapshot[Character] = stored_state(game, "snapshots", found[1])
        world.name, world.seed, world.rules = saved.name, saved.seed, saved.rules
        world.clock, world.session, world.added, world.renamed = saved.clock, saved.session, saved.added, saved.renamed
        world.game = stored_game(saved.definition) if saved.definition else game
        world.playing = {character.name: character for character in saved.playing}
        world.fight, world.archive = saved.fight, _Archive(self._file, found[0])
        return found[0], world

    def save(self, first: Game, world: World, position: int, previous: int) -> None:
        """Save a world that was built on the snapshot at `previous`, and move its dead and retired to the archive.

        `first` is the game that the campaign began with.
        """
        self.drop_after(previous)
        execute, playing = self._file.execute, list(world.playing.values())
        saved = _Snapshot(
            world.name, world.seed, world.rules, world.clock, world.session, world.added, playing, world.renamed
        )
        saved.fight = world.fight
        if world.game.definition != first.definition:
            saved.definition = world.game.definition
        execute("INSERT INTO snapshots VALUES (?, ?)", (position, encode(saved)))
        for key, gone in world.departed.items():
            execute("UPDATE departed SET until = ? WHERE key = ? AND until = ?", (position, key, _FOREVER))
            if gone:
                row = (key, position, _FOREVER, gone.retired_at is not None, *gone)
                execute("INSERT INTO departed VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        world.departed, world.archive = {}, _Archive(self._file, position)

    def departed_after(self, position: int) -> list[Departure]:
        """Return the dead and the retired who were archived after a position, as the newest snapshot has them."""
        query = (
            "SELECT name, retired_at, frozen FROM departed INDEXED BY departed_by_since WHERE since > ? AND until = ?"
        )
        return [Departure(*row) for row in self._file.execute(query, (position, _FOREVER))]

    def drop_after(self, position: int) -> None:
        execute = self._file.execute
        execute("DELETE FROM snapshots WHERE position > ?", (position,))
        execute("DELETE FROM departed WHERE since > ?", (position,))
        query = "UPDATE departed SET until = ?1 WHERE retired IN (0, 1) AND until > ?2 AND until < ?1"
        execute(query, (_FOREVER, position))
