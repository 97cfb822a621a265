import io
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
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
    played("undo", "retract 10", "export -o vault")
    theirs["Characters/Copy.md"] = copy
    assert {path: pages()[path] for path in theirs} == theirs
    assert "Characters/Lurker.md" not in pages()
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


def resaved(text):
    """As an editor writes a page back: other quotes, another order, Windows' line ends and a byte order mark."""
    _, front, body = text.split("---\n", 2)
    front = yaml.safe_dump(yaml.safe_load(front), allow_unicode=True, width=30)
    return f"\ufeff---\n{front}---\n{body}\n".replace("\n", "\r\n").encode()


def test_a_page_is_known_however_its_front_matter_is_laid_out(played):
    played("add 'no: \ufffe' --st 9", "export -o vault/")
    for path, text in (before := pages()).items():
        Path("vault", path).write_bytes(resaved(text))
    played("note Later --about Anna")
    assert played.json("export -o vault/")["kept"] == []
    assert (pages().keys(), "Later" in pages()["Characters/Anna.md"]) == (before.keys(), True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Deaths", "She owes me.\n\n## Deaths"),
        ("left arm", "sword arm"),
        ("npc: false", "npc: false\ntags:\n  - hero"),
        ("npc: false", "npc: false\n# ask Kim"),
        ('status: "dead"', "status: missing"),
    ],
)
def test_an_edited_page_is_left_alone_and_the_answer_says_so(played, old, new):
    played("export -o vault/")
    before = pages()
    Path("vault/Characters/Anna.md").write_text(edited := before["Characters/Anna.md"].replace(old, new))
    said = played("note Later --about Anna", "export -o vault/")
    assert "Left alone, to keep what may be your own text: Characters/Anna.md." in said
    assert (pages().keys(), pages()["Characters/Anna.md"]) == (before.keys(), edited)
    assert "Later" in pages()["Sessions/Session 2.md"]


def test_an_edited_page_stays_when_the_story_no_longer_has_it(played):
    played("export -o vault/")
    page = Path("vault/Deaths/Death of Anna (2).md")
    page.write_text(edited := page.read_text() + "A fine funeral.")
    played("undo")
    answer = played.json("export -o vault/")
    assert (answer["kept"], answer["removed"], page.read_text()) == (["Deaths/Death of Anna (2).md"], 0, edited)


def test_a_name_that_changes_only_its_case_takes_neither_an_edited_page_nor_another_file(wounds):
    wounds("init", "add ann --st 9", "add bob --st 9", "export -o vault/", "undo 2", "add Ann --st 9", "add Bob --st 9")
    mine = {"Characters/ann.md": pages()["Characters/ann.md"] + "Mine.", "Characters/Bob.md": "Mine too."}
    for path, text in mine.items():
        Path("vault", path).write_text(text)
    wounds("export -o vault/")
    assert {path: Path("vault", path).read_text() for path in mine} == mine


def test_the_players_vault_replaces_the_referees_only_if_nothing_of_that_stays(played):
    played("export -o vault/")
    page, before = Path("vault/Characters/Lurker.md"), pages()
    page.write_text(page.read_text() + "The mayor's son.")
    Path("vault/Copy.md").write_text(before["Index.md"])
    played.fails("export -o vault/ --for-players", "the referee's Characters/Lurker.md and Copy.md")
    assert pages()["Index.md"] == before["Index.md"]
    page.unlink()
    Path("vault/Copy.md").unlink()
    played("export -o vault/ --for-players")
    assert not any("Lurker" in path + text for path, text in pages().items())


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("a #tag, #y1984 and #9lives (#é)", r"a \#tag, \#y1984 and \#9lives (\#é)"),
        ("Half %%gone%% now", r"Half \%\%gone\%\% now"),
        ("a ==bright== one", r"a \=\=bright\=\= one"),
        ("the end ^37066d", r"the end \^37066d"),
        ("C# in #1984: 50% of x^2 = 8", "C# in #1984: 50% of x^2 = 8"),
    ],
)
def test_obsidians_own_markup_is_escaped(wounds, text, escaped):
    wounds("init", "session start", ["note", text], "export -o vault/")
    assert f"Note: {escaped} *(entry 3" in pages()["Sessions/Session 1.md"]
