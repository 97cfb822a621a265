"""HEAD and conditional requests (RFC 9110), for every route that serves GET."""

import asyncio
import re
from typing import Any, NamedTuple

from ledger import Invalid, Reader
from wounds.server import problems

# A tag may also be a bare number, as people type it.
_TAG = re.compile(r'(?:W/)?(?:"([^"]*)"|([0-9]+))')
_BODY_HEADERS = (b"content-length", b"content-type", b"content-disposition")


def tag_of(reader: Reader, entry: int) -> str:
    """Return a campaign's ETag as of `entry`. It includes the entry's hash, to tell apart logs of the same length."""
    return f"{entry}-{(reader.hash_of(entry) or '')[:16]}"


class Tags(NamedTuple):
    """A parsed If-Match or If-None-Match header. Weak tags count as strong ones, since proxies weaken ours."""

    any: bool
    listed: tuple[str, ...]

    @classmethod
    def read(cls, header: str, value: str) -> "Tags":
        if value.strip() == "*":
            return cls(True, ())
        if not _TAG.search(value) or _TAG.sub("", value).strip(", \t"):
            raise Invalid(f'{header} takes ETags in quotes, or numbers of entries: "41", or "41", "42"')
        return cls(False, tuple(quoted or bare for quoted, bare in _TAG.findall(value)))

    def match(self, tag: str | None) -> bool:
        """Check whether the header matches a tag. A bare entry number matches any tag of that entry."""
        return self.any or tag in self.listed or (tag or "").partition("-")[0] in self.listed


class Conditional:
    """ASGI middleware for HEAD and conditional GET. The route always runs first, since its errors take precedence."""

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["method"] not in ("GET", "HEAD"):
            await self._app(scope, receive, send)
            return
        answered = asyncio.Event()

        async def send_as_asked(message: dict[str, Any]) -> None:
            if answered.is_set():
                return
            if message["type"] != "http.response.start":
                await send(message)
            elif await _answer_without_its_body(scope, message, send):
                answered.set()
            else:
                await send(message)

        # Once the answer is complete, `receive` reports a disconnection, which ends a route that streams.
        await self._app(scope | {"method": "GET"}, receive, send_as_asked)


async def _answer_without_its_body(scope: dict[str, Any], start: dict[str, Any], send: Any) -> bool:
    """Send a 304, a 412 or a HEAD response instead of the route's, if one is called for. Return whether it was sent."""
    tag = dict(start["headers"]).get(b"etag", b"").decode().strip('"') or None
    if start["status"] == 200:
        if _matches(scope, "if-match", tag) is False:
            await problems.send(send, problems.problem(412, "If-Match does not name the present ETag", "stale"))
            return True
        if _matches(scope, "if-none-match", tag):
            start = start | {"status": 304, "headers": [it for it in start["headers"] if it[0] not in _BODY_HEADERS]}
    if start["status"] != 304 and scope["method"] != "HEAD":
        return False
    await send(start)
    await send({"type": "http.response.body"})
    return True


def _matches(scope: dict[str, Any], header: str, tag: str | None) -> bool | None:
    """Check whether a conditional header matches a tag. Return None if the header is absent or malformed."""
    value = b", ".join(value for name, value in scope["headers"] if name == header.encode())
    try:
        return Tags.read(header, value.decode("latin-1")).match(tag)
    except Invalid:
        return None
