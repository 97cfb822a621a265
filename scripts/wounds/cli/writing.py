"""The commands that write, each built from its struct."""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import click
import msgspec

from ledger import Campaign, Invalid, Refused, read_command, spell
from ledger.engine.game import Game
from ledger.engine.throws import LEDGERS, MustRoll, with_throw
from ledger.model.bodies import EVERYTHING, ROLLED
from ledger.model.commands import Command, Note, Span, StartSession
from ledger.model.commands.corrections import Amend, Insert, Redo, Undo
from ledger.model.commands.fields import INTEGER, Field, fields_of, name_of
from ledger.model.commands.naming import split_pair
from projections import Account
from wounds.cli.caller import caller
from wounds.cli.completion import completer
from wounds.cli.context import example, verbose_parameter
from wounds.cli.screens.write_report import show_account
from wounds.cli.terminal import say, say_json
from wounds.cli.unquoted import as_text, rejoined

_A_PLACE = re.compile(r"[0-9]+[a-z]{2}[\w-]*")  # a location such as 2nd-head
_DAMAGE = re.compile(r"[+(]?[dD]?[0-9]")


class Request(NamedTuple):
    """A parsed command, with the options that say how to run it."""

    command: Command
    note: str | None
    dry_run: bool
    as_json: bool


def write_options() -> list[click.Parameter]:
    return [
        click.Option(["--note"], metavar="TEXT", help="Keep a remark with the entry. Players never see it."),
        click.Option(["--dry-run"], is_flag=True, help="Show the result, and write nothing."),
        click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."),
        verbose_parameter(),
    ]


