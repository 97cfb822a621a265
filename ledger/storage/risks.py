"""The cache of the risks that recent writes took long to work out, for the commands that follow in other processes."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256

from ledger.storage.database import CampaignFile
from ledger.storage.store import CACHE_VERSION

_MOST_ROWS = 100


def kept_risks(file: CampaignFile) -> dict[bytes, bytes]:
    """Return each answer by the digest of its state. A row that is damaged, or from another release, is left out."""
    with suppress(sqlite3.Error):  # most campaigns have no such table
        rows = file.execute("SELECT state, answer, seal FROM risks").fetchall()
        return {state: answer for state, answer, seal in rows if seal == _seal(state, answer)}
    return {}


def keep_risks(file: CampaignFile, answers: Mapping[bytes, bytes]) -> None:
    """Add some answers, inside a write transaction. The oldest make room for them."""
    newest = list((kept_risks(file) | dict(answers)).items())[-_MOST_ROWS:]
    file.execute("DROP TABLE IF EXISTS risks")  # which also mends one that is damaged
    file.execute("CREATE TABLE risks (state BLOB, answer BLOB, seal BLOB)")
    for state, answer in newest:
        file.execute("INSERT INTO risks VALUES (?, ?, ?)", (state, answer, _seal(state, answer)))


def _seal(state: object, answer: object) -> bytes:
    return sha256(repr((CACHE_VERSION, state, answer)).encode()).digest()
