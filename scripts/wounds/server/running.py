"""Listening: on which address, for whom, and the links to hand out."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlencode

import uvicorn
from msgspec import Struct

from ledger import BadFile, LedgerError
from wounds.server.app import create_app
from wounds.server.guard import Guard
from wounds.server.service import Service
from wounds.server.shelf import Shelf
from wounds.server.tokens import Keyring, Tokens

_MOST_CONNECTIONS = 1_000


class Links(Struct, frozen=True):
    """Where tokens are required, there is a pair of links for each campaign."""

    url: str
    referee: str
    players: str | None = None
    campaign: str | None = None


def run(
    host: str, port: int, folder: Path | None, file: Path, *, require_token: bool, announce: Callable[[Links], None]
) -> None:
    # Ctrl-C is how a server ends. uvicorn raises it again once it has stopped.
    with suppress(KeyboardInterrupt), closing(Shelf(folder, file)) as shelf, _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        shown = socket.gethostname() if bound.is_unspecified else f"[{address}]" if bound.version == 6 else address
        url = f"http://{shown}:{port}/"

        def announce_tokens(path: Path, tokens: Tokens) -> None:
            # In the fragment, which a browser sends to no server, and so to no log.
            referee, players = (f"{url}#{urlencode({'token': token})}" for token in (tokens.referee, tokens.players))
            announce(Links(url, referee, players, path.stem))

        keyring, hosts = None, None
        if require_token or not bound.is_loopback:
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

        app = Guard(create_app(Service(shelf, keyring, lambda: server.should_exit)), hosts)
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(
                app,
                lifespan="off",
                ws="none",
                log_level="warning",
                proxy_headers=False,
                server_header=False,
                limit_concurrency=_MOST_CONNECTIONS,
                timeout_graceful_shutdown=3,
            )
        )
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise LedgerError(f"cannot listen on {host}, port {port}: {error}; see --host and --port") from None
    # Inherited by each connection. Without it, every small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
