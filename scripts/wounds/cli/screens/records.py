"""The terminal output of `history`, `states`, `log`, `replay`, `session list` and `fight --list`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby, pairwise

from ledger.engine.telling import Voice
from ledger.model import words
from ledger.model.calendar import Calendar
from ledger.model.commands.corrections import Redo, Undo
from ledger.model.names import REFEREE
from projections.fights import FightSummary
from projections.history import History
from projections.log import LogLine
from projections.narration import Line
from projections.states import RecordedMove
from projections.story import Session, ToldStep
from wounds.cli.caller import caller
from wounds.cli.context import verbose
from wounds.cli.screens.write_report import show_line, show_lines
from wounds.cli.terminal import say, say_table, say_wrapped

# Keyed by whether an entry is in the same action as the one above it, and as the one below.
_BRACKETS: dict[tuple[bool, ...], str] = {
    (False, False): " ",
    (False, True): "┐",
    (True, True): "│",
    (True, False): "┘",
}


def local_time(recorded: str) -> str:
    return f"{datetime.fromisoformat(recorded).astimezone():%Y-%m-%d %H:%M}"


def show_history(record: History) -> None:
    say(
        (
            f"Medical record of {record.character}{f', {words.plain(record.location)}' if record.location else ''}",
            "title",
        )
    )
    show_dated(record.lines if verbose() else record.summary)
    if not record.lines:
        say("Nothing has happened there.")


def show_dated(lines: list[Line]) -> None:
    """Print lines with their time and entry number, which are left blank where both repeat the line above."""
    time_width = max((len(line.time) for line in lines), default=0)
    entry_width = max((len(str(line.entry)) for line in lines), default=0) + 1
    last = None
    for line in lines:
        time, entry = ("", "") if (line.at, line.entry) == last else (line.time, f"#{line.entry}")
        show_line(line, f"  {time:<{time_width}}  {entry:<{entry_width}}  ")
        last = line.at, line.entry


def show_states(name: str, moves: list[RecordedMove], voice: Voice) -> None:
    say((f"State machines of {name}", "title"))
    paths: dict[tuple[str | None, str], list[RecordedMove]] = {}
    for move in moves:
        paths.setdefault((move.location, move.machine), []).append(move)
    entry_width = max((len(str(move.entry)) for move in moves), default=0)
    change_width = max((len(f"{move.from_} → {move.to}") for move in moves), default=0)
    for (location, machine), path in paths.items():
        say()
        say((f"{words.plain(location or 'whole body')}: {machine}", "title"), (f"  now {path[-1].to}", "faint"))
        for move in path:
            when = f"  {voice.moment(move.at)}  #{move.entry:<{entry_width}}  "
            why = f"  {move.rule} {voice.rulebook.rule_of(move.rule).title}"
            say((when, "faint"), f"{move.from_} → {move.to}".ljust(change_width), (why, "faint"))
    if not moves:
        say("None has moved.")


def show_log(lines: Iterable[LogLine], voice: Voice) -> None:
    """Print the log, with a bracket joining the entries of each action."""
    previous = None
    for line, following in pairwise(chain(lines, [None])):
        assert line
        joins = (
            line.action is not None and other is not None and other.action == line.action
            for other in (previous, following)
        )
        when = f"{local_time(line.recorded)}  {voice.moment(line.at)}  " + (
            f"{line.author:<7}  " if line.author else ""
        )
        lead, previous = [(f"{line.entry:>5}", "title"), (f"{_BRACKETS[tuple(joins)]} {when}", "faint")], line
        reached = f"  # {voice.sentence(line.events[0])}" if isinstance(line.data, Undo | Redo) else ""
        say_wrapped(lead, caller().spelled(line.command) + reached, "faint" if line.fate else "")
        if line.note:
            say_wrapped([" " * 7], f"note: {line.note}", "faint")
        if fate := line.fate:
            reason = f": {fate.reason}" if fate.reason else ""
            told = f"{words.plain(fate.what)} by entry {fate.by}, {local_time(fate.recorded)}{reason}"
            say_wrapped([" " * 7], told, "harm")


def shown_together(steps: Iterable[ToldStep]) -> Iterator[list[ToldStep]]:
    """Group the steps to show. Unless it is in full, a turn in which nothing happened is left out."""
    for _, group in groupby(steps, key=lambda it: it.action or -it.position):
        own = list(group)
        if verbose():
            yield from ([it] for it in own)
        elif any(it.summary or it.note or it.set_aside for it in own):
            yield own


def show_action(steps: list[ToldStep], calendar: Calendar) -> None:
    first, last = steps[0], steps[-1]
    command = f" · {caller().spelled(first.command)}{', …' * (first is not last)}" if first.command else ""
    by = f" · {first.author}" if first.author not in (None, REFEREE) else ""
    head = f"Entry {first.entry}" if first.entry == last.entry else f"Entries {first.entry} to {last.entry}"
    say((head, "title"), (f" · {calendar.format(last.clock)}{by}{command}", "faint"))
    lines = last.lines if verbose() else last.summary
    show_lines(lines, timed=any(line.at != last.clock for line in lines))
    for told in steps:
        if told.set_aside:
            say_wrapped(["  "], f"Set aside: {told.set_aside}.", "harm")
    for note in dict.fromkeys(filter(None, (told.note for told in steps))):
        say_wrapped(["  "], f"note: {note}", "faint")


def show_sessions(sessions: list[Session], calendar: Calendar) -> None:
    if not sessions:
        say("No session has been started: see `wounds session start`.")
        return
    rows = [("#", "title", "played", "game time", "wounds", "deaths")]
    for each in sessions:
        began, ended = local_time(each.began), local_time(each.ended)
        played = f"{began} to {ended.removeprefix(began[:11])}"
        clock = f"{calendar.format(each.clock_from)} to {calendar.format(each.clock_to)}"
        title = each.title or ("" if each.number else "(before the first)")
        rows.append((str(each.number), title, played, clock, str(each.wounds), ", ".join(each.deaths) or "none"))
    say_table(rows)


def show_fights(fights: list[FightSummary], calendar: Calendar) -> None:
    if not fights:
        say("No fight has been started: see `wounds fight --help`.")
    width = len(str(len(fights)))
    for each in fights:
        session = f"session {each.session}" if each.session else "before the first session"
        facts = f" · {session} · {calendar.format(each.clock_from)} · {words.count(each.rounds, 'round')}"
        say((f"{each.number:>{width}}  {each.title or 'Untitled'}", "title"), (facts, "faint"))
        for sentence in filter(None, [each.who, each.outcome]):
            say_wrapped([" " * (width + 2)], sentence)
