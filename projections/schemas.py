"""JSON Schemas of a game's commands and events."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

import msgspec

from ledger.engine.entries import Rewrite
from ledger.engine.game import Game
from ledger.model.commands.base import AnyCommand
from ledger.model.events.base import AnyEvent
from ledger.storage.log import StoredEntry


def schemas_of(
    game: Game, kinds: Iterable[Any], folder: str, slots: Mapping[Any, Any] | None = None
) -> tuple[dict[Any, Any], dict[str, Any]]:
    """Return a JSON Schema for each of these types, and the definitions that they refer to.

    `folder` is the prefix of each `$ref`. `slots` maps any slots of the caller's own to the types that fill them.
    """
    types = {**game.codec.types, **(slots or {})}
    wanted = list(dict.fromkeys([*kinds, *types]))
    filling: dict[Any, dict[str, Any]] = {slot: {} for slot in types}
    for _ in range(2):  # the first pass finds what fills each slot, and the second puts that in
        found, definitions = msgspec.json.schema_components(
            [types.get(kind, kind) for kind in wanted],
            schema_hook=lambda slot: deepcopy(filling[slot]) or {"type": "null"},
            ref_template=folder + "{name}",
        )
        references = dict(zip(wanted, found, strict=True))
        filling.update((slot, references[slot]) for slot in types)
    return references, definitions


def line_schema(game: Game) -> dict[str, Any]:
    """Return the JSON Schema of one line of a jsonl export."""
    types = {"command": AnyCommand, "events": list[AnyEvent], "rewrite": Rewrite | None}
    fields = [(field.name, types.get(field.name, field.type)) for field in msgspec.structs.fields(StoredEntry)]
    kind = msgspec.defstruct("Line", fields, forbid_unknown_fields=True)
    references, definitions = schemas_of(game, [kind], "#/$defs/")
    schema = references[kind] | {"$defs": definitions}
    schema["$defs"]["Line"]["required"].remove("action")  # an entry that is not part of an action omits it
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
