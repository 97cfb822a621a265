"""What `export -o` refuses to replace."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest

TARGETS = ["a.md", "a.html", "a.csv", "a.zip", "v/", "a.txt --format digest"]
# What release 1.0 did not write.
MARKS = re.compile(r'^\*For the \w+\.\*\n\n| \(for the \w+\)|^(audience|checksum): .*\n|,"\w+"(?=\r$)', re.MULTILINE)


@pytest.fixture
def game(wounds):
    wounds("init --game 5e", "add Ann --hp 12", "add Orc --hp 15 --npc", "hit Orc 5 --by Ann", "hit Ann 3")
    return wounds


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".db"}


def refused(game, line, because):
    before = files()
    game.fails(line, because)
    assert files() == before


def unmark():
    for path, content in files().items():
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                pages = {name: archive.read(name).decode() for name in archive.namelist()}
            with zipfile.ZipFile(path, "w") as archive:
                for name, text in pages.items():
                    archive.writestr(name, MARKS.sub("", text))
        else:
            path.write_bytes(MARKS.sub("", content.decode()).encode())


@pytest.mark.parametrize("target", TARGETS)
def test_only_the_players_export_replaces_the_players(game, target):
    game(*[f"export -o {target} --for-referee"] * 2, *[f"export -o {target} --for-players"] * 2)
    refused(game, f"export -o {target} --for-referee", "was made for the players")


@pytest.mark.parametrize("format", ["html", "csv", "jsonl", "sheet --character Ann", "digest --for-referee"])
@pytest.mark.parametrize("name", ["a.md", "v/Index.md"])
def test_no_other_format_of_the_referees_does_either(game, format, name):
    game("export -o a.md --for-players", "export -o v/ --for-players")
    refused(game, f"export -o {name} --format {format}", "was made for the players")


def test_nor_does_another_campaigns_vault_join_the_players(game):
    game("export -o v/ --for-players", "-c other.db init")
    refused(game, "-c other.db export -o v/", "was made for the players")


def test_a_digest_is_the_players_unless_it_is_asked_for_the_referee(game):
    game("export -o a.md --format digest", "export -o a.md --format digest")
    refused(game, "export -o a.md", "was made for the players")


@pytest.mark.parametrize("target", ["a.md", "a.html", "a.csv", "v/", "a.txt --format digest"])
def test_no_note_or_name_passes_for_the_mark(game, target):
    marks = ["*For the players.*", "**x** (for the players)", '<p class="kicker">A ledger of wounds, for the players<']
    game(*(["note", f'x\n{mark}\n,"players"\n'] for mark in marks), ["session", "start", marks[1]])
    game(*[f"export -o {target} --for-referee"] * 2)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("since", ["note Later", "hide Orc"])
def test_an_unmarked_export_of_the_players_is_not_replaced(game, target, since):
    game("note 'He limps' --about Orc", f"export -o {target} --for-players", since)
    unmark()
    refused(game, f"export -o {target} --for-referee", "made for the players")
    game(f"export -o {target} --for-players")


def test_nor_is_one_whose_lines_cite_their_entries_as_only_the_referees_do_now(game):
    game("export -o a.md")
    unmark()
    lines = Path("a.md").read_text().splitlines(keepends=True)
    Path("a.md").write_text("".join(line for line in lines if "Orc" not in line))
    refused(game, "export -o a.md", "may have been made for the players")


@pytest.mark.parametrize("target", TARGETS[:-1])
@pytest.mark.parametrize("secrets", ["note Later", "undo 3"])
def test_an_unmarked_export_of_the_referees_is(game, target, secrets):
    game(secrets, f"export -o {target}", "hit Ann 1")
    unmark()
    assert game.json(f"export -o {target}").get("kept", []) == []
    game("add Rat --hp 1 --hidden", f"export -o {target}")


def test_a_page_without_a_checksum_is_rewritten_only_if_nothing_would_be_lost(game):
    game("export -o v/", "kill Orc")
    unmark()
    page = Path("v/Characters/Ann.md")
    page.write_text(edited := page.read_text() + "She owes me.")
    for _ in range(2):
        assert (game.json("export -o v/")["kept"], page.read_text()) == (["Characters/Ann.md"], edited)
    assert 'status: "dead"' in Path("v/Characters/Orc.md").read_text()
    refused(game, "export -o v/ --for-players", "the referee's Characters/Ann.md")


@pytest.fixture
def stale(game):
    """`backup.jsonl` has two entries that `stale.db` lacks."""
    shutil.copyfile("campaign.db", "stale.db")
    game("export -o backup.jsonl", "note one", "note two", "export -o backup.jsonl")
    return game


@pytest.mark.parametrize("own", [0, 2, 5])
@pytest.mark.parametrize("how", ["", "--format md", "--format md --for-players"])
def test_a_backup_with_entries_that_the_campaign_lacks_is_not_replaced(stale, own, how):
    stale("status", *["-c stale.db note own"] * own)
    refused(stale, f"-c stale.db export -o backup.jsonl {how}", "has 2 entries that this campaign lacks")


@pytest.mark.parametrize(
    "changed",
    [
        lambda it: b"\xef\xbb\xbf" + it.replace(b"\n", b"\r\n\r\n"),
        lambda it: b"\xff" * 30 + it[30:],
        lambda it: it.replace(b'"format":3,', b'"format": 4, "more": 1, '),
    ],
    ids=["saved on Windows", "damaged at its start", "of a later format"],
)
def test_nor_is_one_that_import_would_need_mended(stale, changed):
    Path("backup.jsonl").write_bytes(changed(Path("backup.jsonl").read_bytes()))
    refused(stale, "-c stale.db export -o backup.jsonl", "has 2 entries")
    stale("export -o backup.jsonl")


def test_nor_is_another_campaigns(stale):
    stale("-c other.db init")
    refused(stale, "-c other.db export -o backup.jsonl", "has 7 entries")


def test_entries_that_were_merged_in_are_not_lacking_until_that_is_undone(stale):
    stale("undo", "note three", "export -o backup.jsonl", "-c stale.db note own", "-c stale.db merge campaign.db")
    shutil.copyfile("backup.jsonl", "same.jsonl")
    stale("-c stale.db export -o backup.jsonl", "-c stale.db undo")
    refused(stale, "-c stale.db export -o same.jsonl", "has 4 entries")


def test_what_the_other_copy_merged_from_this_one_hides_none_of_its_own(stale):
    stale("-c stale.db note own", "merge stale.db", "export -o backup.jsonl")
    refused(stale, "-c stale.db export -o backup.jsonl", "has 2 entries")


@pytest.mark.parametrize("target", ["long.md", "long.csv", "long.html"])
def test_a_long_export_is_judged_by_its_two_ends(game, target, monkeypatch):
    monkeypatch.setattr("wounds.cli.replacing._AN_END", 20_000)
    game(*[f"note {'On and on. ' * 900}"] * 6, f"export -o {target} --for-players")
    with monkeypatch.context() as patch:
        patch.setattr("projections.exports.audience.of_document", pytest.fail)
        game.fails(f"export -o {target}", "was made for the players")
