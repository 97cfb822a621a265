"""A recap of one session, short enough for a chat."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger import Passage, World
from ledger.engine.telling import Gist
from ledger.model import events, names, words
from ledger.model.description import named
from ledger.model.gametime import format_duration
from projections.exports.chronicle import title_of_part
from projections.exports.markdown import escape
from projections.exports.selection import Selection
from projections.lookahead.close_calls import CloseCall, Watch
from projections.playback import Playback
from projections.status import numbers

MOST_CHARACTERS = 2_000
_LONGEST_LINE = 240
# What a table would retell, the most important first. If there is no room for all, the later kinds are left out.
_RESCUE, _HARM, _NEWS, _BLOW = range(4)
_NEWSWORTHY = events.Noted, events.Retired, events.Returned, events.Revealed, events.Renamed


class _Item(NamedTuple):
    text: str
    rank: int = 0


def write(selection: Selection) -> Iterator[str]:
    """Yield the digest of the selected sessions or fights, or of the newest session if none was selected."""
    reader, narrator = selection.reader, selection.narrator
    if not selection.part_in_words:
        selection.session = str(reader.state(dead=False).session)
    first, world = next(selection.story()), selection.final_state()
    recap = _Recap(selection, world)
    playback = Playback(reader, first.position)
    watch = Watch(playback.world, narrator)
    for passage in selection.passages():
        playback.follow(passage)
        recap.read(passage, watch.follow(passage))
    number = words.opening(selection.part_in_words or "") if selection.session != "0" else ""
    title = ": ".join(filter(None, [number, title_of_part(selection)]))
    passed = f"{format_duration(world.clock - first.clock)} went by, to" if world.clock > first.clock else "It is"
    passed += f" {narrator.calendar.format(world.clock)}."
    dealt = f"The party took {words.count(recap.blows[False], 'blow')}, and NPCs took {recap.blows[True]:,}."
    title = _clipped(", ".join(filter(None, [narrator.text(world.name), title])))
    head = f"**{title}** (for the {selection.audience})\n{passed} {dealt}\n"
    sections = {
        "How they stand": list(map(_Item, _standing(selection, world))),
        "Who fell": list(map(_Item, recap.fallen())),
        "What happened": list(recap.moments.values()),
    }
    yield head + _fitted(sections, MOST_CHARACTERS - chat_length(head))


class _Recap:
    """Picks what is worth retelling from the steps that it reads. `world` is as it is after the last of them."""

    def __init__(self, selection: Selection, world: World) -> None:
        self._names, self._narrator, self._world = selection.names, selection.narrator, world
        self._dead: dict[str, events.Died] = {}  # by the character's name at the end
        self._blow: events.Event | None = None  # the latest
        self.blows: Counter[bool] = Counter()  # by whether an NPC took them
        self.moments: dict[object, _Item] = {}  # keyed so that harm which goes on is told once

    def read(self, passage: Passage, close_calls: Iterable[CloseCall]) -> None:
        for event in passage.step.events:
            who = event.subject
            if (not self._names or who in self._names) and self._narrator.knows_of(who, event):
                self._note(event, passage.step.entry)
        for call in close_calls:
            if not self._names or call.who in self._names:
                self.moments[len(self.moments)] = _Item(call.text, _RESCUE)

    def _note(self, event: events.Event, entry: int) -> None:
        narrator, gist, who = self._narrator, self._narrator.game.gist(event), event.subject
        npc = who is not None and narrator.is_npc(who)
        if gist.attack:
            victim = narrator.reader.ever_named(who or "")
            self.blows[not (victim and victim.sheet.watched)] += 1
            self._blow = event
        if isinstance(event, events.Died):
            self._dead[self._world.name_now(event.who)] = event
        elif isinstance(event, events.MiracleWorked):
            if (died := self._dead.pop(self._world.name_now(event.who), None)) and not npc:
                self.moments[len(self.moments)] = _Item(f"{self._death(died)}, and a miracle undid it.", _RESCUE)
        elif not npc and (rank := _rank(event, gist)) is not None:
            blow = self._blow
            if (
                blow
                and not isinstance(blow, events.Blamed)
                and (blow.subject, getattr(blow, "origin", 0)) == (who, entry)
            ):
                self._tell(blow, entry, rank, key=(who, entry))  # in some games, only this says who dealt it
            if event is not blow and (rank != _BLOW or not blow or blow.at != event.at):
                ongoing = who, type(event), event.place, getattr(event, "origin", 0), gist.onset or gist.process
                self._tell(event, entry, rank, key=ongoing if gist.onset or gist.process else None)

    def _tell(self, event: events.Event, entry: int, rank: int, key: object) -> None:
        """Keep an event's sentence, unless one with the same `key` has been kept."""
        if line := self._narrator.line(event, entry, "", aloud=True):
            self.moments.setdefault(key or len(self.moments), _Item(line.text, rank))

    def _death(self, died: events.Died) -> str:
        told, voice = self._narrator.relabelled(self._narrator.seen(died)), self._narrator.voice
        return f"{told.who} died {voice.dying(told.cause)}, {voice.moment(told.at)}"

    def fallen(self) -> Iterator[str]:
        narrator = self._narrator
        yield from (f"† {self._death(it)}." for it in self._dead.values() if not narrator.is_npc(it.who))
        if npcs := [
            narrator.relabelled(narrator.seen(it)).who for it in self._dead.values() if narrator.is_npc(it.who)
        ]:
            yield words.opening(f"{names.listing(npcs)} fell.")


