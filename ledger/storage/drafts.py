"""Making a file safely: it is built in a hidden folder beside its place, and takes its name only when whole."""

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
    """A private place to build the file. Whatever is still there afterwards is removed."""
    clear_stale_drafts(path.parent)
    folder, lock = _locked_folder(path.parent)
    try:
        with lock:
            yield folder / "draft"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish(draft: Path, path: Path, *, overwrite: bool, keep_mode: bool = False) -> None:
    """Give a draft its name, so that a power cut takes neither. Without `overwrite`, raises `FileExistsError`.

    `keep_mode` gives it the permissions of the file that it replaces.
    """
    with draft.open("r+b") as file:
        _flush(file.fileno())
    if keep_mode and path.exists():
        shutil.copymode(path, draft)
    if overwrite:
        draft.replace(path)
    else:
        _claim(draft, path)
    # A name is part of its folder. Windows, and some network drives, cannot be asked to sync one.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


def clear_stale_drafts(folder: Path) -> None:
    """Remove what a program that was killed has left. One that is still at work holds its draft's lock."""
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
    """Until it is locked, another program may take a new folder for stale and remove it. Then another is made."""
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
    except OSError:  # a memory stick's file system has no links
        path.touch(exist_ok=False)
        draft.replace(path)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync stops at the drive's own cache
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
