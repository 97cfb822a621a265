"""The GET routes of a campaign, as data: the app and the OpenAPI document are both made from this table."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

import projections
from ledger import Reader, Refused, spell
from ledger.engine.permission import offered_to
from ledger.model import limits
from ledger.model.commands.corrections import Undo
from ledger.model.creature import Creature
from ledger.model.names import fold
from projections import Outlook, States, rulebook
from projections.autopsy import Autopsy
from projections.exports import Format
from projections.history import History
from projections.log import LogLine
from projections.lookahead.possible import Possible, possible
from projections.narration import Narrator
from projections.status import PlayersStatus, Status
from projections.story import Session, ToldStep, told_steps
from wounds.chat.typed import completions
from wounds.server.forms import Forms, forms

Count = Annotated[int, Meta(ge=0, le=limits.ENTRY)]
Text = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
SessionRange = Annotated[Count | Text | None, Meta(description="Only this session: a number, `last`, or as in 1-2.")]
FightRange = Annotated[Count | Text | None, Meta(description="Only this fight: a number, `last`, or as in 1-2.")]


class Query(Struct, frozen=True, forbid_unknown_fields=True):
    for_players: Annotated[bool, Meta(description="Only what players may see. A player's token implies it.")] = False
    player: Annotated[Text | None, Meta(description="As this one player sees it. Their own token implies it.")] = None


class PastQuery(Query, frozen=True):
    position: Annotated[Count | None, Meta(description="As things stood just after this step of `replay`.")] = None


class StatusQuery(PastQuery, frozen=True):
    name: Annotated[Text | None, Meta(description="Only this character.")] = None
    at: Annotated[Count | None, Meta(description="As things stood just after this entry.")] = None
    time: Annotated[Text | None, Meta(description="As at a moment: `Day 2 14:00`, or seconds on the clock.")] = None


class LogQuery(Query, frozen=True):
    session: SessionRange = None
    fight: FightRange = None
    after: Annotated[Count, Meta(description="Begin after this entry: the last page's `next`.")] = 0
    author: Annotated[Text | None, Meta(description="Only what this player, or `referee`, wrote.")] = None
    limit: Annotated[int, Meta(ge=1, le=1000, description="The most entries on a page.")] = 100


class ReplayQuery(Query, frozen=True):
    session: SessionRange = None
    fight: FightRange = None
    character: Annotated[Text | None, Meta(description="Only this character.")] = None
    last: Annotated[int, Meta(ge=1, le=5000, description="How many of the last steps.")] = 100
    until: Annotated[Count | None, Meta(description="End at this position, and not at the present.")] = None
    entry: Annotated[Count | None, Meta(description="Only this entry: one step, or the parts of a cut span.")] = None


class StatsQuery(PastQuery, frozen=True):
    session: SessionRange = None
    fight: FightRange = None
    character: Annotated[Text | None, Meta(description="Only this character.")] = None


class CompletionQuery(Query, frozen=True):
    line: Annotated[str, Meta(max_length=limits.TEXT_LENGTH, description="What has been typed so far.")] = ""


class ActionsQuery(Query, frozen=True):
    name: Annotated[Text | None, Meta(description="Only this character.")] = None


class CreatureQuery(Query, frozen=True):
    search: Annotated[str, Meta(max_length=limits.NAME_LENGTH, description="A name, or the start of its words.")] = ""


class HistoryQuery(PastQuery, frozen=True):
    location: Annotated[Text | None, Meta(description="Only this location.")] = None


class AutopsyQuery(Query, frozen=True):
    death: Annotated[Count | None, Meta(description="Their Nth death, where a miracle undid one.")] = None
    odds: Annotated[bool, Meta(description="Also play it again with other dice. Not for players.")] = False


class OutlookQuery(Query, frozen=True):
    name: Annotated[Text | None, Meta(description="Only this patient.")] = None
    medic: Annotated[Text | None, Meta(description="Who attends; left out, nobody.")] = None


class ExportQuery(Query, frozen=True):
    format: Format = "md"
    for_referee: Annotated[bool, Meta(description="Keep the secrets in a digest, which is otherwise the players'.")] = (
        False
    )
    session: SessionRange = None
    fight: FightRange = None
    character: Annotated[Text | None, Meta(description="Only this character.")] = None


class LogPage(Struct, frozen=True):
    """Entries as written. `next` is the `after` of the next page, or null on the last."""

    entries: list[LogLine]
    next: int | None


class PlayersLogPage(Struct, frozen=True):
    """Those of a page's entries that stand, as players are told them."""

    entries: list[ToldStep]
    next: int | None


