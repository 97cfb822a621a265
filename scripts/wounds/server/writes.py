"""POST commands: a body and its headers into a write."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import msgspec

from ledger import BadFile, Campaign, Invalid, read_command
from ledger.commands import AddRoster
from ledger.engine.gate import read_json
from ledger.model import limits
from ledger.model.commands import Command
from ledger.model.commands.fields import name_of
from projections import Account
from wounds.inputs.roster import Choices, NamesUsed, names_used, read_roster
from wounds.play import Given, perform, perform_all
from wounds.server.conditional import Tags, tag_of

MOST_BODY_BYTES = limits.INPUT_FILE_BYTES
MOST_IN_A_RUN = 1_000
_NUMBERED = re.compile(r"([0-9]{1,16})(?:-[0-9a-f]+)?")
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')


class Headers(NamedTuple):
    """Those that bear on a write."""

    key: str | None
    if_match: Tags | None
    if_none_match: Tags | None

    @classmethod
    def of(cls, sent: Any) -> "Headers":
        def tags(name: str) -> Tags | None:
            return Tags.read(name, ", ".join(sent.getall(name))) if name in sent else None

        return cls(sent.get("idempotency-key"), tags("If-Match"), tags("If-None-Match"))


def write(campaign: Campaign, *, body: bytes, dry_run: bool, headers: Headers) -> bytes:
    """The answer, as `--json` gives it."""
    data = read_json(body)
    request = msgspec.json.encode(data, order="sorted")
    # A preview neither uses a key up nor is answered from one.
    key = None if dry_run or headers.key is None else key_of(campaign, headers.key)
    if_newest = _allowed_newest(campaign, headers)
    told: Account
    remarks: list[str] = []

    def used(**where: Any) -> list[str]:
        # A repeated key gets its first answer, though the names that it added are taken by now.
        return [] if key and campaign.entry_with_key(key) else names_used(campaign, **where)

    if isinstance(data, dict) and data.get("command") == "run":
        told = perform_all(
            campaign,
            _run(campaign, data, remarks, used),
            as_one=data.get("as_one", False),
            dry_run=dry_run,
            key=key,
            request=request,
            if_newest=if_newest,
        )
    else:
        command, note = _one(campaign, data, remarks, used)
        told = perform(campaign, command, note=note, dry_run=dry_run, key=key, request=request, if_newest=if_newest)
    return msgspec.json.encode(msgspec.structs.replace(told, remarks=remarks))


def _one(
    campaign: Campaign, data: Any, remarks: list[str], used: Callable[..., list[str]]
) -> tuple[Command, str | None]:
    """As on the command line, a correction's note may stand with its new command."""
    if not isinstance(data, dict):
        return read_command([], campaign.game), None  # which says what a command is
    fields = _with_rows(data, remarks, used)
    note = fields.pop("note", None)
    if isinstance(fields.get("new"), dict):
        entry = fields.get("entry") if fields.get("command") == "amend" else None
        used = partial(used, amended=entry if isinstance(entry, int) else None)
        fields["new"] = _with_rows(fields["new"], remarks, used)
        inner = fields["new"].pop("note", None)
        note = inner if note is None else note
    return read_command(fields, campaign.game), _note(note)


def _with_rows(data: dict[str, Any], remarks: list[str], used: NamesUsed) -> dict[str, Any]:
    """A copy; in which a roster that was posted as a text or a file has been read."""
    fields = dict(data)
    sources = [key for key in ("text", "file") if isinstance(data.get(key), str)]
    if data.get("command") != name_of(AddRoster) or len(sources) != 1 or "rows" in data:
        return fields
    choices = Choices.read({key: fields.pop(key) for key in Choices.__struct_fields__ if key in fields})
    posted = fields.pop(sources[0])
    try:
        roster = read_roster(msgspec.convert(posted, bytes) if sources == ["file"] else posted.encode(), choices, used)
    except msgspec.ValidationError:
        raise Invalid("file is the roster's bytes, in base64", field="file") from None
    except BadFile as fault:
        raise Invalid(*fault.parts, field=sources[0]) from None
    remarks += roster.remarks
    return fields | {"rows": roster.rows}


def _run(campaign: Campaign, data: dict[str, Any], remarks: list[str], used: Callable[..., list[str]]) -> list[Given]:
    listed, shared = data.get("commands"), _note(data.get("note"))
    if (
        data.keys() - {"command", "commands", "note", "as_one"}
        or not isinstance(data.get("as_one", False), bool)
        or not isinstance(listed, list)
        or not 0 < len(listed) <= MOST_IN_A_RUN
    ):
        raise Invalid(f"run takes a list of 1 to {MOST_IN_A_RUN:,} `commands`, a `note`, and `as_one` as true or false")
    given: list[Given] = []
    for number, each in enumerate(listed, 1):
        try:
            command, note = _one(campaign, each, remarks, partial(used, after=[it.command for it in given]))
        except Invalid as fault:
            raise fault.within(f"command {number}: ") from None
        given.append(Given(command, note or shared))
    return given


def _note(note: object) -> str | None:
    if note is None or isinstance(note, str):
        return note
    raise Invalid("note must be text")


def key_of(campaign: Campaign, sent: str) -> str:
    """A key is the same quoted or bare. An old entry may have it stored with its quotes."""
    found = _QUOTED.fullmatch(sent)
    bare = re.sub(r"\\(.)", r"\1", found[1]) if found else sent
    quoted = '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", bare))
    return next((key for key in (sent, bare, quoted) if campaign.entry_with_key(key)), bare)


def _allowed_newest(campaign: Campaign, headers: Headers) -> list[int] | None:
    """The entries that may be the newest for the write to go ahead; None for any."""
    wanted, unwanted = headers.if_match, headers.if_none_match
    if wanted and not wanted.any:
        numbers = [int(found[1]) for tag in wanted.listed if (found := _NUMBERED.fullmatch(tag))]
    elif unwanted:
        numbers = [campaign.newest()]
    else:
        return None
    tags = {number: tag_of(campaign, number) for number in numbers}
    return [
        it for it, tag in tags.items() if (not wanted or wanted.match(tag)) and not (unwanted and unwanted.match(tag))
    ]
