"""What programs may rely on, which is what the user docs show.

public.txt pins the Python names, and wire.txt the commands, routes and JSON keys. Each has a line for a thing, with
its parts; a number is a part's position.
"""

import inspect
import re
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
from projections.exports.spreadsheet import COLUMNS
from tests.support.pages import ROOT
from tests.support.shell import every_command
from wounds import chat, play
from wounds.cli.root import root
from wounds.server import openapi

PACKAGES = (ledger, plugins, projections, play, chat)
USER_DOCS = [path for path in (ROOT / "docs").rglob("*.md") if path.stem not in ("architecture", "changelog")]
# The other attributes of these are the rules' own working.
SHOWN = {
    ledger.World: ["name", "seed", "rules", "clock", "session", "cast", "character"],
    ledger.Character: ["name", "sheet", "conditions", "life", "death"],
    ledger.HouseRules: ["as_toml"],
    ledger.WhatIf: ["story"],
    ledger.Calendar: ["format", "parse"],
    plugins.Character: ["name", "having", "stages"],
    plugins.Phase: [name for name in dir(plugins.Phase) if name.isupper()],
    plugins.Staged: ["name"],
    plugins.Scene: ["now", "rules", "record", "patient", "location"],
    plugins.Case: ["medic", "bystander", "patient"],
}
# The classes that a program makes for itself.
BUILT = (play.Given, plugins.Ailment, plugins.Cause, plugins.Due, plugins.Lethal, plugins.Remedy, plugins.Rung)


def shown_in_the_docs(name):
    return any(re.search(rf"(?:[`.@(]|= |import .*){name}\b", path.read_text()) for path in USER_DOCS)


def parameters(function):
    found = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return [
        ("" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"{number}:")
        + each.name
        + "?" * (each.default is not each.empty)
        for number, each in enumerate(found)
    ]


def python_names(prefix, holder, names):
    for name in names:
        thing, label = getattr(holder, name), f"{prefix}.{name}"
        if inspect.ismodule(thing) or typing.get_origin(thing) or thing is plugins.Command:
            yield label, []
        elif thing in (ledger.Campaign, ledger.Reader):
            yield from python_names(
                label, thing, [key for key in vars(thing) if key[0] != "_" and shown_in_the_docs(key)]
            )
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield label, [base.__name__ for base in thing.__mro__[1:-2]]
        elif inspect.isclass(thing) and thing not in BUILT:
            # These are read, and not built, so only the names of their attributes are promised.
            fields = SHOWN.get(thing) or thing.__struct_fields__
            yield label, [it for it in fields if hasattr(thing, it) or it in inspect.signature(thing).parameters]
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
    """A command or an event has the same fields in Python as in JSON, so one line pins both."""
    document = openapi.document(classic)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}", [each["name"] for each in operation.get("parameters", [])]
    for name, schema in document["components"]["schemas"].items():
        if "properties" in schema:
            yield tag_of(schema) or f"json {name}", list(schema["properties"])


def columns():
    yield "csv", [f"{number}:{column}" for number, column in enumerate(COLUMNS)]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"{LOG_SCHEMA}; CREATE TABLE timeline {TABLES['timeline']}")
        for name, query in {"entries": "SELECT * FROM entries", "events": EVENTS_VIEW}.items():
            yield f"sql {name}", [column[0] for column in connection.execute(query).description]


def offered(file):
    python = [python_names(package.__name__, package, package.__all__) for package in PACKAGES]
    found = {}
    for things in python if file == "public.txt" else (command_line(), routes_and_keys(), columns()):
        for label, parts in things:
            found[label] = list(dict.fromkeys([*found.get(label, []), *parts]))
    return found


def pinned(file):
    lines = (line.partition(" = ") for line in Path(__file__).with_name(file).read_text().splitlines())
    return {label: parts.split() for label, _, parts in lines}


def kept(part, among):
    """A parameter that was required may have become optional."""
    return part in among or f"{part}?" in among


def beyond(these, those):
    """List what `these` have and `those` lack, as lines of a pinned file."""
    extra = {label: [part for part in parts if not kept(part, those.get(label, ()))] for label, parts in these.items()}
    return "\n".join(line(label, parts) for label, parts in extra.items() if parts or label not in those)


def line(label, parts):
    return f"{label} = {' '.join(parts)}" if parts else label


@pytest.mark.parametrize("file", ["public.txt", "wire.txt"])
def test_what_is_offered_is_what_is_pinned(file):
    gone, new = beyond(pinned(file), offered(file)), beyond(offered(file), pinned(file))
    assert not gone, f"programs rely on these:\n{gone}"
    assert not new, f"add these to {file}, if they are to be kept:\n{new}"


def test_every_exported_name_is_in_the_user_docs():
    assert [name for package in PACKAGES for name in package.__all__ if not shown_in_the_docs(name)] == []
