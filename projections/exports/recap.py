"""Picks what is worth retelling from a stretch of the story: each death with its blow, and the turning points."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ledger import Passage, World
from ledger.engine.telling import Gist
from ledger.model import events, grammar, words
from projections.blame import Blame, events_from
from projections.exports.selection import Selection
from projections.lookahead.close_calls import CloseCall
from projections.narration import EntryEvents, sentences
from projections.narration.phrases import in_round_figures
from projections.narration.sentences import fold, involves

# What a table would retell, the most important first. If there is no room for all, the later kinds are left out.
_RESCUE, _HARM, _NEWS, _BLOW = range(4)
_MOST_WHILE_DOWN = 2
_NEWSWORTHY = events.Noted, events.Retired, events.Returned, events.Revealed, events.Renamed


class Item(NamedTuple):
    text: str
    rank: int = 0


class _Death(NamedTuple):
    passage: Passage
    died: events.Died


class Recap:
    """Reads a story action by action. `world` is as it is after the last of them."""

    def __init__(self, selection: Selection, world: World) -> None:
        self._names, self._narrator, self._world = selection.names, selection.narrator, world
        self._dead: dict[str, _Death] = {}  # by the character's name at the end
        self._ongoing: set[object] = set()  # harm that goes on is told once
        self.blows: Counter[bool] = Counter()  # by whether an NPC took them
        self._moments: list[tuple[str | None, Item]] = []  # each with the one who was saved in it, if anyone

    def read(self, action: list[Passage], close_calls: Iterable[CloseCall]) -> None:
        noted = ((event, self._note(passage, event)) for passage in action for event in passage.step.events)
        ranks = {id(event): rank for event, rank in noted if rank is not None}
        for it in fold(self._narrator, list(map(EntryEvents.of, action)), "", in_full=False) if ranks else ():
            own = [ranks[id(event)] for event in it.told() if id(event) in ranks]
            if own and (it.line.tone != "death" or action[1:]):  # one death is told among those who fell
                self._moments.append((None, Item(it.line.text, min(own))))
        wanted = (it for it in close_calls if not self._names or it.who in self._names)
        self._moments += [(it.who, Item(it.text, _RESCUE)) for it in wanted]

    def moments(self) -> list[Item]:
        """Return the turning points. One who was saved only to die later has their death told instead."""
        dead = {self._narrator.called(name) for name in self._dead} | self._dead.keys()
        return [item for saved, item in self._moments if not (saved and {saved, self._world.name_now(saved)} & dead)]

    def _note(self, passage: Passage, event: events.Event) -> int | None:
        """Count an event, and return its rank if it is worth retelling."""
        narrator, who = self._narrator, event.subject
        if not narrator.knows_of(who, event):
            return None
        if self._names and who not in self._names:
            on_them = (it for it in passage.step.events if it.subject == who)
            if isinstance(event, events.Died) and any(involves(narrator, it, self._names) for it in on_them):
                self._dead[self._world.name_now(event.who)] = _Death(passage, event)  # one of their kills
            return None
        gist, npc = narrator.game.gist(event), who is not None and narrator.is_npc(who)
        if gist.attack:
            victim = narrator.reader.ever_named(who or "")
            self.blows[not (victim and victim.sheet.watched)] += 1
        if isinstance(event, events.Died):
            self._dead[self._world.name_now(event.who)] = _Death(passage, event)
        elif isinstance(event, events.MiracleWorked):
            undone = self._dead.pop(self._world.name_now(event.who), None)
            if undone and not npc:
                self._moments.append((None, Item(f"{self._whole_story(undone)} A miracle undoes it.", _RESCUE)))
        if npc or (rank := _rank(event, gist)) is None:
            return None
        if kind := gist.onset or gist.process:
            if (key := (who, type(event), event.place, getattr(event, "origin", 0), kind)) in self._ongoing:
                return None
            self._ongoing.add(key)
        return rank

    def fallen(self) -> Iterator[Item]:
        """Yield each death with the blow behind it. NPCs who fell to one action share a sentence."""
        is_npc = self._narrator.is_npc
        yield from (Item(f"† {self._whole_story(it)}") for it in self._dead.values() if not is_npc(it.died.who))
        npcs = (it for it in self._dead.values() if is_npc(it.died.who))
        for _, at_once in groupby(npcs, key=lambda it: it.passage.action or -it.passage.position):
            parts = []
            for death in at_once:
                if blow := self._blow(entry := death.passage.step.entry, death.died):
                    parts.append(EntryEvents(entry, [*blow, death.died]))
                else:
                    yield Item(self._whole_story(death), _BLOW)
            yield from (Item(it.text, _BLOW) for it in sentences(self._narrator, parts))

    def _whole_story(self, death: _Death) -> str:
        """Tell the blow that began the danger, any that hastened or ended it, and the death."""
        died, blame = death.died, Blame(self._narrator.reader, *death)
        entries = dict.fromkeys([origin := blame.origin(), *self._while_down(origin, death), blame.finisher()])
        blows = [EntryEvents(it, self._blow(it, died)) for it in entries]
        blows = [it for it in blows if it.events]
        if blows and not (later := died.at - blows[-1].events[0].at):
            return " ".join(map(self._told, [*blows[:-1], blows[-1]._replace(events=[*blows[-1].events, died])]))
        end = self._told(EntryEvents(0, [died]))
        if blows:
            end = words.opening(f"{in_round_figures(later)} later, {grammar.inside_a_sentence(end)}")
        return " ".join([*map(self._told, blows), end]).strip()

    def _while_down(self, origin: int, death: _Death) -> list[int]:
        """Return the last blows after the origin that cost no health, since there was none left, and yet had a cost."""
        reader, gist, found = self._narrator.reader, self._narrator.game.gist, []
        start = next((it.position + 1 for it in reader.steps_of(origin)), death.passage.position)
        for passage in reader.story(naming=death.died.who, positions=(start, death.passage.position)):
            own = [gist(it) for it in passage.step.events if it.subject == death.died.who]
            if any(it.attack for it in own) and any(it.alters for it in own) and not any(it.dealt for it in own):
                found.append(passage.step.entry)
        return found[-_MOST_WHILE_DOWN:]

    def _blow(self, entry: int, died: events.Died) -> list[events.Event]:
        """Return the events of an entry that say who struck the dead character, and with what."""
        reader, gist = self._narrator.reader, self._narrator.game.gist
        own = events_from(reader, entry, known.names if (known := reader.ever_named(died.who)) else ())
        first = next((it for it in own if gist(it).is_a_blow), None)
        return [it for it in own if it is first or isinstance(it, events.Blamed)]

    def _told(self, part: EntryEvents) -> str:
        return " ".join(line.text for line in sentences(self._narrator, [part]))


def _rank(event: events.Event, gist: Gist) -> int | None:
    if gist.lasting or (gist.onset and not gist.attack) or isinstance(event, events.FellUnconscious):
        return _HARM
    return _NEWS if isinstance(event, _NEWSWORTHY) else _BLOW if gist.heavy else None
