"""The generator of the pages in docs/reference and of the two schemas. Its one argument is the docs folder."""

import inspect
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

import click

from ledger.engine.game import Game
from ledger.games.catalog import game_named, game_names
from ledger.games.classic import classic
from ledger.games.language.json_schema import docstrings, json_schema
from ledger.games.language.play.events import GameChanged, base
from ledger.model import limits
from ledger.model.commands import NewCharacter
from ledger.model.commands.fields import fields_of
from ledger.model.events.base import AnyEvent, Event
from projections import rulebook
from projections.diagrams import drawn
from projections.schemas import line_schema
from wounds.cli.root import root, sections
from wounds.cli.writing import WriteCommand
from wounds.server import openapi

_GENERATED = "<!-- Made from the code by scripts/docs. Change the code, not this page. -->"
_COMMON_OPTIONS = ("as_json", "dry_run", "note", "verbose")
_TOLD_IN_THE_PREFACE = ("The character, or several", "The location.", "A whole number, or dice")
_COMMANDS_PREFACE = """\
    wounds [-c FILE] COMMAND ...

These are the commands of `classic`. [Another game](../playing/games.md) has its own sheet, blows and care.

FILE is the campaign: else `$WOUNDS_CAMPAIGN`, else `./campaign.db`. Each command has `--help`.

- Every command takes `--json`. One marked **writes** adds a numbered entry to the log, and also takes `--dry-run`
  (show the result, write nothing) and `--note TEXT` (a remark that players never see).
- `--verbose`, on those and on `replay`, `history`, `advice` and `autopsy`, shows each event with its arithmetic.
- Names and locations match in any letter case and by unique prefix; failing that, by any word and without accents.
  `left arm`, `left_arm`, `left-arm` and `la` are one.
- A patient's NAME may be several: `Orc1,Orc2`, `Orc2..4`, or a group: `party`, `npcs` or `hidden`.
- A MOMENT is `Day 2 14:00` or, with the house rule `start`, `2000-07-19 14:00`.
- A DURATION has a unit: `90s`, `10m`, `1h30m`, `7d`, `2 days`, `3 turns`. A turn is 5 seconds by default.
  It may be dice, with a space before the unit: `1d6 hours`.
- DAMAGE is a whole number, or dice such as `2d6+1` for the ledger to roll.
- A SPEC is `23`, or `23,head=12,chest=35`, where the bare number serves every other location.

| exit status | meaning |
| --- | --- |
| 0 | done |
| 1 | refused, or a bad file; nothing was written |
| 2 | bad usage; nothing was written |
| 74 | the output failed. With this and those below, a write is whole or absent, and `wounds log` shows which |
| 129, 130, 143 | the terminal was closed; Ctrl-C; `kill`. For `serve` these are the normal end, and its status is 0 |
| 141 | the pipe was closed early, as by `head`; nothing is said |"""
_EVENTS_PREFACE = """\
Every event has its kind under `event`, the id of its [rule](rules/classic.md), and `at`, in seconds on the game
clock. One with a `who` also has an `origin`: the entry at the root of it, or 0 for none. A command keeps durations and
house rules as text, as they are typed; an event holds what they came to.
[jsonl.schema.json](../jsonl.schema.json) has classic's types."""
_STATES_PREFACE = """\
Each location of a body runs four machines side by side, and each character one for life and one for shock. Each
condition, an affliction too, runs one more. A rule or a timer fires a trigger, the machine finds where it leads, and
its effect records that as an event. Guards and timers are in brackets. A change to a sheet or to the house rules can
also move a severity, and is not drawn.
`wounds states NAME` shows the path that each has taken, and `wounds verify` checks every move against these."""
_KEYS_PREFACE = """\
These are all the keys of a game's TOML file. [The language](../writing/language.md) shows how they work together.
`wounds games schema` prints them as [a JSON Schema](../game.schema.json), for an editor to complete and explain."""
_LIMITS_PREFACE = """\
Input that is past a limit is refused with a message that names it, and nothing is saved. A campaign can be of any
length, with any number of dead and retired characters. A MB is 2^20 bytes. [The server](../building/http.md#limits) and
[a chat](../building/bots.md#a-line-in-messages-out) have limits of their own."""
_ROUTES_PREFACE = """\
[The HTTP API](../building/http.md) shows how to use these, and `openapi.json` has every body and answer. A route that
does not begin with `/` is under `/api/campaigns/{id}/`."""
_PYTHON_PREFACE = """\
The names in the first column, with their parameters and listed attributes, are public, and everything else is internal.
[The library](../building/library.md) shows them in use. [Commands](commands.md) and [events](events.md) have pages of
their own, and so has [`ledger.plugins`](../building/hazards.md)."""
_PUBLIC_NAMES = Path(__file__).parents[1] / "tests/compatibility/public.txt"
_JSON_TYPES = {"string": "text", "integer": "number", "boolean": "true or false"}


