"""Setup of signals and output encoding, so that the process behaves the same on every system."""

import io
import signal
import sys


def stop_signals() -> list[signal.Signals]:
    """Return the signals that ask a program to stop, except any that are ignored, as under `nohup`."""
    known = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"))
    return [number for number in known if number and signal.getsignal(number) is not signal.SIG_IGN]


class Stopped(KeyboardInterrupt):
    """A stop signal, raised like Ctrl-C so that files are closed and temporary files removed on the way out."""

    def __init__(self, number: int) -> None:
        self.number = number


def prepare() -> None:
    def stop(number: int, frame: object) -> None:
        raise Stopped(number)

    for number in stop_signals():
        signal.signal(number, stop)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its old code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
