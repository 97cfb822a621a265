"""The log's table, and the versions of its format."""

from ledger.errors import BadFile

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"WLDG")

LOG_SCHEMA = """
CREATE TABLE entries (
    entry INTEGER PRIMARY KEY,
    format INTEGER NOT NULL,
    recorded TEXT NOT NULL,
    command TEXT NOT NULL,
    note TEXT,
    events TEXT NOT NULL,
    rewrite TEXT,
    key TEXT,
    request TEXT,
    hash TEXT NOT NULL
);
CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
-- INSERT OR REPLACE would slip past the two above.
CREATE TRIGGER entries_only_grow BEFORE INSERT ON entries
    WHEN new.entry != coalesce((SELECT max(entry) FROM entries), 0) + 1
        OR EXISTS (SELECT 1 FROM entries WHERE key = new.key)
    BEGIN SELECT raise(ABORT, 'the log is append-only'); END;
"""
# The statement that upgrades a file to each format from the one before. Stored rows are never rewritten.
UPGRADES = {2: "ALTER TABLE entries ADD COLUMN action INTEGER", 3: "ALTER TABLE entries ADD COLUMN author TEXT"}


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise BadFile(f"{what} has format {version}, and this Wound Ledger reads up to {FORMAT}: upgrade it")
