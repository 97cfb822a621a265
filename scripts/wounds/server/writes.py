"""POST commands: a body and its headers into a write."""

import re
from typing import Any

import msgspec

from ledger import BadFile, Campaign, Invalid, limits, read_command
from ledger.commands import AddRoster, Command
from ledger.commands.fields import name_of
from ledger.vocabulary import read_json
from wounds.answers import Repeated, Terms, perform, perform_all
from wounds.inputs.roster import read_roster

MOST_BODY_BYTES = limits.INPUT_FILE_BYTES
MOST_IN_A_RUN = 1_000
_ENTRY_TAG = re.compile(r'(?:W/)?"?([0-9]{1,16})"?')


def write(campaign: Campaign, body: bytes, *, dry_run: bool, key: str | None, if_match: str | None) -> bytes:
    """The answer, as `--json` gives it."""
    data = read_json(body)
    is_run = isinstance(data, dict) and data.get("command") == "run"
    given = _run(data) if is_run else [("", *_one(data))]
    # A preview neither uses a key up nor is answered from one.
    request = msgspec.json.encode(data, order="sorted")
    terms = Terms(dry_run, None if dry_run else key, request, _entry_of(if_match))
    try:
        told = perform_all(campaign, given, terms) if is_run else perform(campaign, *given[0][1:], terms)
    except Repeated as repeat:
        return repeat.answer
    return msgspec.json.encode(told)


def _one(data: Any) -> tuple[Command, str | None]:
    if not isinstance(data, dict):
        return read_command([]), None  # which says what a command is
    fields = dict(data)
    note = _note(fields.pop("note", None))
    if fields.get("command") == name_of(AddRoster) and isinstance(fields.get("csv"), str) and "rows" not in fields:
        try:
            fields["rows"] = read_roster(fields.pop("csv").removeprefix("\ufeff")).rows
        except BadFile as fault:
            raise Invalid(str(fault)) from None
    return read_command(fields), note


def _run(data: dict[str, Any]) -> list[tuple[str, Command, str | None]]:
    listed, shared = data.get("commands"), _note(data.get("note"))
    if (
        data.keys() - {"command", "commands", "note"}
        or not isinstance(listed, list)
        or not 0 < len(listed) <= MOST_IN_A_RUN
    ):
        raise Invalid(f"run takes a list of 1 to {MOST_IN_A_RUN:,} commands, under `commands`, and a note")
    given = []
    for number, each in enumerate(listed, 1):
        try:
            command, note = _one(each)
        except Invalid as fault:
            raise Invalid(f"command {number}: {fault}") from None
        given.append((f"command {number}", command, note or shared))
    return given


def _note(note: object) -> str | None:
    if note is None or isinstance(note, str):
        return note
    raise Invalid("note must be text")


def _entry_of(if_match: str | None) -> int | None:
    if if_match is None or if_match.strip() == "*":
        return None
    if found := _ENTRY_TAG.fullmatch(if_match.strip()):
        return int(found[1])
    raise Invalid('If-Match takes the number of the newest entry, as in "41"')
