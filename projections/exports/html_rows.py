"""Lines as the rows of an HTML table. They are most of an export, and a template takes 3 times as long over them."""

import html
from collections.abc import Iterable

from ledger.engine.rulebook import Rule, Rulebook
from ledger.model import names
from projections.exports.selection import real_time
from projections.narration import Line


class Rows:
    """Writes rows, and notes the rules that they cite. The players' have no entry numbers or real times."""

    def __init__(self, *, for_players: bool) -> None:
        self.for_players = for_players
        self._cited: dict[str, str] = {}  # each rule's id, and the same as HTML

    def one(self, line: Line, *, new: bool) -> str:
        """Return a line's row. One that is `new`, being the first of its entry or its second, says which these are."""
        text = f"† {escaped(line.text)}" if line.tone == "death" else escaped(line.text)
        rule = self._cited.get(line.rule) or self._cited.setdefault(line.rule, escaped(line.rule))
        if not new:
            return f'<tr class="{line.tone}"><td></td><td>{text}</td><td>{rule}</td></tr>\n'
        source = rule if self.for_players else f"{rule} · #{line.entry} · {real_time(line.recorded)}"
        return f'<tr class="{line.tone} new"><td>{escaped(line.time)}</td><td>{text}</td><td>{source}</td></tr>\n'

    def many(self, lines: Iterable[Line]) -> str:
        rows, last = [], None
        for line in lines:
            rows.append(self.one(line, new=last != (line.at, line.entry)))
            last = line.at, line.entry
        return "".join(rows)

    def cite(self, rule: str) -> str:
        """Note a rule that the page names elsewhere, and return its id."""
        self._cited.setdefault(rule, escaped(rule))
        return rule

    def key(self, rulebook: Rulebook) -> list[Rule]:
        """Return the rules that have been cited, in the rulebook's order."""
        return [rulebook.rule_of(id) for id in sorted(filter(None, self._cited), key=rulebook.place_of)]


def printable(value: object) -> object:
    return names.UNPRINTABLE.sub("\ufffd", value) if type(value) is str and not value.isprintable() else value


def escaped(text: str) -> str:
    """Escape text that stands between tags, where quotes are harmless."""
    if not text.isprintable():
        text = names.UNPRINTABLE.sub("\ufffd", text)
    return html.escape(text, quote=False) if "<" in text or "&" in text or ">" in text else text
