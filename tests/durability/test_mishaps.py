"""A full disk, a read-only file, Ctrl-C, a closed pipe: a clear message from a real process, and no damage."""

import os
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from ledger import BadFile
from tests.support.damage import crashed_under_an_earlier_release, is_locked, tamper
from tests.support.shell import PROGRAM, heed_signals

LORE = "".join(f"note '{'lore ' * 1000}'\n" for _ in range(100))


@pytest.fixture
def unharmed(game):
    """Asserts that a process ended with one clear line, and left the folder's files as they were."""
    Path("lore.txt").write_text(LORE)
    game("run lore.txt", "export -o log.jsonl")
    names = sorted(path.name for path in Path().iterdir())

    def unharmed(process, code, because):
        complaint = process.stderr.read()
        assert (process.wait(), because in complaint, complaint.count("\n")) == (code, True, 1), complaint
        assert game("verify", "export --format jsonl") == Path("log.jsonl").read_text()
        assert sorted(path.name for path in Path().iterdir()) == names

    return unharmed


def no_room():
    """No file may pass 100 kB: to the writer, a disk that fills up in the middle of its work."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("run lore.txt", "is the disk full? Nothing was written"),
        ("-c copy.db import log.jsonl", "is the disk full?"),
        ("fork copy.db", "is the disk full?"),
        ("export --format md -o log.jsonl", "cannot write log.jsonl"),
    ],
)
def test_a_disk_that_fills_up(unharmed, start, line, because):
    unharmed(start(*line.split(), preexec_fn=no_room), 1, because)


def test_sqlites_own_report_of_a_full_disk_is_put_in_plain_words(table):
    file = table.campaign._store.file
    with pytest.raises(BadFile, match="the disk is full: nothing was written"), table.campaign.transaction():
        file.execute(f"PRAGMA max_page_count = {file.value('PRAGMA page_count')}")
        table.given(f"note '{'lore ' * 1000}'")
    with file.reading():
        file.execute("PRAGMA max_page_count = 100000")
    assert table.entry("note 'There is room again'") == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full to send the output to")
def test_output_to_a_full_disk(unharmed, start):
    with Path("/dev/full").open("w") as full:
        unharmed(start("export", stdout=full), 74, "No space left on device")


@pytest.fixture
def unprivileged():
    """`wounds`, bound by file permissions, which root otherwise is not."""
    if os.geteuid():
        return PROGRAM
    if not shutil.which("setpriv"):
        pytest.skip("root can write to any file, and there is no setpriv to take that from it")
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all", *PROGRAM]


@contextmanager
def read_only(path):
    mode = path.stat().st_mode
    path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        path.chmod(mode)


@pytest.mark.parametrize("locked", ["campaign.db", "."])
@pytest.mark.parametrize("caches", ["sound", "emptied"])
def test_a_read_only_file_or_folder_can_be_read_but_not_written(unharmed, start, unprivileged, game, locked, caches):
    lines = ["status", "history Ida", "log", "export --format jsonl", "export --format html"]
    expected = [(game(line), "") for line in lines]
    if caches == "emptied":
        tamper("campaign.db", "DELETE FROM timeline")
    with read_only(Path(locked)):
        readers = [start(*line.split(), program=unprivileged) for line in lines]
        assert [reader.communicate() for reader in readers] == expected
        (writer := start("note", "x", program=unprivileged)).wait()
    assert not list(Path().glob("campaign.db-*"))
    game("status")
    unharmed(writer, 1, "is read-only, or its folder is")


def test_entries_in_a_wal_file_are_never_passed_over_in_a_read_only_folder(game, start, unprivileged):
    Path("copy").mkdir()
    crashed_under_an_earlier_release("campaign.db", "copy/campaign.db", "the newest")
    with read_only(Path("copy")):
        out, err = start("-c", "copy/campaign.db", "log", program=unprivileged).communicate()
    assert "the newest" in out or "its folder writable after a crash" in err


def test_ctrl_c_in_the_middle_of_a_run(unharmed, start):
    process = start("run", "-", preexec_fn=heed_signals)
    process.stdin.write("hit Ida chest 0\n" * 5_000)
    process.stdin.close()
    seen = 0
    while seen < 3 and process.poll() is None:  # opening the file takes the lock too, for a moment
        seen = seen + 1 if is_locked("campaign.db") else 0
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    unharmed(process, 130, "interrupted. The campaign is unharmed")


def test_ctrl_c_while_waiting_for_another_writer(unharmed, start):
    with closing(sqlite3.connect("campaign.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        process = start("run", "-", preexec_fn=heed_signals)
        process.stdin.write("turn\n" + "# a comment\n" * 10_000)  # more than a pipe holds, so it has begun
        process.stdin.close()
        assert "waiting for another program" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        process.wait(30)  # with the lock still held
    unharmed(process, 130, "interrupted")


def test_ctrl_c_in_the_middle_of_an_import(unharmed, start):
    process = start("-c", "copy.db", "import", "-", preexec_fn=heed_signals)
    process.stdin.write(Path("log.jsonl").read_text())  # more than a pipe holds, so it has begun
    process.send_signal(signal.SIGINT)
    unharmed(process, 130, "interrupted")


@pytest.mark.parametrize("line", ["export --format jsonl", "export --format html", "log", "replay --json"])
def test_a_read_whose_pipe_is_closed_early_ends_quietly(unharmed, start, line):
    process = start(*line.split())
    process.stdout.read(10)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_an_import_leaves_nothing(unharmed, start, number):
    process = start("-c", "copy.db", "import", "-", preexec_fn=heed_signals)
    process.stdin.write(Path("log.jsonl").read_text())
    process.send_signal(number)
    unharmed(process, 128 + number, "interrupted")


@pytest.mark.parametrize("then", ["status", "export -o chronicle.md", "fork other.db"])
def test_the_draft_of_a_killed_program_is_cleared_away_and_that_of_a_live_one_is_not(unharmed, game, start, then):
    importers = [start("-c", f"copy{n}.db", "import", "-") for n in range(2)]
    for each in importers:
        each.stdin.write(Path("log.jsonl").read_text())  # more than a pipe holds, so it has begun
    killed, live = importers
    killed.kill()
    killed.wait()
    Path(".wounds-mine.tmp").write_text("not ours")
    game(then)
    assert len(list(Path().glob(".wounds-*"))) == 2
    assert live.communicate()[0].startswith("Made copy1.db")
    assert [path.name for path in Path().glob(".wounds-*")] == [".wounds-mine.tmp"]
