import re
import subprocess
import sys

import pytest

from ledger.games.language.compiling import functions
from ledger.games.language.json_schema import json_schema
from projections.exports.spreadsheet import COLUMNS
from tests.support.pages import PAGES, ROOT
from tests.support.shell import every_command


def text(name):
    return (ROOT / name).read_text()


def test_the_generated_pages_are_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/reference.py", tmp_path], check=True)
    made = {str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("*.*")}
    assert (len(made), [name for name in made if made[name] != text(f"docs/{name}")]) == (15, []), "run scripts/docs"


def test_every_key_of_a_games_file_says_what_it_means():
    keys = {(name, key): it for name, each in json_schema()["$defs"].items() for key, it in each["properties"].items()}
    assert [key for key, it in keys.items() if "description" not in it] == [], "put a docstring under it in schema.py"
    assert keys["StateSpec", "while"]["description"].startswith("It holds exactly while")  # inherited, and renamed


def test_every_function_of_a_formula_is_documented():
    assert [name for name in functions.FUNCTIONS if f"`{name}(" not in text("docs/writing/language.md")] == []


def test_every_command_and_column_is_documented():
    assert [name for name, _ in every_command() if f"### {name}\n" not in text("docs/reference/commands.md")] == []
    assert [column for column in COLUMNS if f"`{column}`" not in text("docs/building/formats.md")] == []


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in text("README.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_page_that_the_source_names_exists():
    sources = (path for folder in ("ledger", "projections", "scripts") for path in (ROOT / folder).rglob("*"))
    texts = (path.read_text() for path in sources if path.is_file() and path.suffix in ("", ".py", ".toml", ".js"))
    named = {name for each in texts for name in re.findall(r"docs/[\w/-]+\.md", each)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
