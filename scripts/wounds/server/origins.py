"""CORS support, which lets pages on explicitly allowed origins call the API."""

from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from ledger import Invalid
from wounds.server import problems

_USUAL_PORTS = {"http": 80, "https": 443}
_EXPOSED = (b"access-control-expose-headers", b"ETag, Content-Disposition, Retry-After")
_PREFLIGHT = [
    (b"access-control-allow-methods", b"GET, HEAD, POST"),
    (
        b"access-control-allow-headers",
        b"Authorization, Content-Type, Idempotency-Key, If-Match, If-None-Match, Last-Event-ID",
    ),
    (b"access-control-allow-private-network", b"true"),  # a hosted tabletop calls the referee's own machine
    (b"access-control-max-age", b"600"),
]


def origin(typed: str) -> str:
    """Normalize an origin to the form that a browser sends. A full URL is accepted, since people have that at hand."""
    try:
        parts = urlsplit(typed.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host, port = "", None
    if not host or "*" in host or not parts.scheme:
        raise Invalid(f"{typed[:80]!r} is not an origin: name each one in full, as in http://localhost:30000")
    shown = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{shown}" + ("" if port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{port}")


class Origins:
    """ASGI middleware for CORS. It only lets a page read responses: requests still need a token."""

    def __init__(self, app: Any, allowed: Collection[str]) -> None:
        self._app = app
        self._allowed = {each.encode() for each in allowed}

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        asked = dict(scope["headers"])
        allowed = asked.get(b"origin") in self._allowed
        added = [(b"vary", b"Origin")]
        if allowed:
            added += [(b"access-control-allow-origin", asked[b"origin"]), _EXPOSED]

        async def send_marked(message: dict[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
            await send(message)

        if scope["method"] != "OPTIONS" or b"access-control-request-method" not in asked:
            await self._app(scope, receive, send_marked)
        elif allowed:
            await send_marked({"type": "http.response.start", "status": 204, "headers": _PREFLIGHT})
            await send({"type": "http.response.body"})
        else:
            await problems.send(send_marked, problems.problem(403, "this origin was not named with --allow-origin"))
