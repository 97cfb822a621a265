"""Finding out whom an existing export was made for."""

import re
from collections.abc import Iterable

from ledger import Reader
from projections.exports import export
from projections.exports.front_matter import Page
from projections.exports.selection import Selection
from projections.exports.vault import pages
from projections.narration import Narrator

UNKNOWN = "unknown"
_WHOM = "(players|referee)"
_CSV = r'\A"?entry\W+session\W+real_time_utc.*'
# Names and notes cannot pass for a mark: they are escaped, and come after the first mark or, in a csv, before the last.
_MARKS = re.compile(
    r'^ *<p class="kicker">A ledger of wounds(?:, for the (players))?<'
    rf"|^\*For the {_WHOM}\.\*"
    rf"|^\*\*.*\*\* \(for the {_WHOM}\)"
    rf'|{_CSV}audience"?\n(?s:.*)[,;]"?{_WHOM}"?$',
    re.MULTILINE,
)
# The exports of release 1.0 that have no mark, each with the format whose lines can show whose it is.
_UNMARKED = {
    "md": re.compile(r"^\*Played [0-9: -]+ UTC, from |^\*\*.*\*\*\n.* The party took ", re.MULTILINE),
    "csv": re.compile(rf'{_CSV}(note|author)"?\n'),
}
_OF_THE_STORY = re.compile(r"- [`*]|[0-9]+,")
_CITATION = re.compile(r" \*\(entr[^()]* UTC\)\*$", re.MULTILINE)  # which release 1.0 gave the players too


def by_its_mark(text: str) -> str | None:
    """Return whom a document says that it is for. It says so near its start or, in a csv, at its end."""
    return next(filter(None, found.groups()), "referee") if (found := _MARKS.search(text)) else None


def of_document(text: str, reader: Reader) -> str | None:
    """Return `players`, `referee` or `UNKNOWN` for a chronicle, a digest or a csv, and None for any other text.

    It is also None where it makes no difference, since the campaign keeps nothing from the players.
    """
    if marked := by_its_mark(text):
        return marked
    for format, pattern in _UNMARKED.items():
        if pattern.search(text):
            both = (b"".join(export(reader, format, for_players=it)).decode() for it in (False, True))
            return _judged(text, reader, *both)
    return None


def of_pages(found: Iterable[Page], reader: Reader) -> str | None:
    """Return whom a vault's pages are for, as `of_document` does. If any is marked as the players', they all are."""
    found = list(found)
    if marks := {str(page.facts["audience"]) for page in found if "audience" in page.facts}:
        return "players" if "players" in marks else "referee"
    if not found:
        return None
    both = ("".join(text for _, text in pages(Selection(reader, None, None, it, None))) for it in (False, True))
    return _judged("".join(page.body for page in found), reader, *both)


def _judged(text: str, reader: Reader, referees: str, players: str) -> str | None:
    """Judge an unmarked export by the lines that it shares with only one of the two that would be made today."""
    lines, secret, public = map(_story_lines, (text, referees, players))
    if lines & (public - secret):
        return "players"
    # A line that names someone who is hidden now proves nothing: the players may have known of them then.
    narrator = Narrator(reader, for_players=True)
    if any(narrator.text(line) == line for line in lines & (secret - public)):
        return "referee"
    return UNKNOWN if secret - public else None


def _story_lines(text: str) -> set[str]:
    """Return the lines that tell an event, without what an export of release 1.0 has otherwise than today's."""
    told = filter(_OF_THE_STORY.match, _CITATION.sub("", text.replace("\\", "")).splitlines())
    return {re.sub(f'(,"{_WHOM}")+$', "", line) if line[0].isdigit() else line for line in told}
