"""The Litestar application."""

import logging
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias, TypeVar
from urllib.parse import quote, unquote

import msgspec
from anyio import to_thread
from litestar import Litestar, Request, Response, get, post
from litestar.exceptions import HTTPException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.handlers import HTTPRouteHandler
from litestar.response import Stream
from msgspec import structs

import projections
from ledger import Campaign, Invalid, LedgerError, Reader
from ledger.engine.ambiguity import require_once
from ledger.engine.gate import read_json
from ledger.engine.wording import in_plain_words
from ledger.model import limits
from projections.exports import ENDINGS, MEDIA_TYPES
from projections.figure import figure
from wounds.chat import Answer, answer, typed
from wounds.server import openapi, problems, stream, writes
from wounds.server.asking import ChatLine, FigureQuery, InvitationQuery, LineQuery, Pulse, Revocation, WriteQuery
from wounds.server.conditional import tag_of
from wounds.server.page_files import page_file
from wounds.server.problems import Denied
from wounds.server.reads import READS, ExportQuery, Query, Read
from wounds.server.service import Service, Visit

_Request: TypeAlias = Request[Any, Any, Any]
_Query = TypeVar("_Query", bound=Query)
_Result = TypeVar("_Result")
_CAMPAIGN = "/api/campaigns/{id:str}"
_JSON = "application/json"
_UNFIT_FOR_A_NAME = re.compile(r'[\s/\\:*?"<>|]+')


def create_app(service: Service) -> Litestar:
    app = Litestar(
        [
            *map(_read_route, READS),
            commands,
            chat,
            export,
            events,
            pulse,
            invitation,
            revocation,
            campaigns,
            figures,
            document,
            own_document,
            page,
        ],
        exception_handlers={Exception: _problem},
        openapi_config=None,  # ours is made from the same structs that decode, and needs no CDN
        logging_config=None,
        request_max_body_size=limits.INPUT_FILE_BYTES,
    )
    app.state.service = service
    return app


def _service(request: _Request) -> Service:
    service: Service = request.app.state.service
    return service


def _visit(request: _Request) -> Visit:
    return _service(request).admit(unquote(request.path_params["id"]), request.headers.get("authorization"))


def _parameters(request: _Request, kind: type[_Result]) -> _Result:
    require_once(key for key, _ in request.query_params.multi_items())
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise _unreadable(error, "the query") from None


async def _body(request: _Request, kind: type[_Result]) -> _Result:
    try:
        return msgspec.convert(read_json(await request.body()), kind)
    except msgspec.ValidationError as error:
        raise _unreadable(error, "the body") from None


def _unreadable(error: Exception, whole: str) -> Invalid:
    text, field = in_plain_words(error, whole)
    return Invalid(text, field=field)


def _query(request: _Request, kind: type[_Query], visit: Visit) -> _Query:
    query = _parameters(request, kind)
    if visit.role == "player":
        return structs.replace(query, for_players=True, player=visit.player)
    return query if query.player is None else structs.replace(query, for_players=True)


@contextmanager
def _discreetly(visit: Visit) -> Iterator[None]:
    """Replace the campaign's path with its file name in ledger errors, so that clients do not learn where it is."""
    try:
        yield
    except LedgerError as error:
        path = visit.served.path
        parts = (part.replace(str(path), path.name) if isinstance(part, str) else part for part in error.parts)
        raise error.reworded(*parts) from None


async def _read(visit: Visit, work: Callable[[Reader], _Result]) -> tuple[_Result, str]:
    """Run `work` in a read transaction on a worker thread. Return its result and the ETag of the campaign it saw."""

    def opened() -> tuple[_Result, str]:
        with Campaign.open(visit.served.path) as reader, reader.reading():
            return work(reader), f'"{tag_of(reader, reader.newest())}"'

    with _discreetly(visit):
        return await to_thread.run_sync(opened)


def _read_route(route: Read) -> HTTPRouteHandler:
    async def read(request: _Request) -> Response[bytes]:
        visit = _visit(request)
        query, name = _query(request, route.query, visit), unquote(request.path_params.get("name", ""))

        def encoded(reader: Reader) -> bytes:
            return msgspec.json.encode(route.read(reader, query, name))

        with _service(request).allowance(route.limited, visit):
            body, tag = await _read(visit, encoded)
        return Response(body, media_type=_JSON, headers={"ETag": tag})

    return get(f"{_CAMPAIGN}/{route.path.replace('{name}', '{name:str}')}", name=route.path)(read)


