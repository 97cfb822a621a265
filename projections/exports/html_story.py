"""A chronicle's lines as the items of an HTML list. A template takes 3 times as long over them."""

from collections.abc import Callable, Iterable, Iterator

from ledger.model import events
from projections.exports.chronicle import ChronicleEntry
from projections.exports.html_rows import Rows, escaped
from projections.exports.selection import real_time


class HtmlStory:
    """Writes items, and gathers the `contents`. Only the referee's items cite their rule, entry and real time."""

    def __init__(self, rows: Rows, is_npc: Callable[[str], bool]) -> None:
        self._rows, self._is_npc, self._date = rows, is_npc, ""
        self.contents: list[list[tuple[str, str]]] = []  # the anchor and heading of a session, then of its fights

    def listed(self, heading: str, *, of_a_fight: bool = False) -> str:
        """Put a heading into the contents, and return its anchor."""
        if not of_a_fight:
            self.contents.append([])
        anchor = f"p{len(self.contents)}-{len(self.contents[-1])}"
        self.contents[-1].append((anchor, heading))
        return anchor

    def in_a_round(self, entries: Iterable[ChronicleEntry]) -> str:
        return "".join([self._items(entry, [("", "")] * len(entry.lines)) for entry in entries])

    def between_fights(self, entries: Iterable[ChronicleEntry]) -> Iterator[str]:
        """Yield the items of each action, with the day and the time wherever these change."""
        day = last = None
        for entry in entries:
            leads = []
            for line in entry.lines:
                today, _, time = line.time.rpartition(" ")
                heading = "" if today == day else f'<li class="day">{escaped(today)}</li>\n'
                leads.append((heading, "" if line.at == last else f"<time>{time}</time>"))
                day, last = today, line.at
            yield self._items(entry, leads)

    def _items(self, entry: ChronicleEntry, leads: list[tuple[str, str]]) -> str:
        items, cite = [], ""
        if entry.lines and not self._rows.for_players:
            first = entry.lines[0]
            when = real_time(first.recorded).removeprefix(self._date)  # the date is given only where it changes
            self._date = f"{first.recorded[:10]} "
            cite = f"<cite>{escaped(self._rows.cite(first.rule))} · #{entry.numbers} · {when}</cite>"
        for line, (heading, time) in zip(entry.lines, leads, strict=True):
            kind = "death of-a-hero" if line.tone == "death" and self._a_hero_dies(entry, line.at) else line.tone
            items.append(f'{heading}<li class="{kind}">{time}{cite}{escaped(line.text)}</li>\n')
            cite = ""
        for note, number in entry.notes.items():
            items.append(f'<li class="aside"><cite>#{number}</cite>Referee\'s note: {escaped(note)}</li>\n')
        return "".join(items)

    def _a_hero_dies(self, entry: ChronicleEntry, at: int) -> bool:
        happened = (event for passage in entry.passages for event in passage.step.events)
        return any(isinstance(it, events.Died) and it.at == at and not self._is_npc(it.who) for it in happened)
