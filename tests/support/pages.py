"""The README and docs/, as the tests read them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Block(NamedTuple):
    language: str
    title: str
    text: str


def blocks(page):
    fenced = re.findall(r'^(```+)(\w+)(?: title="(.+?)")?\n(.*?)^\1', page.read_text(), re.M | re.S)
    return [Block(*each) for _, *each in fenced]