class Replay(Struct, frozen=True):
    entries: list[ToldStep]


class Cast(Struct, frozen=True):
    characters: list[projections.Member]


class Actions(Struct, frozen=True):
    characters: dict[str, Possible]


class Creatures(Struct, frozen=True):
    creatures: list[Creature]


class Completions(Struct, frozen=True):
    lines: list[str]


class Reach(Struct, frozen=True):
    """So many `entries`, of which `command` is the first."""

    entries: int
    command: str


class Undoable(Struct, frozen=True):
    """What `undo` and `redo` would take while `entry` is the newest."""

    entry: int
    undo: Reach | None
    redo: Reach | None


class Sessions(Struct, frozen=True):
    sessions: list[Session]


class Fights(Struct, frozen=True):
    fights: list[projections.FightSummary]


class Rules(Struct, frozen=True):
    rules: list[rulebook.Paragraph]
    weapons: dict[str, str]
    house_rules: list[rulebook.HouseRule]
    toml: str


class Read(NamedTuple):
    """A GET route of a campaign. For a costly one, `limited` names its concurrency limit in `service.ALLOWANCES`."""

    path: str
    summary: str
    query: type[Query]
    answers: tuple[type, ...]
    read: Callable[[Reader, Any, str], object]
    limited: str | None = None


def _status(reader: Reader, query: StatusQuery, name: str) -> Status | PlayersStatus:
    time = int(query.time) if query.time and query.time.isdecimal() else query.time
    return projections.status(
        reader,
        query.name,
        at=query.at,
        time=time,
        position=query.position,
        for_players=query.for_players,
        player=query.player,
    )


def _log(reader: Reader, query: LogQuery, name: str) -> LogPage | PlayersLogPage:
    page = list(
        projections.log(
            reader, session=query.session, fight=query.fight, everything=True, after=query.after, limit=query.limit + 1
        )
    )
    following = page[query.limit - 1].entry if page[query.limit :] else None
    page = [it for it in page[: query.limit] if not query.author or fold(it.author or "") == fold(query.author)]
    if not query.for_players:
        return LogPage(page, following)
    return PlayersLogPage(_steps(reader, (line.entry for line in page), True), following)


def _replay(reader: Reader, query: ReplayQuery, name: str) -> Replay:
    if query.entry is None:
        steps = projections.replay(
            reader,
            session=query.session,
            fight=query.fight,
            character=query.character,
            last=query.last,
            until=query.until,
            for_players=query.for_players,
        )
        return Replay(list(steps))
    return Replay(_steps(reader, [query.entry], query.for_players))


def _steps(reader: Reader, entries: Iterable[int], for_players: bool) -> list[ToldStep]:
    narrator = Narrator(reader, for_players=for_players)
    return list(told_steps(narrator, (step for entry in entries for step in reader.steps_of(entry))))


def _cast(reader: Reader, query: PastQuery, name: str) -> Cast:
    return Cast(projections.cast(reader, position=query.position, for_players=query.for_players))


def _completions(reader: Reader, query: CompletionQuery, name: str) -> Completions:
    return Completions(completions(reader.path, query.line, for_players=query.for_players, player=query.player))


def _undoable(reader: Reader, query: Query, name: str) -> Undoable:
    if query.player is not None:
        with suppress(Refused):
            reader.as_player(query.player, Undo())
            return Undoable(reader.newest(), Reach(len(reader.undoable()), "your last action"), None)
        return Undoable(reader.newest(), None, None)
    if query.for_players:
        raise Refused("what can be undone is not for the players")

    def reach(entries: list[int]) -> Reach | None:
        if not entries:
            return None
        first = next(reader.entries(after=min(entries) - 1, limit=1))
        return Reach(len(entries), spell(first.command, reader.calendar()))

    return Undoable(reader.newest(), reach(reader.undoable()), reach(reader.redoable()))


