"""Setting up the process, so that it behaves alike on every system."""

import io
import signal
import sys


def stop_signals() -> list[signal.Signals]:
    """Those that ask a program to stop, but for any that it was told to ignore, as by `nohup`."""
    known = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"))
    return [number for number in known if number and signal.getsignal(number) is not signal.SIG_IGN]


class Stopped(KeyboardInterrupt):
    """A signal, raised as Ctrl-C is, so that files are closed and drafts removed on the way out."""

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
