"""Writing a vault into a folder that may hold other people's pages."""

import os
from pathlib import Path
from typing import NamedTuple

from ledger import BadFile
from ledger.model import names
from ledger.model.progress import counted
from ledger.storage.drafts import draft_of, publish
from projections.exports import audience, front_matter
from projections.exports.front_matter import Page
from projections.exports.selection import Selection
from projections.exports.vault import pages
from wounds.cli.replacing import require_not_the_players

_MOST_NAMED = 5


class Written(NamedTuple):
    """`kept` has the pages that were left alone, since they hold text that the export would lose."""

    pages: int
    removed: int
    kept: list[str]


def write_vault(folder: Path, selection: Selection) -> Written:
    """Write the campaign's pages, and remove those that it no longer has. No other file or edited page is touched."""
    try:
        return _update(folder, selection)
    except OSError as error:
        raise BadFile(f"cannot write {error.filename or folder}: {error.strerror}") from None


def listed(paths: list[str]) -> str:
    more = [f"{len(paths) - _MOST_NAMED:,} more"] if len(paths) > _MOST_NAMED else []
    return names.listing([*paths[:_MOST_NAMED], *more])


def _update(folder: Path, selection: Selection) -> Written:
    files = _files_in(folder)
    found = {path: page for path, page in files.items() if page}
    in_place = {path: page for path, page in found.items() if page.is_at(path)}
    own = {
        path: page
        for path, page in in_place.items()
        if page.is_of(selection.fingerprint) and not (folder / path).is_symlink()
    }
    made_for = audience.of_pages(in_place.values(), selection.reader)
    if not selection.narrator.for_players:
        require_not_the_players(folder, made_for)

    # On some drives, a name that differs only in letter case is the same name. An unedited page gives its name up.
    yielding = {path.casefold() for path, page in own.items() if not page.loses_text_to(None)}

    def is_taken(path: str) -> bool:
        return path not in own and (
            path in files or (path.casefold() not in yielding and os.path.lexists(folder / path))
        )

    new = dict(pages(selection, is_taken))
    fresh = {path: front_matter.read(new.get(path, "")) for path in own}
    kept = {path for path, page in own.items() if page.loses_text_to(fresh[path])}
    if selection.narrator.for_players:
        _require_no_secret(
            folder, {path: it for path, it in found.items() if path in kept or path not in own}, made_for
        )

    gone, wanted = own.keys() - new.keys() - kept, new.keys() - kept
    for path in gone:
        (folder / path).unlink()
    for path in counted("Writing the pages", wanted):
        if path not in own or own[path] != fresh[path]:  # so that a synced folder has nothing to send
            _write(folder / path, new[path])
    return Written(len(wanted), len(gone), sorted(kept))


def _require_no_secret(folder: Path, left: dict[str, Page], made_for: str | None) -> None:
    """Refuse if a page that is `left` in the folder is the referee's. One with no mark counts as `made_for` says."""
    if secret := [path for path, page in left.items() if page.facts.get("audience", made_for) not in ("players", None)]:
        raise BadFile(
            f"{folder} would still hold the referee's {listed(secret)}, since an export leaves alone what is edited, "
            "copied or another campaign's: give the players another folder, or move that out of this one"
        )


def _files_in(folder: Path) -> dict[str, Page | None]:
    """Return the Markdown files by their paths, each as a page if an export wrote it."""
    files = sorted(it for pattern in ("*.md", "[!.]*/*.md") for it in folder.glob(pattern) if it.is_file())
    return {
        file.relative_to(folder).as_posix(): front_matter.read(file.read_text("utf-8-sig", errors="replace"))
        for file in files
    }


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft:
        draft.write_bytes(text.encode())
        publish(draft, path, overwrite=True, keep_mode=True)
