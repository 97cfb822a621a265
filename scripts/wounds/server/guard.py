"""The security checks on every request, and the security headers on every response."""

from collections.abc import Collection
from typing import Any

from wounds.server import problems
from wounds.server.problems import Denied

_FORWARDED = (b"forwarded", b"via", b"x-real-ip")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ALWAYS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-frame-options", b"DENY"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """ASGI middleware that checks requests and adds security headers to responses.

    `hosts` are the only Host headers allowed, or None if tokens protect the server instead.
    """

    def __init__(self, app: Any, hosts: Collection[str] | None) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        async def send_guarded(message: dict[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_ALWAYS]
            await send(message)

        try:
            self._check(scope["method"], dict(scope["headers"]))
        except Denied as denial:
            await problems.send(send_guarded, problems.problem(denial.status, str(denial)))
            return
        # Routed while still escaped, so that a name may hold a slash. The routes unescape their parameters.
        await self._app(scope | {"path": scope["raw_path"].decode("latin-1")}, receive, send_guarded)

    def _check(self, method: str, headers: dict[bytes, bytes]) -> None:
        if self._hosts is not None:
            # Without tokens, only these checks keep other web pages and other machines away from the campaign.
            host = headers.get(b"host", b"").lower()
            if host.decode("latin-1") not in self._hosts:
                raise Denied(403, "this server answers only to localhost: for another name, use --require-token")
            if headers.get(b"origin", b"http://" + host) != b"http://" + host:
                raise Denied(403, "a page from another origin may not use this server")
            if any(name in _FORWARDED or name.startswith(b"x-forwarded-") for name in headers):
                raise Denied(403, "this request came through a proxy: behind one, serve with --require-token")
        if method == "POST" and headers.get(b"content-type", b"").split(b";")[0].strip().lower() != b"application/json":
            raise Denied(415, "send JSON, with Content-Type: application/json")
