"""The OpenAPI document, made from the structs that the routes decode and encode."""

from functools import lru_cache
from importlib.metadata import version
from typing import Any

import msgspec

from ledger.engine.game import Game
from ledger.model import limits
from ledger.model.commands import Command, Init
from ledger.model.commands.fields import fields_of, name_of
from ledger.model.description import AnySample
from projections import Batch
from projections.exports import MEDIA_TYPES
from projections.figure import Figure
from projections.schemas import schemas_of
from projections.status import NpcStatus, OwnStatus
from projections.status.views import AnyCharacterStatus, CharacterStatus, with_keys_of
from projections.write_report import Account
from wounds.chat import Answer
from wounds.inputs.roster import Choices
from wounds.inputs.roster.vocabulary import ROSTER
from wounds.server import problems, writes
from wounds.server.asking import ChatLine, InvitationQuery, LineQuery, Pulse, Revocation, WriteQuery
from wounds.server.reads import READS, ExportQuery, Query
from wounds.server.service import Campaigns, Invitation
from wounds.server.stream import Update

_Json = dict[str, Any]
_CAMPAIGN = "/api/campaigns/{id}"
_SCHEMAS = "#/components/schemas/"
_NOTE = {"type": ["string", "null"], "minLength": 1, "maxLength": limits.TEXT_LENGTH}
_ANSWERS = (
    Account,
    Answer,
    Batch,
    Campaigns,
    Figure,
    Invitation,
    Pulse,
    Revocation,
    Update,
    problems.Problem,
)


@lru_cache(32)
def document(game: Game) -> _Json:
    kinds = [kind for kind in game.commands.values() if kind is not Init]
    own, glimpsed = with_keys_of(game.display.description, OwnStatus), with_keys_of(game.display.glimpsed, NpcStatus)
    types = [*kinds, ChatLine, own, glimpsed, *_ANSWERS, *(answer for read in READS for answer in read.answers)]
    slots = {
        AnyCharacterStatus: with_keys_of(game.display.description, CharacterStatus),
        AnySample: game.display.sample_type,
    }
    ref, schemas = schemas_of(game, types, _SCHEMAS, slots)
    schemas["PlayersStatus"]["properties"]["characters"]["additionalProperties"] = {"anyOf": [ref[own], ref[glimpsed]]}
    for pair in (item for schema in schemas.values() for item in schema.get("prefixItems", ())):
        if pair.get("items") is False:
            del pair["items"]  # generators cannot read `false` there, and maxItems says the same
    _add_what_is_posted(schemas, {kind: ref[kind] for kind in kinds})
    return _titled(
        {
            "openapi": "3.1.0",
            "info": {"title": "Wound Ledger", "version": version("wound-ledger")},
            "paths": _paths(ref),
            "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
            "security": [{}, {"token": []}],
        }
    )


def _titled(whole: _Json) -> _Json:
    """Give each schema a unique title, since client generators make a class for each title.

    Where two structs have the same name, msgspec keys them by module. Those are renamed, as in `HitCommand` and
    `HitEvent`.
    """
    schemas, text = whole["components"]["schemas"], msgspec.json.encode(whole).decode()
    for key, schema in schemas.items():
        if schema.get("title", key) != key:
            role = next((tag for tag in ("event", "command") if tag in schema["properties"]), key.split(".")[-2])
            name = schema["title"] + role.title().replace("_", "")
            text = text.replace(f'"{key}"', f'"{name}"').replace(f'/{key}"', f'/{name}"')
    renamed: _Json = msgspec.json.decode(text)
    for key, schema in renamed["components"]["schemas"].items():
        schema["title"] = key
    return renamed


def _add_what_is_posted(schemas: _Json, commands: dict[type[Command], _Json]) -> None:
    """Extend the schemas with what a POST accepts beyond the command structs: a note, a roster file and a `run`."""
    own = {kind: schemas[ref["$ref"].removeprefix(_SCHEMAS)] for kind, ref in commands.items()}
    for kind, schema in own.items():
        if any(field.is_rolled_if_missing for field in fields_of(kind)):
            schema["required"].remove("location")  # it is rolled
    choices = msgspec.json.schema(Choices)["$defs"]["Choices"]["properties"]
    sources = {
        "text": {"type": "string", "description": "A table, stat blocks or a Foundry actor. Give this, or `file`."},
        "file": {"type": "string", "contentEncoding": "base64", "description": "Any of those, or a workbook."},
    }
    schemas["RosterFile"] = _posted(ROSTER, [], **sources, **choices)
    schemas["PostedCommand"] = {"anyOf": [*commands.values(), _named("RosterFile")]}
    listed = {"type": "array", "items": _named("PostedCommand"), "minItems": 1, "maxItems": writes.MOST_IN_A_RUN}
    as_one = {"type": "boolean", "description": "Make them one action, for one undo."}
    schemas["Run"] = _posted("run", ["commands"], commands=listed, as_one=as_one)
    for schema in (*own.values(), schemas["RosterFile"], schemas["Run"]):
        schema["properties"]["note"] = _NOTE
        tag = schema["properties"]["command"]
        tag["default"] = tag["enum"][0]  # so that a generated class fills it in
    # The log keeps the command of a plug-in or of a game's file in a wrapper, but a correction takes it bare too.
    added = {name_of(kind): ref for kind, ref in commands.items() if kind.from_plugin or kind.from_file}
    for correction in ("Amend", "Insert"):
        new = schemas[correction]["properties"]["new"]
        new["anyOf"] += added.values()
        new["discriminator"]["mapping"] |= {name: ref["$ref"] for name, ref in added.items()}


