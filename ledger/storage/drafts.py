"""Atomic file creation: a draft is built in a hidden folder beside its destination, and moved there once complete."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

if sys.platform != "win32":
    import fcntl

_OURS = re.compile(r"\.wounds-[0-9a-f]{12}\.tmp")
_LOCK = "lock"


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a temporary path at which to build the file. Anything left there afterwards is removed."""
    clear_stale_drafts(path.parent)
    folder, lock = _locked_folder(path.parent)
    try:
        with lock:
            yield folder / "draft"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish(draft: Path, path: Path, *, overwrite: bool, keep_mode: bool = False) -> None:
    """Move a draft to `path`, syncing both the contents and the name so that they survive a power cut.

    Raises `FileExistsError` if `path` exists, unless `overwrite` is set. `keep_mode` gives the draft the permissions of
    the file that it replaces.
    """
    with draft.open("r+b") as file:
        _flush(file.fileno())
    if keep_mode and path.exists():
        shutil.copymode(path, draft)
    if overwrite:
        draft.replace(path)
    else:
        _claim(draft, path)
    sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    """Make the names in a folder survive a power cut, where that can be done: not on Windows, nor on some drives."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


def clear_stale_drafts(folder: Path) -> None:
    """Remove the drafts left by killed processes. A running process holds its draft's lock, so that one is kept."""
    with suppress(OSError):
        for name in filter(_OURS.fullmatch, os.listdir(folder)):  # noqa: PTH208 (a Path for each file is slow)
            with suppress(OSError):
                _remove_if_unlocked(folder / name)


def _remove_if_unlocked(draft: Path) -> None:
    if draft.is_symlink():
        return
    lock = draft / _LOCK
    if sys.platform == "win32":
        lock.unlink(missing_ok=True)  # refused while its owner has it open
        shutil.rmtree(draft)
    else:
        with lock.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(draft)


def _locked_folder(parent: Path) -> tuple[Path, IO[bytes]]:
    """Create and lock a draft folder. Retry if another process removes it as stale before it is locked."""
    while True:
        folder = parent / f".wounds-{os.urandom(6).hex()}.tmp"
        folder.mkdir()
        with suppress(FileNotFoundError):
            lock = (folder / _LOCK).open("ab")
            if sys.platform != "win32":
                with suppress(OSError):  # where there are no locks, nothing is cleared away either
                    fcntl.flock(lock, fcntl.LOCK_EX)
            if (folder / _LOCK).exists():
                return folder, lock
            lock.close()


def _claim(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, this fails where the name is taken
    except FileExistsError:
        raise
    except OSError:  # some file systems, such as a memory stick's, have no hard links
        path.touch(exist_ok=False)
        draft.replace(path)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync stops at the drive's own cache
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