def table(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def commands_page() -> Iterator[str]:
    yield from ("# Commands", _GENERATED, _COMMANDS_PREFACE)
    found = {title: list(_commands(root, names)) for title, names in sections(classic).items()}
    links = {title: [f"[{name}](#{name.replace(' ', '-')})" for name, _ in each] for title, each in found.items()}
    yield table([("", "commands"), *((title, ", ".join(each)) for title, each in links.items())])
    for title, commands in found.items():
        yield f"## {title}"
        for name, command in commands:
            yield from _command(name, command)


def _commands(group: click.Group, names: Iterable[str], prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    for name in names:
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from _commands(command, command.list_commands(click.Context(command)), f"{name} ")
        elif command:
            yield prefix + name, command


def _command(name: str, command: click.Command) -> Iterator[str]:
    usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))[1:]])
    flags = {flag for parameter in command.params for flag in parameter.opts}
    writes = " **Writes** with `--apply`." if "--apply" in flags else " **Writes.**" if "--dry-run" in flags else ""
    yield from (f"### {name}", f"`wounds {usage}`", " ".join(inspect.cleandoc(command.help or "").split()) + writes)
    fields = command.fields if isinstance(command, WriteCommand) else ()
    rows = [(f"`{field.metavar}`", field.help) for field in fields if field.positional]
    rows = [row for row in rows if not row[1].startswith(_TOLD_IN_THE_PREFACE)]
    for option in command.params:
        if isinstance(option, click.Option) and option.name not in _COMMON_OPTIONS:
            spelled = " ".join(filter(None, [", ".join(option.opts + option.secondary_opts), option.metavar]))
            remarks = " Required." if option.required else f" Default: {option.default}." if option.show_default else ""
            rows.append((f"`{spelled}`", f"{option.help}{remarks}"))
    if rows:
        yield table([("argument", "meaning"), *rows])
    if isinstance(command, WriteCommand) and name != "init":
        keys = ", ".join(f"`{field.key}`" for field in fields_of(command.kind))
        yield f'In Python, `{command.kind.__name__}`; in JSON, `"{name}"`. Fields: {keys}.'
    examples = [line.strip() for line in (command.epilog or "").splitlines() if line.startswith("  wounds")]
    yield "\n".join(["```sh", *examples, "```"])


def rulebook_page() -> Iterator[str]:
    rules = classic.setup.usual_rules
    yield from ("# The rulebook of classic", _GENERATED, classic.rulebook.sources)
    yield "Every event cites a rule by its id. `wounds rules T9` prints one, with the campaign's own house rules."
    paragraphs = rulebook.paragraphs(classic, rules)
    yield " · ".join(["[House rules](#house-rules)", *(f"[{it.id} {it.title}](#{it.id.lower()})" for it in paragraphs)])
    yield from ("## House rules", "[Bending the rules](../../playing/house-rules.md) shows how to set them.")
    rows = [(f"`{each.key}`", each.default, each.rule, each.meaning) for each in rulebook.house_rules(rules)]
    yield table([("key", "default", "rule", "meaning"), *rows, ("`weapons.NAME`", "see T1", "T1", "a weapon's type")])
    yield from _rules(paragraphs)


