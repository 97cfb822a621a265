"""The OpenAPI document, made from the structs that the routes decode and encode."""

from functools import cache
from importlib.metadata import version
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ledger.commands import AddRoster, Hit, Init
from ledger.commands.fields import name_of
from ledger.rulebook import is_built_in
from ledger.values import limits
from ledger.vocabulary import COMMANDS
from projections import Batch
from projections.exports import MEDIA_TYPES
from projections.figure import Figure
from projections.status import NpcStatus, OwnStatus
from projections.write_report import Account
from wounds.server import problems, writes
from wounds.server.reads import READS, ExportQuery, Query
from wounds.server.service import Campaigns
from wounds.server.stream import Update

_Json = dict[str, Any]
_CAMPAIGN = "/api/campaigns/{id}"
_NOTE = {"type": ["string", "null"], "minLength": 1, "maxLength": limits.TEXT_LENGTH}


class WriteQuery(Struct, forbid_unknown_fields=True):
    dry_run: Annotated[bool, Meta(description="Preview: answer with `entry` null, and write nothing.")] = False


@cache
def document() -> _Json:
    kinds = [kind for kind in COMMANDS.values() if kind is not Init]
    answers = [Account, Batch, Campaigns, Figure, NpcStatus, OwnStatus, Update, problems.Problem]
    types = list(dict.fromkeys([*kinds, *answers, *(answer for read in READS for answer in read.answers)]))
    references, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    ref = dict(zip(types, references, strict=True))
    schemas["PlayersStatus"]["properties"]["characters"]["additionalProperties"] = {
        "anyOf": [ref[OwnStatus], ref[NpcStatus]]
    }

    def operation(name: str, summary: str, parameters: list[_Json], content: _Json, **more: object) -> _Json:
        refusal = {
            "description": "Refused, with the cause in `detail`.",
            "content": {problems.MEDIA_TYPE: {"schema": ref[problems.Problem]}},
        }
        responses = {"200": {"description": "Done.", "content": content}, "4XX": refusal, "503": refusal}
        return {"operationId": name, "summary": summary, "parameters": parameters, "responses": responses, **more}

    def json_of(*types: type) -> _Json:
        return {
            "application/json": {"schema": {"anyOf": [ref[each] for each in types]} if types[1:] else ref[types[0]]}
        }

    schemas[ref[Hit]["$ref"].rpartition("/")[2]]["required"].remove("location")  # it is rolled
    # As it is posted, a command may also carry a note.
    posted = [_with_note(schemas[ref[kind]["$ref"].rpartition("/")[2]]) for kind in kinds]
    schemas["PostedCommand"] = {"anyOf": [*posted, _posted(name_of(AddRoster), csv={"type": "string"})]}
    # The log keeps a plug-in's command in a wrapper, but a correction takes it bare too.
    for correction in ("Amend", "Insert"):
        new = schemas[correction]["properties"]["new"]
        new["anyOf"] += [ref[kind] for kind in kinds if not is_built_in(kind)]
        new["discriminator"]["mapping"] |= {name_of(it): ref[it]["$ref"] for it in kinds if not is_built_in(it)}
    one = {"$ref": "#/components/schemas/PostedCommand"}
    run = _posted("run", commands={"type": "array", "items": one, "minItems": 1, "maxItems": writes.MOST_IN_A_RUN})
    run["properties"]["as_one"] = {"type": "boolean", "description": "Make them one action, for one undo."}
    body = {"required": True, "content": {"application/json": {"schema": {"anyOf": [one, run]}}}}

    id = _text("id", "path", "The stem of the campaign's file.")
    name = _text("name", "path", "The character.")
    conditions = [
        _text("Idempotency-Key", "header", "Repeating it gives the first answer again, and writes nothing."),
        _text("If-Match", "header", "ETags, one of which must be the newest entry's number. Else 412."),
    ]
    resume = _text("Last-Event-ID", "header", "Resume after this entry.")
    updates = {"text/event-stream": {"schema": {"type": "string"}, "x-data": ref[Update]}}
    files = {media_type: {"schema": {"type": "string"}} for media_type in MEDIA_TYPES.values()}
    locations = {"name": "location", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}}
    gets = {
        "/api/campaigns": operation("campaigns", "The campaigns that the caller may open.", [], json_of(Campaigns)),
        "/api/figure": operation("figure", "How to draw a body with these locations.", [locations], json_of(Figure)),
        f"{_CAMPAIGN}/export": operation("export", "An export, as an attachment.", [id, *_query(ExportQuery)], files),
        f"{_CAMPAIGN}/stream": operation(
            "stream", "An event for each new entry.", [id, resume, *_query(Query)], updates
        ),
    }
    for read in READS:
        parameters = [*([id, name] if "{name}" in read.path else [id]), *_query(read.query)]
        gets[f"{_CAMPAIGN}/{read.path}"] = operation(
            read.path.split("/")[-1], read.summary, parameters, json_of(*read.answers)
        )
    write = operation(
        "commands",
        "Give any command that writes.",
        [id, *_query(WriteQuery), *conditions],
        json_of(Account, Batch),
        requestBody=body,
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Wound Ledger", "version": version("wound-ledger")},
        "paths": {f"{_CAMPAIGN}/commands": {"post": write}} | {path: {"get": each} for path, each in gets.items()},
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{}, {"token": []}],
    }


def _with_note(schema: _Json) -> _Json:
    return schema | {"properties": schema["properties"] | {"note": _NOTE}}


def _posted(command: str, **fields: _Json) -> _Json:
    properties = {"command": {"enum": [command]}, **fields}
    return _with_note(
        {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    )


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