class WriteCommand(click.Command):
    """A click command generated from a command struct.

    `extra` adds parameters and `fields` replaces the struct's own. Both are for subclasses that read a file.
    """

    def __init__(
        self, kind: type[Command], extra: tuple[click.Parameter, ...] = (), fields: tuple[Field, ...] | None = None
    ) -> None:
        self.kind = kind
        shared = [*extra, *write_options()]
        self.fields = _ahead_of(shared, fields_of(kind) if fields is None else fields)
        self.takes_command = any(field.role == "command" for field in self.fields)
        own = [_parameter(field) for field in _as_typed(kind, self.fields)]
        super().__init__(
            name_of(kind).split()[-1],
            params=[*own, *shared],
            help=inspect.getdoc(kind),
            epilog=example(kind.example),
            context_settings={"ignore_unknown_options": self.takes_command},
        )

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        pieces = super().collect_usage_pieces(ctx)
        if (number := _after_the_location(self.kind)) and number.required:
            pieces = [piece[1:-1] if piece.strip("[].") == number.metavar else piece for piece in pieces]
        return [pieces[0], "[ENTRY]", *pieces[1:]] if self.kind is Insert else pieces

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if arguments := [(field.metavar, field.help) for field in self.fields if field.positional]:
            with formatter.section("Arguments"):
                formatter.write_dl(arguments)
        super().format_options(ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["dashes"] = "--" in args
        typed = as_text(args) if self.kind is Note else rejoined(args, {field.role for field in self.fields})
        try:
            return super().parse_args(ctx, typed.copy())
        except click.NoSuchOption as error:
            if negative := next(
                (word for word in typed if re.match(r"-[0-9]", word) and word.startswith(error.option_name)), None
            ):
                raise Invalid(f"{negative} is negative, and no number here can be") from None
            raise

    def data(self, ctx: click.Context) -> dict[str, Any]:
        """Return the parsed command as a dict, in the form that the HTTP API takes."""
        data: dict[str, Any] = {"command": name_of(self.kind)}
        given = _as_meant(self.kind, ctx)
        for field in self.fields:
            typed = given.get(field.name)
            if field.role == "command":
                words = list(given[field.name])
                if self.kind is Insert and INTEGER.fullmatch(words[0].removeprefix("#")):
                    data["entry"] = int(words.pop(0).removeprefix("#"))
                data[field.key] = self._inner(ctx, words)
            elif typed not in (None, ()):
                data[field.key] = _typed(field, typed)
        return data

    def _inner(self, ctx: click.Context, words: list[str]) -> Any:
        """Parse the command within an insert or an amend. An amend's may be only some options, or only a note."""
        if self.kind is Amend and (words[0].startswith("--") if words else ctx.params["note"]):
            return _part(words)
        if words and words[0].startswith("-"):
            raise Invalid(f"give the whole command, not only {words[0]}, as in `{self.kind.example}`")
        request = parse_within(ctx.find_root().command, caller().game(ctx), words, corrected=True)
        if request.note or request.dry_run or request.as_json:  # they came after a `--`, and would be lost
            raise Invalid("put --note, --dry-run and --json before the `--`")
        return msgspec.to_builtins(request.command)

    def request(self, ctx: click.Context) -> Request:
        return Request(
            read_command(self.data(ctx), caller().game(ctx)),
            ctx.params["note"],
            ctx.params["dry_run"],
            ctx.params["as_json"],
        )

    def invoke(self, ctx: click.Context) -> None:
        request = self.request(ctx)
        with caller().campaign() as campaign:
            told = _performed(campaign, request)
            if request.as_json:
                say_json(msgspec.structs.replace(told, remarks=ctx.meta.get("remarks", [])))
            else:
                show_account(told, campaign.voice())


def _performed(campaign: Campaign, request: Request) -> Account:
    """Perform a command. If it needs a hero's throw, a terminal asks for it, and others get the line to type."""
    command = accepted = request.command
    while True:
        try:
            return caller().perform(campaign, command, note=request.note, dry_run=request.dry_run)
        except MustRoll as asked:
            assert asked.check
            who, question = asked.check.who, asked.check.in_words()
            known = [name for name, _ in map(split_pair, getattr(command, "throw", ())) if _means(campaign, name, who)]
            if (typed := caller().ask(f"{question}. Their throw, or `{LEDGERS}`")) is None:
                line = caller().to_paste(spell(with_throw(command, who, "N", known)))
                raise Refused(
                    f"{question}. Nothing is written yet: with the throw, or `{LEDGERS}`, for N, give: {line}"
                ) from None
            accepted, command = command, with_throw(command, who, typed, known)
        except Refused as refusal:
            if command is accepted or refusal.field != "throw":
                raise
            say(f"{refusal}.")  # a slip at the prompt must not lose the throws before it
            command = accepted


def _means(campaign: Campaign, typed: str, name: str) -> bool:
    with suppress(Refused):
        return campaign.character(typed).name == name
    return False


def _ahead_of(shared: list[click.Parameter], fields: tuple[Field, ...]) -> tuple[Field, ...]:
    """Let a stored game's options keep their flags, whatever the command line has gained since: ours get a prefix."""
    flags, taken = {flag for it in fields for flag in (it.flag, *it.also)}, {it.name for it in shared}
    for option in shared:
        option.opts = [f"--ledger-{flag[2:]}" if flag in flags else flag for flag in option.opts]
    return tuple(it._replace(name=f"{it.name}_") if it.name in taken else it for it in fields)


def _part(words: list[str]) -> dict[str, Any]:
    """Read options of a command that is not known yet. The ledger matches them to the fields of the entry."""
    found: dict[str, list[str | bool]] = {}  # a value for each time that the option is given
    for word in words:
        if word.startswith("--"):
            key, equals, value = word[2:].partition("=")
            values = found.setdefault(key, [])
            values.append(value if equals else True)
        else:  # a value may have several words, as in `--by Sir Aldric` or `--duration 2 days`
            values[-1] = word if values[-1] is True else f"{values[-1]} {word}"
    return {key: values if values[1:] else values[0] for key, values in found.items()}


def parse_within(root: click.Command, game: Game, words: list[str], *, corrected: bool = False) -> Request:
    """Parse a write command from its words: a line of `run` or, with `corrected`, the one in `amend` or `insert`."""
    command: click.Command | None = root
    ctx, rest = click.Context(root, info_name="wounds", help_option_names=[]), list(words)
    ctx.meta["game"] = game
    while isinstance(command, click.Group):
        if not rest:
            ctx.fail("A command is missing.")
        name, command, rest = command.resolve_command(ctx, rest)
        if isinstance(command, click.Group):
            ctx = click.Context(command, ctx, name)
    if not isinstance(command, WriteCommand) or command.name == "init":
        raise Invalid(f"`{name}` cannot be used here: only a command that adds an entry to a campaign can")
    if corrected and command.takes_command:  # checked before parsing its words, which could nest without limit
        raise Invalid(f"`{name}` cannot be put into the past")
    return command.request(command.make_context(name, rest, ctx))


def _after_the_location(kind: type[Command]) -> Field | None:
    """Return the argument that follows a location which may be left out, as the damage does in `hit`."""
    for place, following in pairwise(field for field in fields_of(kind) if field.positional):
        if place.role == "location" and (ROLLED in place.keywords or not place.required):
            return following
    return None


def _as_typed(kind: type[Command], fields: tuple[Field, ...]) -> Iterator[Field]:
    """Yield a command's fields, adjusted to how the command line takes them. `_as_meant` converts the values back."""
    for field in fields:
        if name_of(kind) == "hit" and field.name == "damage":  # its parts need no quotes
            yield field._replace(kinds=frozenset({tuple}), required=False)
        elif ((number := _after_the_location(kind)) and field.name in ("location", number.name)) or (
            kind is Amend and field.name == "new"
        ):
            yield field._replace(required=False)
        elif (kind, field.name) in ((Note, "text"), (StartSession, "title")):  # its words need no quotes
            yield field._replace(kinds=frozenset({tuple}))
        elif issubclass(kind, Span) and field.name == "medic":
            help = f"{field.help} May be repeated: the most skilled who is able acts."
            yield field._replace(kinds=frozenset({tuple}), help=help)
        # An insert's ENTRY may be left out, so it is picked from the words of its COMMAND.
        elif not (issubclass(kind, Span) and field.name == "medics") and not (kind is Insert and field.name == "entry"):
            yield field


def _as_meant(kind: type[Command], ctx: click.Context) -> dict[str, Any]:
    given = ctx.params
    if issubclass(kind, Span):
        return given | {"medic": next(iter(given["medic"]), None), "medics": given["medic"][1:]}
    if kind is StartSession:
        return given | {"title": " ".join(given["title"]) or None}
    if kind is Note:
        if len(given["text"]) > 1 and ctx.meta.get("dashes"):  # a `--secret` after them would be taken for text
            raise Invalid("this note has a `--` in it, so put its text in quotes")
        return given | {"text": " ".join(given["text"])}
    if kind in (Undo, Redo) and (given["count"] or "").startswith("#"):
        raise Invalid(f"`{name_of(kind)}` takes a count of actions, not an entry: to take one out, use `retract ENTRY`")
    if name_of(kind) == "hit":
        return _with_whole_blow(ctx)
    if (number := _after_the_location(kind)) and given[number.name] is None:
        if _DAMAGE.match(given["location"] or ""):
            return given | {"location": None, number.name: given["location"]}
        if number.required:
            ctx.fail(f"Missing argument {number.metavar!r}.")
    return given


def _with_whole_blow(ctx: click.Context) -> dict[str, Any]:
    """Join the words of a blow's damage. The first may have been taken for its location."""
    location, words = ctx.params["location"], ctx.params["damage"]
    if _DAMAGE.match(location or "") and not _A_PLACE.fullmatch(location):
        location, words = None, (location, *words)
    if not words:
        ctx.fail("Missing argument 'DAMAGE'.")
    return ctx.params | {"location": location, "damage": " ".join(words)}


def _typed(field: Field, typed: Any) -> Any:
    typed = typed.removeprefix("#") if field.name == "entry" else typed
    if isinstance(typed, str) and int in field.kinds and INTEGER.fullmatch(typed.strip()):
        return int(typed)
    return typed.lower() if field.choices else typed


def _parameter(field: Field) -> click.Parameter:
    many = bool(field.kinds & {tuple, dict}) or field.role == "command"
    if field.positional:
        metavar = f"{field.metavar}..." if many else field.metavar
        return click.Argument(
            [field.name],
            required=field.required,
            nargs=-1 if many else 1,
            metavar=metavar if field.required else f"[{metavar}]",
            shell_complete=completer(field),
        )
    if bool not in field.kinds:
        return click.Option(
            [field.flag, *field.also, field.name],
            required=field.required,
            multiple=many,
            metavar=field.metavar,
            help=field.help,
            shell_complete=completer(field),
            **({"is_flag": False, "flag_value": EVERYTHING} if field.role == "targets" else dict[str, Any]()),
        )
    flag = f"{field.flag}/--no-{field.flag[2:]}" if field.default is None else field.flag
    return click.Option([flag, *field.also, field.name], is_flag=True, default=field.default, help=field.help)
