"""The commands that make, copy and check whole files."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

import ledger
import projections
from ledger import BadFile, Campaign, Invalid
from ledger.model.progress import Task
from ledger.model.words import count
from ledger.storage.drafts import draft_of, publish
from projections.exports import ENDINGS, FORMATS, is_for_players
from projections.exports.selection import Selection
from wounds.cli.caller import caller
from wounds.cli.completion import characters
from wounds.cli.context import (
    EntryNumber,
    File,
    example,
    fight_option,
    for_players_option,
    json_option,
    session_option,
)
from wounds.cli.replacing import require_replaceable
from wounds.cli.terminal import complain, say, say_json
from wounds.cli.vault import Written, listed, write_vault

_ENDINGS = {f".{ending}": name for name, ending in ENDINGS.items() if name != "digest"} | {
    ".htm": "html",
    ".markdown": "md",
    ".ndjson": "jsonl",
}
_PATH = File(path_type=Path)


@click.command(epilog=example("export -o chronicle.html --for-players", "export --format csv --character Peter"))
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    metavar="|".join(FORMATS),
    help="Else from FILE's ending, else md.",
)
@click.option("-o", "--output", "target", type=File(), metavar="FILE", help="Write to a file, or a vault to a folder.")
@session_option
@fight_option
@click.option("--character", metavar="NAME", shell_complete=characters, help="Only this character.")
@for_players_option
@click.option("--for-referee", is_flag=True, help="Keep the secrets in a digest, which is otherwise the players'.")
@json_option
def export(
    format: str | None,
    target: str | None,
    session: str | None,
    fight: str | None,
    character: str | None,
    for_players: bool,
    for_referee: bool,
    as_json: bool,
) -> None:
    """Write out the story, or the log.

    That is a chronicle (md, html), linked pages (vault), a recap (digest), a table of events (csv), a character to move
    to another campaign (sheet), or the whole log (jsonl).
    """
    output = Path(target) if target and target != "-" else None
    to_a_folder = bool(output and target and (target.endswith(("/", os.sep)) or output.is_dir()))
    if to_a_folder and format not in (None, "vault"):
        raise BadFile(f"{target} is a folder, and {format} is written to one file: name that file")
    if to_a_folder or (format == "vault" and not (output and output.suffix.lower() == ".zip")):
        if output is None:
            raise Invalid("a vault is a folder of pages: name it with -o, or download it from the page")
        with caller().reading() as campaign:
            written = write_vault(output, Selection(campaign, session, character, for_players, None, fight))
        _wrote_a_vault(output, written, as_json)
        return
    if output and output.suffix and not format and output.suffix.lower() not in _ENDINGS:
        complain(f"{output.suffix} is the ending of no format, so this is written as md")
    format = format or _ENDINGS.get(output.suffix.lower() if output else "", "md")
    with caller().reading() as campaign:
        pieces = projections.export(
            campaign,
            format,
            session=session,
            fight=fight,
            character=character,
            for_players=for_players,
            for_referee=for_referee,
        )
        if output:
            public = is_for_players(format, for_players=for_players, for_referee=for_referee)
            require_replaceable(output, campaign, for_players=public)
            size = write_atomically(output, pieces)
        elif as_json:
            say_json({"format": format, "text": b"".join(pieces).decode()})
        else:
            caller().write_document(pieces, fit_for_chat=format == "digest")
    if output and as_json:
        say_json({"format": format, "file": str(output), "bytes": size})
    elif output:
        say(f"Wrote {output} ({format}, {count(size, 'byte')}).")


def _wrote_a_vault(folder: Path, written: Written, as_json: bool) -> None:
    if as_json:
        say_json({"format": "vault", "folder": str(folder), **written._asdict()})
    else:
        gone = f", and removed {written.removed:,} that it no longer has" if written.removed else ""
        say(f"Wrote {count(written.pages, 'page')} to {folder}{gone}.")
        if written.kept:
            say(f"Left alone, to keep what may be your own text: {listed(written.kept)}.")
            say(("Move a page out of the folder to have it written afresh.", "faint"))


def write_atomically(path: Path, pieces: Iterable[bytes]) -> int:
    """Write a file atomically and return its size in bytes. Refuse to overwrite a campaign file or its journals."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise BadFile(f"{path} is not an ordinary file: name one, or leave out -o for standard output")
        owner = str(target).removesuffix("-wal").removesuffix("-shm").removesuffix("-journal")
        if _is_database(Path(owner)):
            raise BadFile(f"{path} is a campaign file, or part of one, and is never overwritten: choose another name")
        with draft_of(target) as draft:
            with draft.open("xb", buffering=2**20) as file:
                file.writelines(pieces)
                size = file.tell()
            publish(draft, target, overwrite=True, keep_mode=True)
    except OSError as error:
        raise BadFile(f"cannot write {path}: {error.strerror}") from None
    return size


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@click.command("import", epilog=example("-c copy.db import campaign.jsonl"))
@click.argument("file", metavar="FILE.jsonl", type=File(allow_dash=True))
@json_option
def import_(file: str, as_json: bool) -> None:
    """Make a new campaign file from a jsonl export, checking every line."""
    try:
        source = click.open_file(file, "rb")
    except OSError as error:
        raise BadFile(f"cannot read {file}: {error.strerror}") from None
    size = 0 if file == "-" else Path(file).stat().st_size
    with (
        source,
        Task("Importing", size) as task,
        Campaign.from_jsonl(source, caller().path(), progress=task.advance) as campaign,
    ):
        entries = campaign.newest()
    _made(caller().path(), entries, as_json)


@click.command(epilog=example("fork what-if.db --at 4"))
@click.argument("new_file", type=_PATH)
@click.option(
    "--at", type=EntryNumber(), metavar="ENTRY", help="Copy the log only up to this entry, without later corrections."
)
@json_option
def fork(new_file: Path, at: int | None, as_json: bool) -> None:
    """Copy the log into a new campaign file. This also backs up a file in use, and rescues a damaged one."""
    _made(new_file, ledger.fork(caller().path(), new_file, at=at), as_json)


def _made(path: Path, entries: int, as_json: bool) -> None:
    if as_json:
        say_json({"file": str(path), "entries": entries})
    else:
        say(f"Made {path}, with {count(entries, 'entry', 'entries')}.")


@click.command(epilog=example("verify"))
@click.option("--rebuild", is_flag=True, help="Remake the caches from the log first.")
@json_option
def verify(rebuild: bool, as_json: bool) -> int:
    """Check the file, the hash chain, each machine's moves, and every cache against a full replay."""
    if rebuild:
        caller().require_writing()
    verdict = ledger.verify(caller().path(), rebuild=rebuild)
    if as_json:
        say_json(verdict)
    elif not verdict.faults:
        caches = "have been remade" if rebuild else "match a full replay"
        say(f"Sound: {count(verdict.entries, 'entry', 'entries')}, the hash chain is whole, and the caches {caches}.")
        say((f"The newest hash is {verdict.hash}.", "faint"))
    for fault in verdict.faults:
        complain(fault)
    return int(bool(verdict.faults))


COMMANDS = {str(each.name): each for each in (export, import_, fork, verify)}
