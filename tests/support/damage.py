"""Harm done to a campaign file behind the ledger's back."""

import sqlite3
from contextlib import closing


def tamper(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for trigger in ("entries_never_change", "entries_never_go"):
            connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        for statement in statements:
            connection.execute(statement)
