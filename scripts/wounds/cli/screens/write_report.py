"""The terminal output of a write: what happened, what it changed in the past, and any warnings."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from ledger.engine.telling import Voice
from ledger.model.facts import UNKNOWN
from projections.changes import Change
from projections.lookahead.advice import Advice
from projections.lookahead.dangers import Danger
from projections.narration import Line
from projections.write_report import Account, Batch
from wounds.cli.caller import Row, caller
from wounds.cli.context import verbose
from wounds.cli.terminal import say, say_rows, say_wrapped

_STYLES = {
    "dies": "death",
    "lives": "care",
    "set-aside": "harm",
    "still-dies": "harm",
    "revealed": "danger",
    "restored": "care",
    "dropped": "harm",
    "skipped": "faint",
    "moved": "care",
    "label": "danger",
    "turns": "danger",
    "throw": "danger",
}
_HINTS = {
    "dropped": "If that was not meant, amend only what differs, as in `amend ENTRY --damage 7`.",
    "care": "To move that too, `undo` this, and give it again with --with-care.",
    "targets": "To change a part for them all, add --all-targets.",
}


def show_account(told: Account, voice: Voice) -> None:
    first = told.entries[0].entry if isinstance(told, Batch) else told.entry
    head = f"Entry {first}" if first == told.entry else f"Entries {first} to {told.entry}"
    when = f" · {voice.moment(told.clock)} · {caller().spelled(told.command)}"
    say((head if told.entry else "Dry run, nothing written", "title"), (when, "faint"))
    lines = told.lines if verbose() else told.summary
    show_lines(lines, timed=any(line.at != lines[-1].at for line in lines))
    changes = [each for each in told.changes if verbose() or each.kind != "entry" or not (each.was or each.now)]
    for change in changes:
        _show_change(change)
    corrected = lines[0].event in ("amended", "inserted", "retracted") if lines else told.command == "merge"
    if corrected and all(change.kind == "rolled" for change in changes):
        say("  Everyone ends up as before." if told.changes else "  Nothing turns out differently.")
    show_warnings(told.warnings, voice)


def show_run(batch: Batch, voice: Voice) -> None:
    for told in batch.entries:
        show_account(told, voice)
    show_warnings(batch.warnings, voice)


def show_net_result(batch: Batch, voice: Voice) -> None:
    commands = [Change("entry", caller().spelled(each.command), each.entry) for each in batch.entries]
    show_account(
        structs.replace(batch, command="a missed chance", lines=[], summary=[], changes=commands + batch.changes),
        voice,
    )


def show_lines(lines: Iterable[Line], *, timed: bool) -> None:
    for line in lines:
        show_line(line, f"  {line.time}  " if timed else "  ")


def show_line(line: Line, lead: str) -> None:
    text = line.full if verbose() else line.text
    say_wrapped([(f"{lead}{line.rule:<4}", "faint")], f"† {text}" if line.tone == "death" else text, line.tone)


def _show_change(change: Change) -> None:
    text = f"† {change.text}" if change.kind == "dies" else change.text
    say_wrapped(["  "], text, _STYLES.get(change.kind, ""))
    if change.kind in _HINTS:
        say_wrapped(["    "], _HINTS[change.kind], "faint")
    for mark, texts in (("was: ", change.was), ("now: ", change.now)) if verbose() else ():
        for text in texts:
            say_wrapped([(f"    {mark}", "faint")], text, "faint" if texts is change.was else "")


def show_warnings(warnings: Iterable[Danger], voice: Voice) -> None:
    for danger in warnings:
        say_wrapped([("! ", "danger")], danger.text, "danger")
        if danger.deadly:
            say_rows(advice_rows(danger.advice, danger.cause, voice))


def advice_rows(advice: Sequence[Advice], cause: str, voice: Voice) -> Iterator[Row]:
    for number, each in enumerate(advice):
        label = "to put it off:" if each.doom else "or:" if number else "to try:" if each.rolled else "to stop it:"
        label = "last resort:" if each.commands[0].startswith("miracle") else label
        for command in each.commands:
            yield [(f"    {label:<15}", "faint"), (caller().to_paste(command), "command")]
            label = ""
        if each.doom and each.doom.cause != cause:
            known = each.doom.cause != UNKNOWN
            then = f"the danger is {voice.cause(each.doom.cause)}, at" if known else "nothing is known after"
            yield [(f"    {'':<15}then {then} {voice.moment(each.doom.at)}", "faint")]
    if not advice:
        yield [(f"    {voice.rulebook.cause(cause).no_remedy or voice.rulebook.no_remedy}", "faint")]
