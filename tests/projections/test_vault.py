import io
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

import projections
from ledger import Campaign

NAMES = ["Ann", "a/b: [c]|#1?", "CON", "a-b- -c-1-", "Zoë (the elder)", "../up", "界" * 80]


@pytest.fixture
def played(wounds):
    wounds("init --name Saga", "session start 'One] two'", *(["add", name, "--st", "9"] for name in NAMES))
    wounds("add Lurker --st 9 --hidden", "hit party la 9 --type cut --by Lurker", "rename Ann Anna", "wait 1h")
    wounds("session start", "miracle Anna", "kill Anna")
    return wounds


def pages():
    return {path.as_posix().removeprefix("vault/"): path.read_text() for path in Path("vault").rglob("*.md")}


def linked(path, text):
    tokens = (child for token in MarkdownIt().parse(text) for child in token.children or ())
    return {
        (Path("vault", path).parent / unquote(it.attrs["href"])).resolve() for it in tokens if it.type == "link_open"
    }


def assert_linked_both_ways(but=()):
    own = {path: text for path, text in pages().items() if path not in but}
    reached = set().union(*(linked(*page) for page in own.items()))
    assert reached == {Path("vault", path).resolve() for path in own}


def test_each_session_character_and_death_has_a_page_and_every_link_leads_to_one(played):
    played("export -o vault/")
    folders = [path.partition("/")[0] for path in pages()]
    assert [folders.count(it) for it in ("Index.md", "Sessions", "Characters", "Deaths")] == [1, 2, 8, 8]
    assert "# Anna (then Ann)" in pages()["Characters/Anna.md"]
    assert "Medical record" not in pages()["Characters/Lurker.md"]
    assert all(text.startswith("---\nwound-ledger: ") for text in pages().values())
    assert_linked_both_ways()


def test_exporting_again_updates_its_own_pages_and_no_others(played):
    Path("vault/Characters").mkdir(parents=True)
    theirs = {"Index.md": "mine", "Characters/Anna.md": "mine too"}
    for path, text in theirs.items():
        Path("vault", path).write_text(text)
    played("export --format vault -o vault")
    Path("vault/Characters/Copy.md").write_text(copy := pages()["Characters/Anna 2.md"])
    played("undo", "export -o vault --for-players")
    theirs["Characters/Copy.md"] = copy
    assert {path: pages()[path] for path in theirs} == theirs
    assert not any("Lurker" in path + text for path, text in pages().items() if path not in theirs)
    assert "Deaths/Death of Anna (2).md" not in pages()
    assert_linked_both_ways(but=theirs)


def test_the_library_gives_the_same_pages_as_a_zip(played):
    played("export -o vault/")
    with Campaign.open("campaign.db") as campaign:
        packed = zipfile.ZipFile(io.BytesIO(b"".join(projections.export(campaign, "vault"))))
    assert {name: packed.read(name).decode() for name in packed.namelist()} == pages()


def test_refusals(played):
    played.fails("export --format vault", "name it with -o")
    played.fails("export --format csv -o out/", "is a folder")
    played.fails("export -o vault/ --session 1", "the whole campaign")
    played.fails("export --format vault -o campaign.db", "cannot write")


@pytest.mark.parametrize("format", ["md", "html", "csv", "digest"])
def test_every_export_calls_the_renamed_by_both_names(played, format):
    assert "Anna (then Ann)" in played(f"export --format {format} --session 1")
