"""The cache of masks: every secret name that a change to the past would otherwise have given away."""

from collections.abc import Iterable

from ledger.engine.masks import Key, key_of
from ledger.model.character import Mask
from ledger.storage.database import CampaignFile

TABLES = {"masks": "(key TEXT, hides INTEGER, name TEXT, alias TEXT, lifted_by INTEGER, PRIMARY KEY (key, hides))"}
# A mask comes back if the entry that lifted it is undone or retracted.
_IN_FORCE = """NOT EXISTS (SELECT 1 FROM timeline WHERE entry = lifted_by)
    AND NOT EXISTS (SELECT 1 FROM corrections WHERE entry = lifted_by)"""


class Masks:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def in_force(self) -> tuple[Mask, ...]:
        found = self._file.execute(f"SELECT name, alias FROM masks WHERE {_IN_FORCE} ORDER BY key, hides")
        return tuple(Mask(*row) for row in found)

    def keep(self, masks: Iterable[Mask]) -> None:
        for mask in masks:
            row = (*key_of(mask), mask.name, mask.alias)
            self._file.execute("INSERT OR REPLACE INTO masks VALUES (?, ?, ?, ?, NULL)", row)

    def lift(self, keys: Iterable[Key], entry: int) -> None:
        for key in keys:
            query = f"UPDATE masks SET lifted_by = ? WHERE key = ? AND hides = ? AND {_IN_FORCE}"
            self._file.execute(query, (entry, *key))
