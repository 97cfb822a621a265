"""The autopsy report, worded to be read aloud."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct, structs

from ledger import Character, Death, MissingPlugin, Passage, Reader, Refused, Step, spell
from ledger.engine.budget import at_most
from ledger.engine.wrapping import NotInGame, as_played
from ledger.model import events, names, words
from ledger.model.commands.fields import patient_of
from ledger.model.description import AnySample, Plot
from ledger.model.facts import REFEREE
from ledger.model.gametime import Seconds
from ledger.model.progress import Task
from projections.autopsy.chain import Link, chain, find_death, last_stretch
from projections.autopsy.rulings import Ruling, what_mattered
from projections.autopsy.summary import Origin, also_decisive, knocked_out_by, origin_at, summary
from projections.blame import Blame
from projections.lookahead.chance import Chance
from projections.lookahead.chances import missed_chances
from projections.lookahead.decisive import Decisive, decisive_blows
from projections.lookahead.odds import Luck, luck
from projections.narration import Line, Narrator
from projections.narration.phrases import thrown
from projections.narration.sentences import outline
from projections.narration.summaries import Told
from projections.rulebook import HouseRule
from projections.vitals import trace

_MOST_ALIKE = 3
_SHARE_OF_CHANCES = 0.5  # of the budget
_SAME_AFFAIR = 100  # entries before the origin; the search for chances ignores blows that are older


class Throw(Struct, frozen=True):
    """A roll in the chain."""

    entry: int
    at_the_table: bool
    text: str


class Intervention(Struct, frozen=True):
    """A referee's word, or a correction, that touched the chain."""

    entry: int
    text: str


class Autopsy(Struct, frozen=True):
    """`revived`: a miracle has undone this death. `earlier_deaths`: those before it, each undone likewise.

    `origin` began the danger, `felled` brought the character down, and `finished` has the kill. `decisive` has each
    blow without which they would have lived; like the `chances`, these are looked for only on request.
    `outline` is the `chain` with its slow stretches summed up. `verdict` says how the search for `chances` went;
    players get neither. `plots` say how to draw the `chart`.
    `odds`, where asked for, is the share of replays with other dice in which the patient dies. `authors` has the
    entries of the chain that each wrote. A death in a fight has its `round`, and whose `turn` it was.
    """

    character: str
    cause: str
    at: Seconds
    rule: str
    entry: int
    recorded: str
    summary: str
    origin: Origin
    chain: list[Line]
    outline: list[Line]
    chart: list[AnySample]
    rolls: list[Throw]
    rulings: list[Ruling]
    house_rules: list[HouseRule]
    interventions: list[Intervention]
    revived: bool
    earlier_deaths: list[Death]
    chances: list[Chance]
    verdict: str | None
    odds: float | None = None
    luck: Luck | None = None
    plots: list[Plot] = []
    authors: dict[str, list[int]] = {}
    felled: Origin | None = None
    finished: Origin | None = None
    decisive: list[int] = []
    round: int | None = None
    turn: str | None = None

    @property
    def entered_by(self) -> str:
        """Who wrote the entries of the chain, as a sentence; or nothing, if no author was kept."""
        told = (
            f"{'the referee' if who == names.REFEREE else who} ({', '.join(f'#{entry}' for entry in entries)})"
            for who, entries in self.authors.items()
        )
        return f"Entered by {names.listing(list(told))}." if self.authors else ""

    def rolls_in_short(self) -> list[Throw]:
        """Return the rolls, with a count in place of a long list where one entry made many for the same purpose."""
        alike: dict[tuple[int, str], list[Throw]] = {}
        for each in self.rolls:
            alike.setdefault((each.entry, each.text.rpartition(": ")[0]), []).append(each)
        return [
            each
            for (entry, what), throws in alike.items()
            for each in (
                throws if len(throws) <= _MOST_ALIKE else [Throw(entry, False, f"{what}: {len(throws):,} rolls.")]
            )
        ]


