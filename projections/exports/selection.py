"""The part of the story that an export covers, and the audience that it is for."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from ledger import Passage, Reader, World
from ledger.model import events
from ledger.model.description import Sample
from projections.narration import Line, Narrator
from projections.story import session_title
from projections.vitals import trace

_LONGEST_KEPT = 5_000  # steps


class ChronicleEntry(NamedTuple):
    """One entry's lines in a chronicle. `note` is None for players."""

    passage: Passage
    lines: list[Line]
    note: str | None


class Chapter(NamedTuple):
    heading: str
    first: Passage
    entries: Iterator[ChronicleEntry]


class Selection:
    def __init__(
        self,
        reader: Reader,
        session: int | None,
        character: str | None,
        for_players: bool,
        progress: Callable[[int], object] | None,
    ) -> None:
        self.reader = reader
        self.session = session
        self.names = () if character is None else reader.character(character, for_players=for_players).names
        self.character = self.names[-1] if self.names else None
        self.narrator = Narrator(reader, for_players=for_players)
        self.recorder = Narrator(reader, for_players=for_players, in_full=True)
        self._progress = progress
        self._unreported = 0.0
        self._kept: tuple[object, list[Passage]] = None, []
        reader.story(session=session)  # raises if there is no such session

    @property
    def title(self) -> str:
        parts = [self.narrator.text(self.reader.state(dead=False).name), self.character]
        return ": ".join(filter(None, [*parts, None if self.session is None else f"session {self.session}"]))

    def passages(self, share: float = 1) -> Iterator[Passage]:
        """Yield the selected passages and report progress. `share` is this pass's fraction of the export's work."""
        for passage in self.reader.story(session=self.session):
            yield passage
            self.advance(share)

    def advance(self, entries: float) -> None:
        whole, self._unreported = divmod(self._unreported + entries, 1)
        if self._progress and whole:
            self._progress(int(whole))

    def final_state(self) -> World:
        """Return the world as it is at the end of the selection."""
        last = next(self.reader.story(session=self.session, last=1))
        return self.reader.state(position=last.position)

    def appearances(self) -> dict[str, tuple[int, int]]:
        """Return the first and last position at which each character in the selection is named, with NPCs last."""
        found: dict[str, tuple[int, int]] = {}
        today = lru_cache(maxsize=None)(lambda name: (self.reader.ever_named(name) or self.reader.character(name)).name)
        for passage in self.reader.story(session=self.session, naming=next(iter(self.names), None)):
            known = (it.subject for it in passage.step.events if self.narrator.knows_of(it.subject, it))
            for name in map(today, filter(None, known)):
                if not self.names or today(self.names[0]) == name:
                    found[name] = found.get(name, (passage.position,))[0], passage.position
        return dict(sorted(found.items(), key=lambda item: self.narrator.is_npc(item[0])))

    def about(self, name: str, first: int, last: int) -> Iterator[Passage]:
        """Return the passages that name a character between two positions.

        Building a character's record needs them several times, so the latest result is cached if it is short.
        """
        if last - first > _LONGEST_KEPT:
            return self.reader.story(naming=name, positions=(first, last))
        if self._kept[0] != (key := (name, first, last)):
            self._kept = key, list(self.reader.story(naming=name, positions=(first, last)))
        return iter(self._kept[1])

    def vitals(self, names: Sequence[str], first: int, last: int) -> Iterator[Sample]:
        """Return samples of a character's numbers between two positions, starting from the state before `first`."""
        opening = next(self.about(names[-1], first, last)).step
        joins = any(isinstance(event, events.CharacterAdded) and event.who in names for event in opening.events)
        world = World(self.narrator.game) if joins else self.reader.state(position=first - 1)
        return trace(world, names, (event for it in self.about(names[-1], first, last) for event in it.step.events))

    def deaths(self, names: Sequence[str], so_far: int, first: int, last: int) -> range:
        """Return the numbers (from 1) of a character's deaths in the selection. They have died `so_far` by its end."""
        happened = (event for it in self.about(names[-1], first, last) for event in it.step.events) if so_far else ()
        died = sum(isinstance(it, events.Died) and it.who in names for it in happened)
        return range(so_far - died + 1, so_far + 1)

    def chapters(self, share: float = 1) -> Iterator[Chapter]:
        """Yield a chapter for each session that has anything to tell."""
        for number, passages in groupby(self.passages(share), key=lambda passage: passage.session):
            first = next(passages)
            told = filter(None, map(self._told, chain([first], passages)))  # noqa: B031
            title = session_title(first, self.narrator)
            heading = f"Session {number}{f': {title}' if title else ''}" if number else "Before the first session"
            if opening := next(told, None):
                yield Chapter(heading, first, chain([opening], told))

    def _told(self, passage: Passage) -> ChronicleEntry | None:
        headed = ("campaign-started", "session-started")
        lines = [it for it in self.narrator.lines(passage, self.names) if it.in_story and it.event not in headed]
        note = None if self.narrator.for_players else passage.note
        return ChronicleEntry(passage, lines, note) if lines or (note and not self.character) else None


@lru_cache(maxsize=256)
def real_time(recorded: str) -> str:
    return f"{datetime.fromisoformat(recorded):%Y-%m-%d %H:%M} UTC"
