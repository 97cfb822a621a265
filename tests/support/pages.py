"""The README and docs/, as the tests read them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


class Block(NamedTuple):
    language: str
    title: str
    text: str
    file: str = ""  # one to add it to
    replace: str = ""  # or the first key of this name, in the last such file
    folder: str = ""  # a new one to go on in


def blocks(page):
    fenced = re.findall(r'^(```+)(\w+)(?: (\w+)="(.+?)")?\n(.*?)^\1', page.read_text(), re.M | re.S)
    return [Block(it, text=text, **{"title": "", key or "title": value}) for _, it, key, value, text in fenced]
