"""The JSON Schema of a game's file, with which an editor completes its keys and says what each means."""

import ast
import inspect
from itertools import pairwise
from types import ModuleType
from typing import Any

from msgspec import json, structs

from ledger.games.language import schema


def json_schema() -> dict[str, Any]:
    whole, meanings = json.schema(schema.Definition), docstrings(schema)
    for name, each in whole["$defs"].items():
        each["additionalProperties"] = False
        table = getattr(schema, name)
        for key in structs.fields(table):
            owners = (f"{owner.__name__}.{key.name}" for owner in table.__mro__)
            if meaning := next(filter(None, map(meanings.get, owners)), None):
                each["properties"][key.encode_name]["description"] = meaning
    # A file that extends another has only parts of tables, so it is not held to what each must have.
    whole["anyOf"] = [{"$ref": whole.pop("$ref")}, {"required": ["extends"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A game for Wound Ledger", **whole}


def docstrings(module: ModuleType) -> dict[str, str]:
    """Return the docstring under each of a module's assignments, by `NAME` or `Class.name`.

    Python drops these, so they are read from the source, and cost nothing when a campaign is opened.
    """
    tree, found = ast.parse(inspect.getsource(module)), {}
    classes = {f"{node.name}.": node.body for node in tree.body if isinstance(node, ast.ClassDef)}
    for prefix, body in {"": tree.body, **classes}.items():
        for pair in pairwise(body):
            match pair:
                case (
                    ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]),
                    ast.Expr(value=ast.Constant(value=str(text))),
                ):
                    found[prefix + name] = " ".join(text.split())
    return found
