"""Parsing of a line typed into a chat: its words, whether it may write, and its completions."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import ShellComplete

from ledger import BadFile, Campaign, Invalid, LedgerError
from ledger.model.commands.spelling import quoted
from wounds.chat.guest import Guest
from wounds.cli.caller import caller, serving
from wounds.cli.root import READ_ONLY, offered, root
from wounds.cli.unquoted import with_whole_names
from wounds.inputs import script

LONGEST_LINE = 20_000
_MOST_COMPLETIONS = 25
_BEFORE_THE_COMMAND = ("-h", "--help", "--version")
# A phone's autocorrect turns two hyphens into a long dash.
_LONG_DASH = re.compile(r"^[\u2013\u2014](?=[a-z-]+$)")
_LAST_WORD = re.compile(r"""(?:"[^"]*"?|[^\s"])*""")
_CORRECTION = re.compile(r"\s*(?:amend|insert)\s+(?:#?[0-9]+|--time\s+\"[^\"]*\")\s+")


def words(line: str, known: Callable[[], Collection[str]]) -> list[str]:
    """Split a line into words. `known` gives the characters' names, folded, so that one with spaces needs no quotes."""
    if len(line) > LONGEST_LINE:
        raise Invalid(f"a line can have {LONGEST_LINE:,} characters at the most")
    line = line.strip()
    try:
        found = script.words(line)
    except BadFile as fault:
        if not line.lower().startswith("note "):
            raise Invalid(str(fault)) from None
        found = line.split()  # a lone quotation mark is part of the text
    if "\n" in line:
        with suppress(BadFile):  # a line break within quotes is part of the text
            script.words(line.partition("\n")[0])
            raise Invalid("give one command at a time, on one line")
    if found and found[0].startswith("-") and found[0] not in _BEFORE_THE_COMMAND:
        raise Invalid("begin with a command, such as `status`: -c works only in a terminal")
    return with_whole_names([_LONG_DASH.sub("--", word) for word in found], known)


def writes(line: str) -> bool:
    """Check whether a line may add an entry. Any line may, unless it starts with a read-only command."""
    first = line.strip().lower().removeprefix("wounds ").split(maxsplit=1)[:1]
    return not any(name.split()[:1] == first for name in READ_ONLY)


def completions(
    campaign: Campaign | str | Path, line: str, *, for_players: bool = False, player: str | None = None
) -> list[str]:
    """Return copies of the line with its last word completed in each way that shell completion offers."""
    start = found.end() if (found := _CORRECTION.match(line)) else 0
    last = next(it for it in _LAST_WORD.finditer(line, start) if it.end() == len(line))
    guest = Guest(campaign, line, for_players=for_players, player=player, may_write=player is not None)
    with serving(guest), suppress(LedgerError, click.ClickException):
        before, begun = script.words(line[start : last.start()]), last[0].replace('"', "")
        items = ShellComplete(root, {}, "wounds", "").get_completions(before, begun)
        choices = [item.value for item in items if item.type == "plain" and (before or _worth_offering(item.value))]
        return [line[: last.start()] + quoted(choice) for choice in choices[:_MOST_COMPLETIONS]]
    return []


def _worth_offering(name: str) -> bool:
    command = root.get_command(ctx := click.Context(root), name) if caller().for_players else None
    return offered(name) and (command is None or caller().may_use(ctx, command))
