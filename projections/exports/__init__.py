"""Campaign exports, for archiving, posting and printing."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Literal, TypeAlias, get_args

from ledger import Invalid, Reader
from ledger.errors import Option
from ledger.games.common.moving import sheet_of
from ledger.model import names
from projections.exports.selection import Selection

Format: TypeAlias = Literal["jsonl", "csv", "md", "html", "digest", "vault", "sheet"]
FORMATS: tuple[Format, ...] = get_args(Format)
MEDIA_TYPES = {
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "md": "text/markdown",
    "html": "text/html",
    "digest": "text/markdown",
    "vault": "application/zip",
    "sheet": "application/json",
}
ENDINGS = {name: name for name in FORMATS} | {"digest": "md", "vault": "zip", "sheet": "json"}
_WRITERS = {"csv": "spreadsheet", "md": "markdown", "html": "html", "digest": "digest"}


def export(
    reader: Reader,
    format: str = "md",
    *,
    session: int | str | None = None,
    fight: int | str | None = None,
    character: str | None = None,
    for_players: bool = False,
    for_referee: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Iterator[bytes]:
    """Return an export in chunks: UTF-8 text or, for a vault, a zip. An invalid request raises before the first chunk.

    A digest is meant for the group's chat, so it leaves out secrets unless `for_referee` is set. Consume the iterator
    inside `reader.reading()` if others may be writing. `progress` is called with the amount of work done, in entries.
    """
    if format not in FORMATS:
        raise Invalid(f"{format!r} is not a format{names.hint(format, FORMATS)}")
    if for_players and for_referee:
        raise Invalid("the players cannot have the referee's export", field="for_referee")
    for_players = is_for_players(format, for_players=for_players, for_referee=for_referee)
    is_a_part = session is not None or fight is not None
    if format == "jsonl":
        if is_a_part or character is not None or for_players:
            raise Invalid("jsonl is always the whole log, and takes no filter: for a part, use csv, md or html")
        return _counted(reader.jsonl(), progress)
    if format == "sheet":
        if character is None or is_a_part or for_players:
            raise Invalid(
                "a sheet is the referee's, and of one character as they are now: give just ", Option("character")
            )
        return iter([sheet_of(reader.state(dead=False), reader.character(character))])
    selection = Selection(reader, session, character, for_players, progress, fight)
    if format == "vault":
        from projections.exports.vault import zipped

        return iter([zipped(selection)])
    # Imported here: `status` should not wait for a template engine.
    pieces: Iterator[str] = import_module(f"projections.exports.{_WRITERS[format]}").write(selection)
    return (piece.encode() for piece in pieces)


def is_for_players(format: str, *, for_players: bool, for_referee: bool) -> bool:
    return for_players or (format == "digest" and not for_referee)


def _counted(lines: Iterator[bytes], progress: Callable[[int], object] | None) -> Iterator[bytes]:
    for line in lines:
        yield line
        if progress:
            progress(1)