def _paths(ref: dict[Any, _Json]) -> _Json:
    def operation(name: str, summary: str, parameters: list[_Json], content: _Json, body: _Json | None = None) -> _Json:
        refusal = {
            "description": "Refused, with the cause in `detail`.",
            "content": {problems.MEDIA_TYPE: {"schema": ref[problems.Problem]}},
        }
        responses = {"200": {"description": "Done.", "content": content}, "4XX": refusal, "503": refusal}
        described = {"operationId": name, "summary": summary, "parameters": parameters, "responses": responses}
        return (
            {"post": described | {"requestBody": {"required": True, "content": body}}} if body else {"get": described}
        )

    def json_of(*types: type) -> _Json:
        return _json([ref[each] for each in types])

    id = _text("id", "path", "The stem of the campaign's file.")
    name = _text("name", "path", "The character.")
    key = _text("Idempotency-Key", "header", "Repeating it gives the first answer again, and writes nothing.")
    condition = _text("If-Match", "header", "ETags or entries' numbers, of which one must be the newest. Else 412.")
    resume = _text("Last-Event-ID", "header", "Resume after this entry.")
    updates = {"text/event-stream": {"schema": {"type": "string"}, "x-data": ref[Update]}}
    files = {media_type: {"schema": {"type": "string"}} for media_type in MEDIA_TYPES.values()}
    locations = {"name": "location", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}}
    posted = _json([_named("PostedCommand"), _named("Run")])
    own: dict[str, tuple[Any, ...]] = {
        "commands": (
            "Give any command that writes.",
            [*_query(WriteQuery), key, condition],
            json_of(Account, Batch),
            posted,
        ),
        "chat": (
            "Give a line, as to the command line.",
            [*_query(LineQuery), key, condition],
            json_of(Answer),
            json_of(ChatLine),
        ),
        "openapi.json": (
            "This document, with the commands of the campaign's own game.",
            [],
            _json([{"type": "object"}]),
        ),
        "export": ("An export, as an attachment.", _query(ExportQuery), files),
        "stream": ("An event for each new entry.", [resume, *_query(Query)], updates),
        "pulse": ("Whether anything may have changed. It costs next to nothing.", [], json_of(Pulse)),
        "revocation": ("Replace one player's link with a new one.", [], json_of(Invitation), json_of(Revocation)),
        "invitation": (
            "The players' link, or one player's own, with its QR code. Referee only.",
            _query(InvitationQuery),
            json_of(Invitation),
        ),
    }
    for read in READS:
        own[read.path] = (
            read.summary,
            [*([name] if "{name}" in read.path else []), *_query(read.query)],
            json_of(*read.answers),
        )
    return {
        "/api/campaigns": operation("campaigns", "The campaigns that the caller may open.", [], json_of(Campaigns)),
        "/api/figure": operation("figure", "How to draw a body with these locations.", [locations], json_of(Figure)),
    } | {
        f"{_CAMPAIGN}/{path}": operation(
            path.split("/")[-1].removesuffix(".json"), summary, [id, *parameters], *contents
        )
        for path, (summary, parameters, *contents) in own.items()
    }


def _named(schema: str) -> _Json:
    return {"$ref": _SCHEMAS + schema}


def _json(choices: list[_Json]) -> _Json:
    return {"application/json": {"schema": {"anyOf": choices} if choices[1:] else choices[0]}}


def _posted(command: str, required: list[str], **fields: _Json) -> _Json:
    properties = {"command": {"enum": [command]}, **fields}
    return {
        "type": "object",
        "properties": properties,
        "required": ["command", *required],
        "additionalProperties": False,
    }


def _text(name: str, place: str, description: str) -> _Json:
    return {
        "name": name,
        "in": place,
        "required": place == "path",
        "description": description,
        "schema": {"type": "string"},
    }


def _query(kind: type) -> list[_Json]:
    found = []
    for name, schema in msgspec.json.schema(kind)["$defs"][kind.__name__]["properties"].items():
        given = next((each for each in schema.get("anyOf", ()) if each != {"type": "null"}), schema)
        found.append({"name": name, "in": "query", "description": schema.get("description", ""), "schema": given})
    return found
