"""The story entry by entry, for `replay` and the exports, and its sessions."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct, field, structs

from ledger import Passage, Reader
from ledger.engine.telling import Gist
from ledger.model import events
from ledger.model.commands.base import AnyCommand
from ledger.model.gametime import Seconds
from projections.narration import Line, Narrator, actions


class ToldStep(Struct, frozen=True):
    """One standing entry, or one part of a span that was cut, which ends at `clock`.

    `lines` tell each event. A command's steps for several targets share an `action`, and the last has the `summary`.
    `cut`: another part follows. `position` counts the steps of the story as it now stands, from 1. `data` is the
    `command` as a struct. Players get neither of those two, nor `note`, `set_aside` or `action`.
    """

    entry: int
    session: int
    clock: Seconds
    recorded: str
    cut: bool
    lines: list[Line]
    command: str | None = None
    data: AnyCommand | None = None
    note: str | None = None
    set_aside: str | None = None
    position: int = 0
    author: str | None = None
    summary: list[Line] = field(default_factory=list)
    action: int | None = None


class Session(Struct):
    """Number 0 is whatever was played before the first `session start`."""

    number: int
    title: str | None
    first_entry: int
    began: str
    ended: str
    clock_from: Seconds
    clock_to: Seconds
    entries: int = 0
    wounds: int = 0
    deaths: list[str] = field(default_factory=list)


def replay(
    reader: Reader,
    *,
    session: int | str | None = None,
    fight: int | str | None = None,
    character: str | None = None,
    last: int | None = None,
    until: int | None = None,
    for_players: bool = False,
) -> Iterator[ToldStep]:
    """Narrate the story as it now stands: all of it, a session, a fight, one character's part, or the `last` N steps.

    `until` is the position at which to end.
    """
    narrator = Narrator(reader, for_players=for_players)
    about = reader.character(character, for_players=for_players).names if character else ()
    passages = reader.story(session=session, fight=fight, naming=about[0] if about else None, until=until, last=last)
    return told_steps(narrator, passages, about)


def told_steps(narrator: Narrator, passages: Iterable[Passage], about: Collection[str] = ()) -> Iterator[ToldStep]:
    """Tell some steps. Players, and whoever asks `about` one character, get only those with something to tell."""
    for own, summary, _ in actions(narrator, passages, about, in_full=True):
        action = own[0].step.entry if own[1:] else None
        steps = [_told_step(passage, narrator, action) for passage in own if summary or not about]
        if about or narrator.for_players:
            steps = [told for told in steps if told.lines]
        if steps:
            yield from steps[:-1]
            yield structs.replace(steps[-1], summary=summary)


def _told_step(passage: Passage, narrator: Narrator, action: int | None) -> ToldStep:
    step = passage.step
    lines = narrator.lines(step.events, step.entry, passage.recorded)
    place = step.entry, passage.session, passage.clock, passage.recorded, step.cut
    told = ToldStep(*place, lines, position=passage.position, author=passage.author)
    if narrator.for_players:
        return told
    own = {"note": passage.note, "set_aside": step.set_aside, "action": action}
    return structs.replace(told, command=narrator.spell(step.command), data=step.command, **own)


def sessions(reader: Reader, *, for_players: bool = False) -> list[Session]:
    """Return each session's real and game times, wounds and deaths."""
    found: list[Session] = []
    with reader.reading():
        narrator = Narrator(reader, for_players=for_players)
        for passage in reader.story():
            step, recorded = passage.step, passage.recorded
            if not found or found[-1].number != passage.session:
                title = session_title(passage, narrator)
                found.append(
                    Session(passage.session, title, step.entry, recorded, recorded, passage.clock, passage.clock)
                )
            current = found[-1]
            current.clock_to = passage.clock
            current.entries += 0 if step.offset else 1
            if step.revised_by is None:  # an entry corrected or inserted later does not extend the session
                current.ended = max(current.ended, recorded)
            for event in step.events:
                if _wounds(narrator.game.gist(event)):
                    current.wounds += narrator.knows_of(event.subject, event)
                elif isinstance(event, events.Died) and narrator.knows_of(event.who, event):
                    current.deaths.append(narrator.seen(event).who)
    return [each for each in found if each.number or each.wounds or each.deaths or each.clock_to]


def _wounds(gist: Gist) -> bool:
    reading = gist.reading
    return gist.harms and reading is not None and reading.before not in (None, reading.after)


def session_title(passage: Passage, narrator: Narrator) -> str | None:
    return next(
        (narrator.seen(event).title for event in passage.step.events if isinstance(event, events.SessionStarted)), None
    )
