"""A full disk, a read-only file, Ctrl-C, a closed pipe: a clear message from a real process, and no damage."""

import os
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from ledger import BadFile
from tests.support.shell import PROGRAM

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
        assert sorted(path.name for path in Path().iterdir() if not path.name.endswith(("-wal", "-shm"))) == names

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
    file.execute(f"PRAGMA max_page_count = {file.value('PRAGMA page_count')}")
    with pytest.raises(BadFile, match="the disk is full: nothing was written"):
        table.given(f"note '{'lore ' * 1000}'")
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


def test_a_read_only_file_can_be_read_but_not_written(unharmed, start, unprivileged, game):
    expected = game("status")
    Path("campaign.db").chmod(0o444)
    reader = start("status", program=unprivileged)
    assert (reader.communicate(), reader.returncode) == ((expected, ""), 0)
    unharmed(start("note", "x", program=unprivileged), 1, "is read-only, or the -shm or -wal file beside it is")


def test_a_read_only_folder_is_named_as_the_cause(unharmed, start, unprivileged):
    Path().chmod(0o555)
    reader = start("status", program=unprivileged)
    reader.wait()
    Path().chmod(0o755)
    unharmed(reader, 1, "is in a read-only folder")


def is_being_written():
    with closing(sqlite3.connect("campaign.db", timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def heed_ctrl_c():
    """Tests that run in the background would pass on that it is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_in_the_middle_of_a_run(unharmed, start):
    process = start("run", "-", preexec_fn=heed_ctrl_c)
    process.stdin.write("hit Ida chest 0\n" * 5_000)
    process.stdin.close()
    seen = 0
    while seen < 3 and process.poll() is None:  # opening the file takes the lock too, for a moment
        seen = seen + 1 if is_being_written() else 0
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    unharmed(process, 130, "interrupted. The campaign is unharmed")


def test_ctrl_c_while_waiting_for_another_writer(unharmed, start):
    with closing(sqlite3.connect("campaign.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        process = start("run", "-", preexec_fn=heed_ctrl_c)
        process.stdin.write("turn\n" + "# a comment\n" * 10_000)  # more than a pipe holds, so it has begun
        process.stdin.close()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        process.wait(30)  # with the lock still held
    unharmed(process, 130, "interrupted")


def test_ctrl_c_in_the_middle_of_an_import(unharmed, start):
    process = start("-c", "copy.db", "import", "-", preexec_fn=heed_ctrl_c)
    process.stdin.write(Path("log.jsonl").read_text())  # more than a pipe holds, so it has begun
    process.send_signal(signal.SIGINT)
    unharmed(process, 130, "interrupted")


@pytest.mark.parametrize("line", ["export --format jsonl", "export --format html", "log"])
def test_a_pipe_that_is_closed_early(unharmed, start, line):
    process = start(*line.split())
    process.stdout.read(10)
    process.stdout.close()
    unharmed(process, 141, "the output was closed early")