def game_page(game: Game) -> Iterator[str]:
    """The rulebook of a game that is a file."""
    rules, file = game.setup.usual_rules, f"[{game.name}.toml](../../../ledger/games/library/{game.name}.toml)"
    yield from (f"# {game.title}", _GENERATED, game.rulebook.sources.removeprefix(f"{game.title}. "))
    yield f"These are the rules of {file}. The G rules are in [the rulebook](classic.md). A turn is {rules.turn}s."
    yield from _rules(it for it in rulebook.paragraphs(game, rules) if not it.id.startswith("G"))
    if left_out := game.rulebook.leaves_out:
        yield from ("## What it leaves out", "\n".join(f"- {it}" for it in left_out))
    if own := [it for it in rulebook.house_rules(rules) if not it.rule.startswith("G")]:
        rows = [(f"`{each.key}`", each.default, each.rule, each.meaning) for each in own]
        yield from ("## House rules", table([("key", "default", "rule", "meaning"), *rows]))
    yield "## Commands"
    shared = {field.name for field in fields_of(NewCharacter)}
    for name, kind in game.commands.items():
        if kind.from_file and name not in ("edit", "add roster"):
            yield from (f"### {name}", f"{kind.__doc__} For example: `wounds {kind.example}`")
            fields = (it for it in fields_of(kind) if it.name not in shared and not it.positional)
            if options := [(f"`{it.flag}`", it.help) for it in fields]:
                yield table([("option", "meaning"), *options])


def _rules(paragraphs: Iterable[rulebook.Paragraph]) -> Iterator[str]:
    for rule in paragraphs:
        yield from (f"## {rule.id}", f"**{rule.title}.** {rule.text}")
        if rule.table:
            yield table(rule.table)
        if rule.rulings:
            rulings = zip(rule.ruling_ids, rule.rulings, strict=True)
            yield "\n".join(f"- *Ruling* `{id}`. {each}" for id, each in rulings)


def events_page() -> Iterator[str]:
    yield from ("# Events", _GENERATED, _EVENTS_PREFACE)
    classics = get_args(classic.codec.types[AnyEvent])
    yield table([("event", "in `ledger.events`", "fields", "meaning"), *_event_rows(classics)])
    yield "## In a game that is a file"
    yield "Such a game has the events above that cite a G rule, and these. Each says who may hear it, in `audience`."
    added: list[type[Event]] = [*base.replay.appliers, GameChanged]
    own = [kind for kind in added if kind not in classics]
    yield table([("event", "fields", "meaning"), *((tag, *rest) for tag, _, *rest in _event_rows(own))])


def _event_rows(kinds: Iterable[type[Event]]) -> Iterator[tuple[str, ...]]:
    for kind in sorted(kinds, key=lambda kind: str(kind.__struct_config__.tag)):
        fields = ", ".join(f"`{key}`" for key in kind.__struct_encode_fields__ if key not in ("at", "rule", "origin"))
        yield f"`{kind.__struct_config__.tag}`", f"`{kind.__name__}`", fields, " ".join((kind.__doc__ or "").split())


def states_page() -> Iterator[str]:
    yield from ("# State machines", _GENERATED, _STATES_PREFACE)
    for machine in classic.play.machines.values():
        yield from (f"## {machine.name.capitalize()}", f"```mermaid\n{drawn(machine)}\n```")


def keys_page() -> Iterator[str]:
    yield from ("# The keys of a game's file", _GENERATED, _KEYS_PREFACE)
    for name, part in json_schema()["$defs"].items():
        rows = [
            (
                f"`{key}`",
                _holds(each),
                "required" if key in part["required"] else _default(each.get("default")),
                each.get("description", ""),
            )
            for key, each in part["properties"].items()
        ]
        yield from (f"## {name.removesuffix('Spec')}", part["description"])
        yield table([("key", "holds", "default", "meaning"), *rows])


def _default(value: object) -> str:
    return f"`{json.dumps(value)}`" if value != "" and isinstance(value, str | int) else ""


def _holds(schema: dict[str, Any]) -> str:
    """Put the type of a key into words, with a link to each table that it may hold."""
    match schema:
        case {"$ref": ref}:
            name = ref.rpartition("/")[2].removesuffix("Spec")
            return f"[{name}](#{name.lower()})"
        case {"anyOf": choices}:
            kinds = dict.fromkeys(_holds(it) for it in choices if it.get("type") != "null")
            if {"type": "number"} in choices:  # only a formula may be a fraction, and it may be any plain value
                return " or ".join(["formula", *(it for it in kinds if it not in _JSON_TYPES.values())])
            return " or ".join(kinds)
        case {"enum": values}:
            return ", ".join(f"`{json.dumps(it)}`" for it in values)
        case {"items": item}:
            return f"list of {_holds(item)}"
        case {"additionalProperties": item}:
            return f"table of {_holds(item)}"
    return str(_JSON_TYPES.get(schema["type"], schema["type"]))


