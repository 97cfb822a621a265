"""A recap of one session, short enough for a chat."""

from collections import Counter
from collections.abc import Iterator

from ledger import World
from ledger.model import events, names, words
from ledger.model.description import named
from ledger.model.gametime import format_duration
from projections.exports.markdown import escape
from projections.exports.selection import Selection
from projections.status import numbers
from projections.story import session_title

MOST_CHARACTERS = 2_000
_LONGEST_LINE = 240
_TURNING_POINTS = (
    events.Noted,
    events.MiracleWorked,
    events.FellUnconscious,
    events.Retired,
    events.Revealed,
    events.Renamed,
)


def write(selection: Selection) -> Iterator[str]:
    """Yield the digest of the selected session, or of the newest if none was selected."""
    if selection.session is None:
        selection.session = selection.reader.state(dead=False).session
    narrator, world = selection.narrator, selection.final_state()
    first = next(selection.reader.story(session=selection.session))
    blows: Counter[bool] = Counter()  # by whether an NPC took them
    heroes_fallen, npcs_fallen, moments = [], [], []
    for passage in selection.passages():
        for event in passage.step.events:
            who = event.subject
            if (selection.names and who not in selection.names) or not narrator.knows_of(who, event):
                continue
            npc, event = who is not None and narrator.is_npc(who), narrator.seen(event)
            if (gist := world.game.gist(event)).attack:
                blows[npc] += 1
                if not npc and gist.heavy and (line := narrator.line(event, 0, "")):
                    moments.append(line.text)
            elif isinstance(event, events.Died) and npc:
                npcs_fallen.append(event.who)
            elif isinstance(event, events.Died):
                undone = "" if world.name_now(event.who) not in world.playing else " A miracle undid it."
                how, when = narrator.voice.dying(event.cause), narrator.voice.moment(event.at)
                heroes_fallen.append(f"† {event.who} died {how}, {when}.{undone}")
            elif isinstance(event, _TURNING_POINTS) and not npc and (line := narrator.line(event, 0, "")):
                moments.append(line.text)
    title = ": ".join(
        filter(None, [f"Session {selection.session}" if selection.session else "", session_title(first, narrator)])
    )
    passed = f"{format_duration(world.clock - first.clock)} went by, to" if world.clock > first.clock else "It is"
    passed += f" {narrator.calendar.format(world.clock)}."
    dealt = f"The party took {words.count(blows[False], 'blow')}, and NPCs took {blows[True]:,}."
    fallen = [*heroes_fallen, *([f"{names.listing(npcs_fallen)} fell."] if npcs_fallen else [])]
    head = f"**{_clipped(', '.join(filter(None, [narrator.text(world.name), title])))}**\n{passed} {dealt}\n"
    sections = {"How they stand": list(_standing(selection, world)), "Who fell": fallen, "What happened": moments}
    yield head + _fitted(sections, MOST_CHARACTERS - chat_length(head))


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
        yield f"{character.name}: {'; '.join(filter(None, facts)) or 'unhurt'}."


def _fitted(sections: dict[str, list[str]], room: int) -> str:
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


def _section(title: str, lines: list[str], count: int) -> str:
    more = [f"and {len(lines) - count:,} more"] if count < len(lines) else []
    return f"\n**{title}**\n" + "".join(f"- {line}\n" for line in [*map(_clipped, lines[:count]), *more])


def _clipped(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…", entities=False)


def chat_length(text: str) -> int:
    """Return a text's length as chat services count it: in UTF-16 code units, so an emoji counts as two."""
    return len(text.encode("utf-16-le")) // 2
