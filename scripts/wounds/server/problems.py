"""Errors, as application/problem+json (RFC 9457)."""

from http import HTTPStatus

from msgspec import Struct

from ledger import BadFile, Invalid, KeyReused, LedgerError, NotFound, Stale

MEDIA_TYPE = "application/problem+json"


class Problem(Struct, frozen=True):
    """`detail` is the message that the command line would give."""

    type: str
    title: str
    status: int
    detail: str


class Denied(Exception):
    """A request that is refused before it reaches the ledger."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def problem(status: int, detail: str) -> Problem:
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail.encode(errors="replace").decode())


def headers_for(status: int) -> dict[str, str]:
    return {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "2"}}.get(status, {})


def status_of(error: LedgerError, *, writing: bool) -> int:
    # A command that names nobody is refused like any other: the route was found.
    known = {Invalid: 400, NotFound: 422 if writing else 404, Stale: 412, KeyReused: 422, BadFile: 503}
    return next((status for kind, status in known.items() if isinstance(error, kind)), 422)
