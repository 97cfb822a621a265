from contextlib import suppress
from pathlib import Path

import pytest

from ledger import BadFile
from wounds.cli.files import write_atomically


@pytest.fixture
def game(wounds):
    wounds("init", "add Zoë --st 20", "hit Zoë head 2", "undo")
    return wounds


@pytest.mark.parametrize(
    ("name", "start"), [("a.HTML", "<!doctype"), ("a.csv", "\ufeff"), ("a.jsonl", '{"entry":1'), ("a", "# campaign")]
)
def test_the_format_of_an_export_follows_its_files_ending(game, name, start):
    game(f"export -o {name}")
    assert Path(name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize("name", ["campaign.db", "other.db", "link.md", "campaign.db-wal", "./other.db-shm"])
def test_an_export_never_goes_over_a_campaign(game, name):
    game("-c other.db init")
    with suppress(OSError):
        Path("link.md").symlink_to("other.db")
    if name == "link.md" and not Path(name).is_symlink():
        pytest.skip("this system makes no symbolic links")
    game.fails(f"export --format md -o {name}", "never overwritten")
    assert game("verify", "-c other.db verify").startswith("Sound")


def test_an_export_that_fails_leaves_the_old_file_whole(tmp_path):
    def pieces():
        yield b"half"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "log.md").write_text("old")
    with pytest.raises(BadFile, match="No space left"):
        write_atomically(path, pieces())
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_an_import_exports_the_same_bytes_and_never_overwrites(game):
    game("export -o log.jsonl", "-c copy.db import log.jsonl")
    assert game("-c copy.db export --format jsonl").encode() == Path("log.jsonl").read_bytes()
    game.fails("import log.jsonl", "never overwritten")
    assert game.json("-c copy.db redo")["entry"] == 5


def test_the_keys_of_what_file_commands_answer(game):
    assert game.json("fork new.db") == {"file": "new.db", "entries": 4}
    assert game.json("export -o a.md") == {"format": "md", "file": "a.md", "bytes": Path("a.md").stat().st_size}
    assert game.json("export") == {"format": "md", "text": Path("a.md").read_text("utf-8")}
