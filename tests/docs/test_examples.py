"""Each page's examples run in order, in an empty folder.

Where a command's output is shown it must be that, with `...` for any text and with any real time. A request's answer
must have the keys that are shown.
"""

import doctest
import json
import re
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.pages import PAGES, ROOT, Block, blocks
from tests.support.server import Server

REAL_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d")


def assert_shown(shown, printed):
    wanted = REAL_TIME.sub("...", shown)
    assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


def run_commands(wounds, text):
    for example in re.split(r"^\$ wounds ", text, flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        result = wounds.attempt(line)
        assert result.code == 0, result.err
        if shown:
            assert_shown(shown, result.err + result.out)


def send(request):
    head, _, body = request.partition("\n\n")
    first, *headers = head.splitlines()
    with Server("serve") as server:
        headers = dict(header.split(": ") for header in headers)
        return server.client().request(*first.split(), headers=headers, content=body).json()


def has_examples(page):
    return any(block.language in ("console", "python") and not block.title for block in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_do_what_the_page_says(wounds, capsys, monkeypatch, page):
    shutil.copytree(ROOT / "docs/examples", "examples")
    names = {}
    for block, following in pairwise([*blocks(page), Block("", "", "")]):
        if block.folder:
            Path(block.folder).mkdir()
            monkeypatch.chdir(block.folder)
        match block.language:
            case "console":
                run_commands(wounds, block.text)
            case "python":
                exec(block.text, names)
                assert_shown(following.text if following.language == "output" else "", capsys.readouterr().out)
            case "toml" if block.file:
                with (written := Path(block.file)).open("a") as file:
                    file.write(block.text + "\n")
            case "toml" if block.replace:
                old = re.search(rf"^{block.replace} = .*?^]\n", written.read_text(), re.M | re.S)[0]
                written.write_text(written.read_text().replace(old, block.text))
            case "http":
                assert json.loads(following.text).items() <= send(block.text).items()
            case "sql":
                with closing(sqlite3.connect("query.db")) as connection:
                    rows = ["|".join(map(str, row)) for row in connection.execute(block.text)]
                assert rows == following.text.splitlines()