def _history(reader: Reader, query: HistoryQuery, name: str) -> History:
    return projections.history(reader, name, query.location, position=query.position, for_players=query.for_players)


def _states(reader: Reader, query: HistoryQuery, name: str) -> States:
    return projections.states(reader, name, query.location, position=query.position, for_players=query.for_players)


def _actions(reader: Reader, query: ActionsQuery, name: str) -> Actions:
    if query.for_players and query.player is None:
        raise Refused("the players' shared view only reads, so it has no actions")
    return Actions(possible(reader, query.name, player=query.player))


def _autopsy(reader: Reader, query: AutopsyQuery, name: str) -> Autopsy:
    return projections.autopsy(reader, name, death=query.death, for_players=query.for_players, odds=query.odds)


def _outlook(reader: Reader, query: OutlookQuery, name: str) -> Outlook:
    if query.for_players:
        raise Refused("the outlook is not for the players")
    return projections.outlook(reader, *filter(None, [query.name]), medic=query.medic)


def _creatures(reader: Reader, query: CreatureQuery, name: str) -> Creatures:
    if query.for_players:
        raise Refused("the list of creatures is not for the players")
    return Creatures(projections.creatures(reader, query.search))


def _sessions(reader: Reader, query: Query, name: str) -> Sessions:
    return Sessions(projections.sessions(reader, for_players=query.for_players))


def _fights(reader: Reader, query: Query, name: str) -> Fights:
    return Fights(projections.fights(reader, for_players=query.for_players))


def _stats(reader: Reader, query: StatsQuery, name: str) -> projections.Stats:
    return projections.stats(
        reader,
        query.character,
        session=query.session,
        fight=query.fight,
        position=query.position,
        for_players=query.for_players,
    )


def _rules(reader: Reader, query: PastQuery, name: str) -> Rules:
    rules = rulebook.in_force(reader, position=query.position, for_players=query.for_players)
    return Rules(
        rulebook.paragraphs(reader.game, rules), rules.known_weapons(), rulebook.house_rules(rules), rules.as_toml()
    )


def _forms(reader: Reader, query: Query, name: str) -> Forms:
    offered = None if query.player is None else list(offered_to(reader.state(for_players=True), query.player))
    return forms(reader.game, rulebook.in_force(reader, for_players=query.for_players), offered)


READS = (
    Read("status", "Everyone's condition, the most urgent first.", StatusQuery, (Status, PlayersStatus), _status),
    Read("log", "The log as it was written, a page at a time.", LogQuery, (LogPage, PlayersLogPage), _log),
    Read("replay", "The latest steps of the story, in sentences.", ReplayQuery, (Replay,), _replay),
    Read("sessions", "Each session's times, wounds and deaths.", Query, (Sessions,), _sessions, limited="scan"),
    Read("fights", "The fights: who fought, and how each ended.", Query, (Fights,), _fights, limited="scan"),
    Read("stats", "Blows, healing, close calls and luck.", StatsQuery, (projections.Stats,), _stats, limited="scan"),
    Read("characters", "All characters, even the retired.", PastQuery, (Cast,), _cast, limited="scan"),
    Read("characters/{name}/history", "A medical record.", HistoryQuery, (History,), _history, limited="scan"),
    Read("characters/{name}/states", "Each machine's moves.", HistoryQuery, (States,), _states, limited="scan"),
    Read("characters/{name}/autopsy", "How a character died.", AutopsyQuery, (Autopsy,), _autopsy, limited="autopsy"),
    Read("outlook", "How recovery would go. Referee only.", OutlookQuery, (Outlook,), _outlook, limited="autopsy"),
    Read("actions", "The actions that the rules allow now.", ActionsQuery, (Actions,), _actions),
    Read("creatures", "The game's creatures, best match first. Referee only.", CreatureQuery, (Creatures,), _creatures),
    Read("rules", "The rulebook, with the house rules in force.", PastQuery, (Rules,), _rules),
    Read("forms", "Each command's fields, for building forms.", Query, (Forms,), _forms),
    Read("undoable", "What undo would take back and redo would restore.", Query, (Undoable,), _undoable),
    Read("completions", "Ways to finish a line's last word.", CompletionQuery, (Completions,), _completions),
)
