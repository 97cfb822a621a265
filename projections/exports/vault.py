"""The vault export: linked Markdown pages for Obsidian or a wiki, with one for each session, character and death."""

import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from ledger import Character, Invalid
from ledger.model import names
from ledger.model.progress import counted
from projections.exports import front_matter
from projections.exports.chronicle import Chapter, Interlude, ToldFight, chapters
from projections.exports.markdown import chapter, escape
from projections.exports.selection import Selection
from projections.narration import Line

_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]%\x00-\x1f\x7f]+')  # in a file's name on some system, or in a link
_RESERVED = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?", re.IGNORECASE)  # on Windows
_LONGEST_NAME = 150  # bytes


def zipped(selection: Selection) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, text in pages(selection):
            archive.writestr(path, text)
    return packed.getvalue()


def pages(selection: Selection, is_taken: Callable[[str], bool] = lambda path: False) -> Iterator[tuple[str, str]]:
    """Return each page's path and text. A page gets another name where `is_taken` says that its own is someone's."""
    if selection.part_in_words or selection.character:
        raise Invalid("a vault is of the whole campaign: it has a page for each session and for each character")
    return _Vault(selection, is_taken).pages()


class _Vault:
    def __init__(self, selection: Selection, is_taken: Callable[[str], bool]) -> None:
        self._selection, self._narrator, self._is_taken = selection, selection.narrator, is_taken
        self._paths: dict[object, str] = {}
        self._used: set[str] = set()
        self._records: dict[str, list[tuple[int, Line]]] = defaultdict(list)  # by today's name, each with its session
        self._present: dict[int, dict[str, None]] = defaultdict(dict)  # who is named in each session
        self._sessions: dict[int, str] = {}  # their links
        self._fights: list[str] = []
        self._index = self._path("index", "", "Index")

    def pages(self) -> Iterator[tuple[str, str]]:
        self._selection.medical_records = self._file
        yield from map(self._session_page, chapters(self._selection))
        heroes, npcs, deaths = list[str](), list[str](), list[str]()
        party = (self._selection.character_today(name) for name in self._records if not self._narrator.is_npc(name))
        self._selection.search((it.name, n, death.at) for it in party for n, death in enumerate(it.deaths, 1))
        for name in counted("Writing the records", self._records):
            character = self._narrator.character(self._selection.character_today(name))
            own = [self._death_page(name, n) for n in range(1, len(character.deaths) + 1)]
            links = [self._link(self._paths[name, n]) for n in range(1, len(own) + 1)]
            yield from [*own, self._character_page(name, character, links)]
            (npcs if self._narrator.is_npc(name) else heroes).append(self._character_link(name))
            deaths += links
        story = {"Sessions": self._sessions.values(), "Fights": self._fights}
        lists = {**story, "The party": heroes, "Deaths": deaths, "NPCs": npcs}
        text = "".join(_section(title, links) for title, links in lists.items()).replace("](../", "](")
        yield self._page(self._index, self._selection.title, text, type="index")

    def _file(self, who: str, line: Line, session: int) -> None:
        record = self._records[name := self._selection.today(who)]
        self._present[session][name] = None
        if line.event != "character-added":
            record.append((session, line))

    def _session_page(self, told: Chapter) -> tuple[str, str]:
        number = told.first.session
        path = self._path(number, "Sessions", f"Session {number}" if number else told.heading)
        self._sessions[number] = self._link(path, told.heading)
        parts = (self._indexed(part, path) for part in told.parts)
        text = "".join(chapter(told._replace(parts=parts), self._selection, level=2))
        text += _section("Characters", map(self._character_link, self._present.pop(number, ())))
        return self._page(path, told.heading, text, type="session", session=number, played=told.first.recorded[:10])

    def _indexed(self, part: ToldFight | Interlude, path: str) -> ToldFight | Interlude:
        if isinstance(part, ToldFight):
            self._fights.append(f"{self._link(path, part.heading)}. {escape(part.summary.outcome)}")
        return part

    def _character_page(self, name: str, character: Character, deaths: list[str]) -> tuple[str, str]:
        npc, session = self._narrator.is_npc(name), None
        text = "" if npc and self._narrator.for_players else f"\n{escape(character.sheet.in_words())}\n"
        text += _section("Deaths", deaths) + ("\n## Medical record\n" if self._records[name] else "")
        for number, line in self._records[name]:
            if number != session:
                text += f"\n### {self._sessions.get(session := number, f'Session {number}')}\n\n"
            text += f"- `{line.time}` {escape(line.text)}\n"
        status = "dead" if character.death else "alive" if character.retired_at is None else "retired"
        title = self._selection.with_former(name)
        return self._page(self._character_path(name), title, text, type="character", npc=npc, status=status)

    def _death_page(self, name: str, number: int) -> tuple[str, str]:
        reader, called = self._selection.reader, self._narrator.called(name)
        report = self._selection.autopsy(name, number)
        title = f"Death of {called}" + (f" ({number})" if number > 1 else "")
        session = self._sessions.get(reader.steps_of(report.entry)[-1].session)
        text = f"\n{escape(report.summary)}{' A miracle has since undone it.' * report.revived}\n"
        text += _section("The chain of events", (f"`{it.time}` {escape(it.text)}" for it in report.outline))
        text += _section("Missed chances", (escape(it.text) for it in report.chances))
        text += _section("See also", filter(None, [self._character_link(name), session]))
        facts = {"character": called, "cause": report.cause, "time": self._narrator.voice.moment(report.at)}
        return self._page(self._path((name, number), "Deaths", title), title, text, type="death", **facts)

    def _page(self, path: str, title: str, text: str, **facts: str | int) -> tuple[str, str]:
        selection = self._selection
        front = {front_matter.OWNER: f"{selection.fingerprint} {path}", "audience": selection.audience, "title": title}
        home = "" if path == self._index else f"\n{self._link(self._index, selection.title)}\n"
        return path, front_matter.written({**front, **facts}, f"\n# {escape(title)}\n{text}{home}")

    def _character_path(self, name: str) -> str:
        return self._path(("character", name), "Characters", self._narrator.called(name))

    def _character_link(self, name: str) -> str:
        return self._link(self._character_path(name), self._selection.with_former(name))

    def _link(self, path: str, text: str | None = None) -> str:
        """Return a link from a page in one of the folders."""
        shown = escape(text or path.rpartition("/")[2].removesuffix(".md"))
        return "[{}](../{})".format(re.sub(r"(?<!\\)\]", r"\\]", shown), quote(path))

    def _path(self, key: object, folder: str, title: str) -> str:
        """Return a page's path, which no other has even where letter case is ignored."""
        if key not in self._paths:
            stem = f"{folder}/{_safe(title)}".removeprefix("/")
            tries = (f"{stem}{f' {number}' if number > 1 else ''}.md" for number in count(1))
            free = (it for it in tries if it.casefold() not in self._used and not self._is_taken(it))
            self._paths[key] = next(free)
            self._used.add(self._paths[key].casefold())
        return self._paths[key]


def _safe(title: str) -> str:
    name = _UNFIT.sub("-", unicodedata.normalize("NFC", names.UNPRINTABLE.sub("-", title)))
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" .") or "unnamed"
    return f"_{name}" if _RESERVED.fullmatch(name) else name


def _section(title: str, items: Iterable[str]) -> str:
    listed = "".join(f"- {item}\n" for item in items)
    return listed and f"\n## {title}\n\n{listed}"
