"""What programs may rely on. public.txt has a line for each thing, with its parts; a number is a part's position."""

import enum
import inspect
import sqlite3
import typing
from contextlib import closing
from pathlib import Path

import click
import pytest

import ledger
import projections
from ledger import classic, plugins
from ledger.storage.schema import LOG_SCHEMA
from ledger.storage.timeline import EVENTS_VIEW, TABLES
from ledger.storage.transfer import line_schema
from ledger.storage.verify import Verdict
from ledger.timeline.what_if import WhatIf
from projections.exports.spreadsheet import COLUMNS
from tests.support.shell import every_command
from wounds import chat, play
from wounds.cli.root import root
from wounds.server import openapi

PACKAGES = (ledger, plugins, projections, play, chat)
# The rest of the state is the rules' own working.
STATE = {
    ledger.World: ["name", "seed", "rules", "clock", "session", "playing", "cast", "character"],
    ledger.Character: [
        "name",
        "sheet",
        "locations",
        "conditions",
        "life",
        "death",
        "deaths",
        "retired_at",
        "st",
        "having",
        "stages",
        "names",
        "dx",
    ],
    ledger.Location: ["name", "kind", "damage", "severity", "bleeding", "tourniquet", "infection"],
    ledger.WhatIf: ["story"],
    ledger.Calendar: ["format", "parse"],
    plugins.Staged: ["name"],
    plugins.Scene: ["now", "rules", "record", "patient", "location", "roll"],
    plugins.Case: ["medic", "bystander", "called", "patient"],
}
# Of the classes that are not commands, those that a program makes for itself.
BUILT = (play.Given, plugins.Ailment, plugins.Cause, plugins.Due, plugins.Lethal, plugins.Remedy, plugins.Rung)


def parameters(function):
    found = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return [
        ("" if each.kind is each.KEYWORD_ONLY else f"{number}:") + each.name + "?" * (each.default is not each.empty)
        for number, each in enumerate(found)
    ]


def python_names(prefix, holder, names):
    for name in names:
        thing, label = getattr(holder, name), f"{prefix}.{name}"
        if inspect.ismodule(thing):
            own = [key for key, value in vars(thing).items() if inspect.isclass(value)]
            yield from python_names(label, thing, getattr(thing, "__all__", own))
        elif thing in (ledger.Campaign, ledger.Reader):
            yield from python_names(label, thing, [key for key in vars(thing) if not key.startswith("_")])
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield label, [base.__name__ for base in thing.__mro__[1:-2]]
        elif typing.get_origin(thing):
            yield label, [word for word in typing.get_args(thing) if isinstance(word, str)]
        elif inspect.isclass(thing) and issubclass(thing, enum.Enum):
            yield label, list(thing.__members__)
        elif thing in BUILT:
            yield label, parameters(thing)
        elif inspect.isclass(thing) and not issubclass(thing, ledger.commands.Command | ledger.commands.RosterRow):
            # These are read, and not built, so only the names of their attributes are promised.
            fields = STATE.get(thing) or thing.__struct_fields__
            yield (
                label,
                [field for field in fields if hasattr(thing, field) or field in inspect.signature(thing).parameters],
            )
        else:
            yield label, parameters(thing) if callable(thing) else []


def command_line():
    for name, command in [("", root), *every_command()]:
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        options = [flag for each in command.params if each not in arguments for flag in each.opts + each.secondary_opts]
        yield f"wounds {name}".strip(), [*(f"{n}:{each.name}" for n, each in enumerate(arguments)), *options]


def tag_of(schema):
    for key in ("event", "command"):
        if len(tags := schema.get("properties", {}).get(key, {}).get("enum", ())) == 1:
            return f"{key} {tags[0]}"
    return None


def routes_and_keys():
    document = openapi.document(classic)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}", [each["name"] for each in operation.get("parameters", [])]
    schemas = document["components"]["schemas"]
    for form, named in {"json": schemas.items(), "jsonl": line_schema(classic)["$defs"].items()}.items():
        for name, schema in named:
            if "properties" in schema:
                yield f"{form} {tag_of(schema) or name}", list(keys_and_values(schema["properties"]))
    yield "csv", [f"{number}:{column}" for number, column in enumerate(COLUMNS)]


def keys_and_values(properties):
    """Each key, and each word of those that take one of a few."""
    for key, schema in properties.items():
        yield key
        words = [word for each in schema.get("anyOf", [schema]) for word in each.get("enum", ())]
        yield from (f"{key}:{word}" for word in words if len(words) > 1)


def the_rest():
    yield "what verify returns", Verdict.__struct_fields__
    yield "what what_if returns: story", parameters(WhatIf.story)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"{LOG_SCHEMA}; CREATE TABLE timeline {TABLES['timeline']}")
        for name, query in {"entries": "SELECT * FROM entries", "events": EVENTS_VIEW}.items():
            yield f"sql {name}", [column[0] for column in connection.execute(query).description]


def offered():
    found = {}
    packages = (python_names(package.__name__, package, package.__all__) for package in PACKAGES)
    for things in (*packages, command_line(), routes_and_keys(), the_rest()):
        for label, parts in things:
            found[label] = list(dict.fromkeys([*found.get(label, []), *parts]))
    return found


@pytest.fixture(scope="module")
def pinned():
    lines = (line.partition(" = ") for line in Path(__file__).with_name("public.txt").read_text().splitlines())
    return {label: parts.split() for label, _, parts in lines}


def kept(part, among):
    """A parameter that was required may have become optional."""
    return part in among or f"{part}?" in among


def beyond(these, those):
    """As lines of public.txt."""
    extra = {label: [part for part in parts if not kept(part, those.get(label, ()))] for label, parts in these.items()}
    return "\n".join(line(label, parts) for label, parts in extra.items() if parts or label not in those)


def line(label, parts):
    return f"{label} = {' '.join(parts)}" if parts else label


def test_nothing_public_has_gone(pinned):
    gone = beyond(pinned, offered())
    assert not gone, f"programs rely on these:\n{gone}"


def test_everything_public_is_pinned(pinned):
    new = beyond(offered(), pinned)
    assert not new, f"add these to public.txt, if they are to be kept for ever:\n{new}"
