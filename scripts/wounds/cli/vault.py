"""Writing a vault into a folder that may hold other people's pages."""

import os
from pathlib import Path
from typing import NamedTuple

from ledger import BadFile
from ledger.storage.drafts import draft_of, publish
from projections.exports.selection import Selection
from projections.exports.vault import pages, signature


class Written(NamedTuple):
    pages: int
    removed: int


def write_vault(folder: Path, selection: Selection) -> Written:
    """Write the campaign's pages, and remove those of an earlier export that it no longer has. No other is touched."""

    def is_own(path: str) -> bool:
        if (folder / path).is_symlink() or not (folder / path).is_file():
            return False
        with (folder / path).open(encoding="utf-8-sig", errors="replace") as page:
            return signature(selection, path) in page.read(4096).splitlines()

    try:
        found = (it.relative_to(folder).as_posix() for pattern in ("*.md", "*/*.md") for it in folder.glob(pattern))
        old = {path.casefold(): path for path in found if is_own(path)}
        written = 0
        for path, text in pages(selection, lambda it: it.casefold() not in old and os.path.lexists(folder / it)):
            if (was := old.pop(path.casefold(), path)) != path:  # only its letter case has changed
                (folder / was).unlink()
            _write(folder / path, text.encode())
            written += 1
        for path in old.values():
            (folder / path).unlink()
    except OSError as error:
        raise BadFile(f"cannot write {error.filename or folder}: {error.strerror}") from None
    return Written(written, len(old))


def _write(path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:  # so that a synced folder has nothing to send
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft:
        draft.write_bytes(content)
        publish(draft, path, overwrite=True, keep_mode=True)