def _rank(event: events.Event, gist: Gist) -> int | None:
    if gist.lasting or (gist.onset and not gist.attack) or isinstance(event, events.FellUnconscious):
        return _HARM
    return _NEWS if isinstance(event, _NEWSWORTHY) else _BLOW if gist.heavy else None


def _standing(selection: Selection, world: World) -> Iterator[str]:
    heroes = (each for each in world.playing.values() if not selection.narrator.is_npc(each.name))
    for character in map(selection.narrator.character, heroes):
        if selection.names and character.name not in selection.names:
            continue
        shown = numbers(world, character)
        facts = [
            "unconscious" if not shown.conscious else "incapacitated" if shown.incapacitated else "",
            *(gauge.brief for gauge in shown.gauges if gauge.lowered),
            *named(shown.marks),
            *(
                ", ".join([f"{words.plain(place)} {at.state}", *named(at.marks)])
                for place, at in shown.locations.items()
                if at.ails
            ),
        ]
        yield f"{selection.narrator.label(character.name)}: {'; '.join(filter(None, facts)) or 'unhurt'}."


def _fitted(sections: dict[str, list[_Item]], room: int) -> str:
    """Format the sections within `room` characters, adding a line to each in turn so that none crowds out another."""
    sections = {title: lines for title, lines in sections.items() if lines}
    shown = dict.fromkeys(sections, 0)

    def written(counts: dict[str, int]) -> str:
        return "".join(_section(title, sections[title], count) for title, count in reversed(counts.items()))

    growing = list(sections)
    while growing:
        title = growing.pop(0)
        longer = shown | {title: shown[title] + 1}
        if longer[title] <= len(sections[title]) and chat_length(written(longer)) <= room:
            shown = longer
            growing.append(title)
    return written(shown)


def _section(title: str, lines: list[_Item], count: int) -> str:
    """Format the `count` most important lines of a section, in their own order."""
    kept = sorted(sorted(range(len(lines)), key=lambda place: lines[place].rank)[:count])
    more = [f"and {len(lines) - count:,} more"] if count < len(lines) else []
    return f"\n**{title}**\n" + "".join(
        f"- {line}\n" for line in [*(_clipped(lines[place].text) for place in kept), *more]
    )


def _clipped(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…", entities=False)


def chat_length(text: str) -> int:
    """Return a text's length as chat services count it: in UTF-16 code units, so an emoji counts as two."""
    return len(text.encode("utf-16-le")) // 2