@post(f"{_CAMPAIGN}/commands", status_code=200, request_max_body_size=writes.MOST_COMMAND_BYTES)
async def commands(request: _Request) -> Response[bytes]:
    visit = _visit(request)
    if visit.role != "referee" and visit.player is None:
        raise Denied(403, "this link is read-only: ask the referee for one of your own")
    query, body, headers = _parameters(request, WriteQuery), await request.body(), writes.Headers.of(request.headers)
    write = partial(writes.write, body=body, query=query, headers=headers, player=visit.player or query.player)
    with _discreetly(visit):
        return Response(await visit.served.write(write, headers.key), media_type=_JSON)


@post(f"{_CAMPAIGN}/chat", status_code=200)
async def chat(request: _Request) -> Response[bytes]:
    visit, headers = _visit(request), writes.Headers.of(request.headers)
    if "dry_run" in request.query_params:
        raise Invalid("for a preview of a line, end it with --dry-run")
    query, asked = _parameters(request, LineQuery), await _body(request, ChatLine)
    if visit.role != "referee":
        asked = ChatLine(asked.line, True, visit.player is not None and asked.may_write is not False, visit.player)

    def answered(campaign: Campaign) -> Answer:
        return answer(
            campaign,
            asked.line,
            for_players=asked.for_players,
            player=asked.player,
            may_write=asked.may_write,
            key=writes.key_of(campaign, headers.key) if headers.key else None,
            if_newest=writes.allowed_newest(campaign, headers),
            before_death=query.before_death,
        )

    def apart() -> Answer:
        with Campaign.open(visit.served.path) as campaign:
            return answered(campaign)

    with _discreetly(visit):
        if asked.may_write is not False and typed.writes(asked.line):
            found = await visit.served.write(answered, headers.key)
        else:  # it may be a long read, which must not hold up the writes
            with _service(request).allowance("line", visit):
                found = await to_thread.run_sync(apart)
    return Response(msgspec.json.encode(found), media_type=_JSON)


@get(f"{_CAMPAIGN}/pulse")
async def pulse(request: _Request) -> Response[bytes]:
    served = _visit(request).served
    mark = sha256(repr(served.stamp()).encode()).hexdigest()[:20]
    return _tagged(msgspec.json.encode(Pulse(mark, served.waiting)), _JSON)


@get(f"{_CAMPAIGN}/invitation")
async def invitation(request: _Request) -> Response[bytes]:
    visit, query = _visit(request), _parameters(request, InvitationQuery)
    made = await to_thread.run_sync(_service(request).invitation, visit, query.address, query.player)
    return _tagged(msgspec.json.encode(made), _JSON)


@post(f"{_CAMPAIGN}/revocation", status_code=200)
async def revocation(request: _Request) -> Response[bytes]:
    visit, player = _visit(request), (await _body(request, Revocation)).player
    made = await to_thread.run_sync(partial(_service(request).invitation, visit, None, player, anew=True))
    return Response(msgspec.json.encode(made), media_type=_JSON)


@get(f"{_CAMPAIGN}/export")
async def export(request: _Request) -> Stream:
    visit = _visit(request)
    query = _query(request, ExportQuery, visit)
    if visit.role == "player" and query.format == "jsonl":
        raise Denied(403, "jsonl is the whole log, secrets and all: players can export md, html and csv")

    def spooled(reader: Reader) -> tuple[IO[bytes], str]:
        # Spool to a temporary file, so that a slow client blocks nothing and a refusal comes before any header.
        with ExitStack() as on_failure:
            spool = on_failure.enter_context(TemporaryFile())
            spool.writelines(
                projections.export(reader, **{key: it for key, it in structs.asdict(query).items() if key != "player"})
            )
            on_failure.pop_all()
            return spool, _export_name(visit.served.path.stem, query, reader)

    with _service(request).allowance("export", visit):
        (spool, named), tag = await _read(visit, spooled)
    name = f"filename=\"campaign.{named.rpartition('.')[2]}\"; filename*=UTF-8''{quote(named, safe='')}"
    headers = {"Content-Disposition": f"attachment; {name}", "ETag": tag}
    return Stream(_sent(spool), media_type=MEDIA_TYPES[query.format], headers=headers)


