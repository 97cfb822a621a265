"""Errors, as application/problem+json (RFC 9457)."""

import re
from http import HTTPStatus
from typing import Any

from msgspec import Struct, json

from ledger import BadFile, Invalid, KeyReused, LedgerError, NotFound, Stale

MEDIA_TYPE = "application/problem+json"
_FLAG = re.compile(r"(?<![\w'`-])--([a-z][a-z-]*)")
_ANSWERS = {
    Invalid: (400, "invalid"),
    NotFound: (404, "not-found"),
    Stale: (412, "stale"),
    KeyReused: (422, "key-reused"),
    BadFile: (503, "bad-file"),
}


class Problem(Struct, frozen=True):
    """`detail` is the message that the command line would give. `kind` tells the ledger's errors apart.

    `field` is the key of the command's field that is at fault, where one is.
    """

    type: str
    title: str
    status: int
    detail: str
    kind: str | None
    field: str | None = None


class Denied(Exception):
    """A request that is refused before it reaches the ledger."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def problem(status: int, detail: str, kind: str | None = None, field: str | None = None) -> Problem:
    detail = detail.encode(errors="replace").decode()
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail, kind, field)


async def send(to: Any, found: Problem) -> None:
    """Answer from ASGI middleware, where there is no route to do it."""
    headers = [(b"content-type", MEDIA_TYPE.encode())]
    await to({"type": "http.response.start", "status": found.status, "headers": headers})
    await to({"type": "http.response.body", "body": json.encode(found)})


def headers_for(status: int) -> dict[str, str]:
    return {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "2"}}.get(status, {})


def from_error(error: LedgerError, *, writing: bool) -> Problem:
    status, kind = next((answer for known, answer in _ANSWERS.items() if isinstance(error, known)), (422, "refused"))
    flag = _FLAG.search(str(error))  # how a rule's refusal names a field
    field = error.field or (flag[1].replace("-", "_") if flag and writing else None)
    # A command that names nobody is refused like any other: the route was found.
    return problem(422 if writing and status == 404 else status, str(error), kind, field)