def autopsy(
    reader: Reader,
    name: str,
    *,
    death: int | None = None,
    for_players: bool = False,
    chances: bool = True,
    odds: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Autopsy:
    """Return the autopsy of a character's latest death, or of death number `death`, counting from 1.

    Nothing is written. `progress` is called after each replay made for the `odds`.
    """
    if odds and for_players:
        raise Refused("the odds are not for the players")
    with reader.reading(), at_most(1):  # in an export, its shares are of what the other autopsies have left
        character = reader.character(name, for_players=for_players)
        name, deaths = character.name, character.deaths
        if not deaths:
            raise Refused(f"{name} has not died: see `history` for the medical record")
        if death is not None and not 1 <= death <= len(deaths):
            raise Refused(f"{name} has died {words.count(len(deaths), 'time')}, so there is no death {death}")
        index = (death or len(deaths)) - 1
        fatal, died = find_death(reader, character, index)
        revived = index < len(deaths) - 1 or character.death is None

        blame, narrator = Blame(reader, fatal, died), Narrator(reader, for_players=for_players)
        began, ended = blame.origin(), blame.finisher()
        places = {entry: reader.steps_of(entry)[0].position for entry in (*died.blame, began)}
        search = Decisive([])
        if chances and not (for_players and character.sheet.npc):
            with Task("Looking for decisive blows"):
                search = decisive_blows(reader, character, died, min(places.values()), fatal, own_only=for_players)
        suffered = (entry for entry in search.entries if blame.struck(entry))
        places |= {entry: reader.steps_of(entry)[0].position for entry in suffered}
        first = min(places, key=places.__getitem__)
        stretch = list(last_stretch(reader, character, first, fatal, died))
        down = [began] if died.cause == REFEREE and began != died.origin else blame.deadly()
        fell = next(filter(blame.struck, filter(None, [knocked_out_by(stretch), *down])), None)
        game, links = narrator.game, chain(narrator.game, stretch, died, {*search.entries, began, ended, fell or 0})
        world = reader.state_before(first)
        rulings, house_rules = what_mattered(game, [event for _, event, _ in links], died, world.rules)
        numbers = not (for_players and character.sheet.npc)

        found: list[Chance] = []
        verdict = None
        near = (entry for entry in places if places[entry] > places[began] - _SAME_AFFAIR)
        start = min(near, key=places.__getitem__)
        lucky = (
            luck(reader, character, start, fatal, progress, had_dice=bool(_rolls(links, narrator))) if odds else None
        )
        if chances and not for_players:
            with at_most(_SHARE_OF_CHANCES), Task("Looking for missed chances"):
                found, verdict = _chances(reader, character, died, start, fatal.step.entry, revived=revived)
        links_seen = [link._replace(event=narrator.seen(link.event)) for link in links]
        told, turn = list(filter(None, (_told(narrator, link) for link in links))), stretch[-1].turn
        origin, died = origin_at(narrator, character, began, died), narrator.seen(died)
        felled = origin_at(narrator, character, fell, died) if fell else None
        finished = origin_at(narrator, character, ended, died) if blame.struck(ended) else None
        return Autopsy(
            character=name,
            cause=died.cause,
            at=died.at,
            rule=died.rule,
            entry=fatal.step.entry,
            recorded=fatal.recorded,
            summary=summary(
                narrator.voice, name, died, origin, felled, finished, *_turns(narrator, name, stretch, began)
            )
            + also_decisive(name, origin, search, revived=revived),
            origin=origin,
            chain=[each.line for each in told],
            outline=list(outline(narrator, told, numbers=numbers)),
            chart=trace(world, character.names, (event for _, event, _ in stretch))
            if numbers and died.cause != REFEREE
            else [],
            rolls=_rolls(links_seen, narrator) if numbers else [],
            rulings=rulings if numbers else [],
            house_rules=[each for each in house_rules if numbers and narrator.may_read(each.key)],
            interventions=_interventions(reader, character, links, narrator),
            revived=revived,
            earlier_deaths=list(narrator.character(character).deaths[:index]),
            chances=found,
            verdict=verdict,
            odds=lucky.deaths / lucky.replays if lucky else None,
            luck=lucky,
            plots=game.display.plots(world, character) if numbers else [],
            authors=_authors(links, {each.line.entry for each in told}),
            felled=felled,
            finished=finished,
            decisive=search.entries,
            round=turn.round if turn else None,
            turn=turn and turn.holder(narrator),
        )


def _told(narrator: Narrator, link: Link) -> Told | None:
    """Tell a link of the chain. In a fight, its time is the round and the turn."""
    told = Told.of(narrator, link.event, link.passage.step.entry, link.passage.recorded)
    return (
        told._replace(line=structs.replace(told.line, time=link.turn.heading(narrator))) if told and link.turn else told
    )


def _turns(narrator: Narrator, name: str, stretch: list[Link], origin: int) -> list[str | None]:
    """Say in which round and turn the death came, and in which its origin did, for those that were in a fight."""
    began = next((link.turn for link in stretch if link.passage.step.entry == origin), None)
    return [turn and turn.in_words(narrator, name) for turn in (stretch[-1].turn, began)]


def _authors(links: list[Link], shown: set[int]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for entry, author in {it.step.entry: it.author for it, *_ in links if it.step.entry in shown}.items():
        if author:
            found.setdefault(author, []).append(entry)
    return found


def _chances(
    reader: Reader, patient: Character, died: events.Died, first: int, fatal: int, *, revived: bool
) -> tuple[list[Chance], str]:
    if revived:
        return [], "A miracle has undone this death, so no chances were looked for."
    if died.cause == REFEREE:
        return [], "Nothing that the party could have done would have helped: it was the referee's word."
    try:
        with suppress(NotInGame):
            as_played(reader.game, reader.steps_of(died.origin)[0].step.command)  # raises if its plug-in is missing
        found, complete = missed_chances(reader, patient, died, first, fatal)
    except MissingPlugin as missing:
        return [], f"No chances were looked for: {missing}."
    if not complete:
        return found, "The search stopped at its limit, so there may be chances that it did not reach."
    if not found and (untried := reader.game.care.untried):
        return [], f"No remedy would have helped. Care that is no remedy was not tried: {names.listing(untried)}."
    if not found:
        return (
            [],
            "None of the game's own care, from the origin on, would have helped. Magic was not tried.",
        )
    if any(chance.percent < 100 for chance in found):
        return found, "Each was found by replaying the story with that change, and with fair dice for its rolls."
    return found, "Each was proved by replaying the story with that change."


def _rolls(links: list[Link], narrator: Narrator) -> list[Throw]:
    found = []
    for passage, event, _ in links:
        for roll in event.rolls() if isinstance(event, events.CharacterEvent) and narrator.shows_dice(event) else ():
            by = ", by the ledger" if roll.source == "random" else ""
            text = f"{narrator.voice.roll_name(event, roll)}: {thrown(roll)}{by}."
            found.append(Throw(passage.step.entry, roll.source == "table", text))
    return found


def _interventions(reader: Reader, patient: Character, links: list[Link], narrator: Narrator) -> list[Intervention]:
    died = links[-1].event
    assert isinstance(died, events.Died)
    found = [
        Intervention(passage.step.entry, line.text)
        for passage, event, _ in links
        if narrator.game.rulebook.rule_of(event.rule).referees or isinstance(event, events.SheetEdited)
        if (line := narrator.line(event, passage.step.entry, passage.recorded))
    ]
    if narrator.for_players:
        return [*found, *_brought_by(reader, links[-1].passage, died)]
    entries = {passage.step.entry for passage, *_ in links}
    for entry in reader.corrections(reaching=entries):
        if entry.rewrite and any(isinstance(step, Step) and step.entry in entries for step in entry.rewrite.steps):
            why = f" Its note: {entry.note}" if entry.note else ""
            why += f" It was made by {entry.author}." if entry.author not in (None, names.REFEREE) else ""
            told = f"{narrator.voice.sentence(entry.events[0])} ({narrator.spell(entry.command)}){why}"
            found.append(Intervention(entry.entry, told))
    for step in (it.step for it in reader.story(positions=(links[0].passage.position, links[-1].passage.position))):
        if step.set_aside and patient_of(step.command) in patient.names:
            told = f"Set aside by entry {step.revised_by}: {spell(step.command)} ({step.set_aside})."
            found.append(Intervention(step.entry, told))
    return found


def _brought_by(reader: Reader, fatal: Passage, died: events.Died) -> list[Intervention]:
    """Find the correction that caused this death, if any. Players are told only that there was one."""

    def has_it(steps: Iterable[object]) -> bool:
        deaths = (it for step in steps if isinstance(step, Step) for it in step.events if isinstance(it, events.Died))
        return any((it.who, it.cause, it.at) == (died.who, died.cause, died.at) for it in deaths)

    for entry in reversed(reader.corrections(reaching=[fatal.step.entry])):
        if entry.rewrite and has_it(entry.rewrite.steps) and not has_it(reader.replaced_by(entry.entry)):
            return [Intervention(entry.entry, "The referee corrected the past, and that brought this death.")]
    return []
