"""Connection limits and timeouts, which keep idle connections from shutting out active ones."""

import asyncio
import sys
from contextlib import suppress
from typing import Any, ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 1_000
REQUEST_SECONDS = 10
_BYTES_FOR_A_SECOND = 10_000  # a large body on a slow line earns more time as it comes
_SPARE_FILES = 1_000  # for campaigns, and for connections that arrive in a rush


class Impatient(H11Protocol):
    """An HTTP protocol that closes a connection if its request is late, or sooner if the server needs the slot."""

    # The connections that have yet to send a complete request, longest-waiting first.
    _awaited: ClassVar[dict["Impatient", asyncio.TimerHandle]] = {}

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        if len(self.connections) >= MOST_CONNECTIONS and self._awaited:
            next(iter(self._awaited))._give_up()
        self._watch()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch(more_time=len(data) / _BYTES_FOR_A_SECOND)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_watching()
        super().connection_lost(exc)

    def _watch(self, more_time: float = 0) -> None:
        if self.conn.their_state not in (h11.IDLE, h11.SEND_BODY) or self.transport.is_closing():
            self._stop_watching()
        elif timer := self._awaited.get(self):
            timer.cancel()
            self._awaited[self] = self.loop.call_at(timer.when() + more_time, self._give_up)
        else:
            self._awaited[self] = self.loop.call_later(REQUEST_SECONDS, self._give_up)

    def _stop_watching(self) -> None:
        if timer := self._awaited.pop(self, None):
            timer.cancel()

    def _give_up(self) -> None:
        self._stop_watching()
        self.connections.discard(self)  # at once, so that its place is free for the one that needs it
        self.transport.close()


def allow_enough_files() -> None:
    """Raise the limit on open files and connections, which may start at only 256 on macOS and 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MOST_CONNECTIONS + _SPARE_FILES
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard >= 0 else wanted, hard))
