"""The story as the Markdown, HTML and vault exports tell it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from ledger import Passage
from projections.exports.selection import Selection
from projections.fights import Muster
from projections.narration import Line
from projections.story import session_title


class ChronicleEntry(NamedTuple):
    """One entry's lines in a chronicle. `note` is None for players."""

    passage: Passage
    lines: list[Line]
    note: str | None


class Chapter(NamedTuple):
    heading: str
    first: Passage
    entries: Iterator[ChronicleEntry]


def chapters(
    selection: Selection, share: float = 1, also: Callable[[Passage], object] | None = None
) -> Iterator[Chapter]:
    """Yield a chapter for each session that has anything to tell."""
    for number, passages in groupby(selection.passages(share, also), key=lambda passage: passage.session):
        first = next(passages)
        told = filter(None, map(partial(_told, selection), chain([first], passages)))  # noqa: B031
        title = session_title(first, selection.narrator)
        heading = f"Session {number}{f': {title}' if title else ''}" if number else "Before the first session"
        if opening := next(told, None):
            yield Chapter(heading, first, chain([opening], told))


def title_of_part(selection: Selection) -> str | None:
    """Return the title of the one session or fight that is selected, if it has any."""
    if "-" in (selection.fight or selection.session or "-"):
        return None
    if selection.fight:
        return Muster(selection.narrator, list(selection.story())).title
    return session_title(next(selection.story()), selection.narrator)


def _told(selection: Selection, passage: Passage) -> ChronicleEntry | None:
    narrator, headed = selection.narrator, ("campaign-started", "session-started")
    lines = [it for it in narrator.lines(passage, selection.names, aloud=True) if it.event not in headed]
    note = None if narrator.for_players else passage.note
    return ChronicleEntry(passage, lines, note) if lines or (note and not selection.character) else None