def _export_name(stem: str, query: ExportQuery, reader: Reader) -> str:
    """Return an export's download name, such as `salt-road-session-2-Peter-for-players.md`."""
    digest = query.format == "digest"
    kind, which = ("session", query.session) if query.fight is None else ("fight", query.fight)
    which = reader.state(dead=False).session or None if digest and which is None else which
    parts = [
        None if which is None else _UNFIT_FOR_A_NAME.sub("", f"{kind}-{which}"),
        query.character
        and _UNFIT_FOR_A_NAME.sub("-", reader.character(query.character, for_players=query.for_players).name),
        "digest" if digest else None,
        "for-players" if query.for_players else "for-referee" if digest and query.for_referee else None,
    ]
    return f"{'-'.join([stem, *filter(None, parts)])}.{ENDINGS[query.format]}"


def _sent(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from iter(partial(spool.read, 2**16), b"")


@get(f"{_CAMPAIGN}/stream")
async def events(request: _Request) -> Stream:
    service, visit = _service(request), _visit(request)
    for_players, last = _query(request, Query, visit).for_players, request.headers.get("last-event-id", "").strip()
    if last and not (last.isascii() and last.isdecimal() and len(last) < 17):
        raise Invalid("Last-Event-ID is the number of an entry")
    newest, _ = await _read(visit, Reader.newest)
    service.check_room("stream", visit)

    async def sent() -> AsyncIterator[bytes]:
        def stays() -> bool:
            return not service.stopping() and _visit(request) == visit

        try:
            with service.allowance("stream", visit):
                after = int(last or newest)
                async for piece in stream.follow(visit.served, after, for_players=for_players, stays=stays):
                    yield piece
        except Denied:
            return

    return Stream(sent(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@get("/api/campaigns")
async def campaigns(request: _Request) -> Response[bytes]:
    listed = await to_thread.run_sync(_service(request).campaigns, request.headers.get("authorization"))
    return _tagged(msgspec.json.encode(listed), _JSON)


@get("/api/figure")
async def figures(request: _Request) -> Response[bytes]:
    try:
        query = msgspec.convert({"location": request.query_params.getall("location", [])}, FigureQuery)
    except msgspec.ValidationError as error:
        raise _unreadable(error, "the query") from None
    return _tagged(msgspec.json.encode(figure(dict.fromkeys(query.location))), _JSON)


@get("/api/openapi.json")
async def document(request: _Request) -> Response[bytes]:
    made = await to_thread.run_sync(lambda: openapi.document(_service(request).usual_game()))
    return _tagged(msgspec.json.encode(made), _JSON)


@get(f"{_CAMPAIGN}/openapi.json")
async def own_document(request: _Request) -> Response[bytes]:
    body, _ = await _read(_visit(request), lambda reader: msgspec.json.encode(openapi.document(reader.game)))
    return _tagged(body, _JSON)


@get(["/", "/page/{file:path}"])
async def page(request: _Request) -> Response[bytes]:
    return _tagged(*page_file(request.path_params.get("file", "index.html").removeprefix("/")))


def _tagged(body: bytes, media_type: str) -> Response[bytes]:
    """Return a response whose ETag is a hash of its body, for answers that do not depend on a campaign's entries."""
    return Response(body, media_type=media_type, headers={"ETag": f'"{sha256(body).hexdigest()[:20]}"'})


def _problem(request: _Request, error: Exception) -> Response[bytes]:
    headers: dict[str, str] = {}
    if isinstance(error, LedgerError):
        found = problems.from_error(error, writing=request.method == "POST")
    elif isinstance(error, Denied):
        found = problems.problem(error.status, str(error))
    elif isinstance(error, RequestEntityTooLarge):
        most = request.route_handler.resolve_request_max_body_size() or 0
        found = problems.problem(413, f"a body can have {most // 2**20} MB at the most here")
    elif isinstance(error, HTTPException):
        found = problems.problem(error.status_code, error.detail)
        headers = {name: value.replace("GET", "GET, HEAD") for name, value in (error.headers or {}).items()}  # Allow
    else:
        logging.getLogger("uvicorn.error").error("A request failed", exc_info=error)
        found = problems.problem(500, "this is a fault in Wound Ledger: the server's log has the details")
    headers |= problems.headers_for(found.status)
    return Response(
        msgspec.json.encode(found), status_code=found.status, media_type=problems.MEDIA_TYPE, headers=headers
    )
