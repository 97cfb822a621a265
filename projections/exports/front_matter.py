"""A vault's page as a file: writing its front matter, and reading it back to see whether someone has edited it."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

import yaml

OWNER = "wound-ledger"
_PAGE = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_UNFIT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_STATUSES = ("alive", "dead", "retired")


class Page(NamedTuple):
    """A page of a vault. `facts` is its front matter with every value as text, since editors change the quotes."""

    facts: Mapping[str, object]
    body: str

    def is_at(self, path: str) -> bool:
        """Return whether an export put this page at that path. If not, someone has moved or copied it."""
        return str(self.facts[OWNER]).partition(" ")[2] == path

    def is_of(self, fingerprint: str) -> bool:
        return str(self.facts[OWNER]).partition(" ")[0] == fingerprint

    @property
    def checksum(self) -> str:
        """A hash of what the page says, which ignores blank lines, trailing spaces and the front matter's layout."""
        facts = sorted((key, value) for key, value in self.facts.items() if key != "checksum")
        return sha256(json.dumps([facts, self._lines()]).encode()).hexdigest()[:16]

    def loses_text_to(self, new: "Page | None") -> bool:
        """Return whether text that someone may have written would be lost if `new`, or nothing, took its place."""
        if "checksum" in self.facts:
            return self.facts["checksum"] != self.checksum
        if new is None:
            return True
        # Pages of release 1.0 have no checksum, and less of their text is escaped.
        lines = {line.replace("\\", "") for line in new._lines()}
        return any(line.replace("\\", "") not in lines for line in self._lines()) or any(
            new.facts.get(key) != value and not (key == "status" and value in _STATUSES)
            for key, value in self.facts.items()
        )

    def _lines(self) -> list[str]:
        return [line.rstrip() for line in self.body.split("\n") if line.strip()]


def written(facts: Mapping[str, str | int], body: str) -> str:
    """Return the text of a page, with a checksum among its facts."""
    page = Page({key: it if isinstance(it, str) else json.dumps(it) for key, it in facts.items()}, body)
    front = "".join(f"{key}: {_quoted(value)}\n" for key, value in {**facts, "checksum": page.checksum}.items())
    return f"---\n{front}---\n{body}"


def read(text: str) -> Page | None:
    """Return the page that a file's text holds, or None if no export wrote it."""
    found = _PAGE.match(text)
    if not found or OWNER not in found[1]:
        return None
    try:
        facts = yaml.load(found[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not (isinstance(facts, dict) and OWNER in facts):
        return None
    comments = [line for line in found[1].split("\n") if line.lstrip().startswith("#")]  # which YAML passes over
    return Page(facts, "\n".join([*comments, found[2]]))


def _quoted(value: object) -> str:
    """Return a value as JSON, which every version of YAML reads alike."""
    return _UNFIT_FOR_YAML.sub(lambda it: f"\\u{ord(it[0]):04x}", json.dumps(value, ensure_ascii=False))