def limits_page() -> Iterator[str]:
    yield from ("# Limits", _GENERATED, _LIMITS_PREFACE)
    meanings = docstrings(limits)
    rows = [
        (f"{most // 2**20} MB" if name.endswith("BYTES") else f"{most:,}", meanings[name])
        for name, most in vars(limits).items()
        if name.isupper()
    ]
    yield table([("at most", "of what"), *rows])


def routes_page() -> Iterator[str]:
    yield from ("# Routes", _GENERATED, _ROUTES_PREFACE)
    for path, operations in openapi.document(classic)["paths"].items():
        for method, operation in operations.items():
            yield from (f"## {method.upper()} `{path.removeprefix('/api/campaigns/{id}/')}`", operation["summary"])
            given = (it for it in operation["parameters"] if it["in"] != "path")
            if rows := [(f"`{it['name']}`", it["in"], it.get("description", "")) for it in given]:
                yield table([("parameter", "in", "meaning"), *rows])


def python_page() -> Iterator[str]:
    """The names are those that the tests pin, so that this page promises no more than is kept."""
    yield from ("# Python names", _GENERATED, _PYTHON_PREFACE)
    rows: dict[str, list[tuple[str, str]]] = {}
    for line in _PUBLIC_NAMES.read_text().splitlines():
        path, _, parts = line.partition(" = ")
        owner, _, name = path.rpartition(".")
        thing = _located(path)
        if owner == "ledger.plugins" or inspect.ismodule(thing):
            continue
        meaning = " ".join((thing.__doc__ or "").split())
        if inspect.isroutine(thing):
            name += _parameters(inspect.signature(thing))
        elif isinstance(thing, type) and issubclass(thing, Exception):
            meaning += f" It is a kind of `{thing.__mro__[1].__name__}`."
        elif parts:
            attributes = (it.rpartition(":")[2].removesuffix("?") for it in parts.split())
            meaning += f" Attributes: {', '.join(f'`{it}`' for it in attributes)}."
        rows.setdefault(owner, []).append((f"`{name}`", meaning.strip()))
    for owner, names in rows.items():
        yield f"## `{owner}`"
        if inspect.isclass(holder := _located(owner)):
            yield " ".join((holder.__doc__ or "").split())
        yield table([("name", "meaning"), *names])


def _located(path: str) -> Any:
    """Return what a dotted name means to a program: `projections.status` is the function, and not its module."""
    owner, _, name = path.rpartition(".")
    return getattr(_located(owner), name, None) or import_module(path) if owner else import_module(path)


def _parameters(signature: inspect.Signature) -> str:
    """Write a signature without its types, and with `...` for a default that is no plain value."""
    shown = []
    for each in signature.parameters.values():
        is_plain = each.default is each.empty or isinstance(each.default, str | int | tuple | None)
        if each.name != "self":
            shown.append(each.replace(annotation=each.empty, default=each.default if is_plain else ...))
    return str(inspect.Signature(shown)).replace("Ellipsis", "...")


def write(folder: Path) -> None:
    pages = {
        "commands.md": commands_page(),
        "rules/classic.md": rulebook_page(),
        "events.md": events_page(),
        "states.md": states_page(),
        "game-file.md": keys_page(),
        "limits.md": limits_page(),
        "routes.md": routes_page(),
        "python.md": python_page(),
    }
    games = (game for game in map(game_named, game_names()) if game.definition)
    pages |= {f"rules/{game.name}.md": game_page(game) for game in games}
    (folder / "reference/rules").mkdir(parents=True, exist_ok=True)
    (folder / "game.schema.json").write_text(json.dumps(json_schema()) + "\n", encoding="utf-8")
    for name, blocks in pages.items():
        (folder / "reference" / name).write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    # One definition per line keeps the file short and its diffs readable.
    schema = line_schema(classic)
    definitions = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in schema.pop("$defs").items())
    text = f'{json.dumps(schema).removesuffix("}")}, "$defs": {{\n{definitions}\n}}}}\n'
    (folder / "jsonl.schema.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
