"""Server start-up: binding the address, deciding whether tokens are required, and announcing the links."""

import ipaddress
import logging
import signal
import socket
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import uvicorn
from msgspec import Struct

from ledger import BadFile, LedgerError
from wounds.process import stop_signals
from wounds.server.app import create_app
from wounds.server.conditional import Conditional
from wounds.server.connections import MOST_CONNECTIONS, Impatient, allow_enough_files
from wounds.server.guard import Guard
from wounds.server.origins import Origins, origin
from wounds.server.service import Service
from wounds.server.shelf import Shelf
from wounds.server.tokens import Keyring, Tokens, link

_BACKLOG = 512


class Links(Struct, frozen=True):
    """Where tokens are required, there is a pair of links for each campaign."""

    url: str
    referee: str
    players: str | None = None
    campaign: str | None = None


def run(
    host: str,
    port: int,
    folder: Path | None,
    file: Path,
    *,
    require_token: bool,
    origins: Collection[str],
    announce: Callable[[Links], None],
) -> None:
    origins = [origin(each) for each in origins]
    shelf, stopping = Shelf(folder, file), Event()
    with _stopping_on_signals(stopping), _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        shown = socket.gethostname() if bound.is_unspecified else f"[{address}]" if bound.version == 6 else address
        url = f"http://{shown}:{port}/"

        def announce_tokens(path: Path, tokens: Tokens) -> None:
            announce(Links(url, link(url, tokens.referee), link(url, tokens.players), path.stem))

        keyring, hosts = None, None
        if require_token or origins or not bound.is_loopback:
            keyring = Keyring(announce_tokens)
            for path in shelf.listing().values():
                try:
                    keyring.tokens(shelf.served(path))
                except BadFile as fault:
                    if folder is None:
                        raise
                    logging.getLogger(__name__).warning("Not served: %s", fault)
        else:
            names = (shown, "localhost", "127.0.0.1", "[::1]")
            hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())
        if not (keyring and shelf.listing()):
            announce(Links(url, url))

        app = Guard(Conditional(create_app(Service(shelf, keyring, url, lambda: server.should_exit))), hosts)
        config = uvicorn.Config(
            Origins(app, origins) if origins else app,
            http=Impatient,
            lifespan="off",
            ws="none",
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS + 1,
            backlog=_BACKLOG,
            timeout_graceful_shutdown=3,
        )
        server: _Server = _Server(config, stopping)
        allow_enough_files()
        server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stopping: Event) -> None:
        super().__init__(config)
        self._stopping = stopping

    async def on_tick(self, counter: int) -> bool:
        self.should_exit |= self._stopping.is_set()
        return await super().on_tick(counter)


@contextmanager
def _stopping_on_signals(stopping: Event) -> Iterator[None]:
    """Set `stopping` on Ctrl-C, `kill` or a closed terminal, so that writes in progress can finish.

    uvicorn's own handlers do that only once it is running, and not for a closed terminal.
    """
    before = {number: signal.signal(number, lambda *_: stopping.set()) for number in stop_signals()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise LedgerError(f"cannot listen on {host}, port {port}: {error}; see --host and --port") from None
    # Inherited by each connection. Without it, every small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
