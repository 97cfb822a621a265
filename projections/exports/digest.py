"""A recap of one session, short enough for a chat."""

from collections.abc import Iterable, Iterator

from ledger import World
from ledger.model import words
from ledger.model.bodies import WHOLE_BODY
from ledger.model.description import named
from projections.exports.chronicle import title_of_part
from projections.exports.markdown import escape
from projections.exports.recap import Item, Recap
from projections.exports.selection import Selection
from projections.fights import Muster
from projections.lookahead.close_calls import CloseCall, Watch
from projections.narration.phrases import in_round_figures
from projections.narration.sentences import by_action
from projections.playback import Playback
from projections.status import numbers

MOST_CHARACTERS = 2_000
_LONGEST_LINE = 400


def write(selection: Selection) -> Iterator[str]:
    """Yield the digest of the selected sessions or fights, or of the newest session if none was selected."""
    reader, narrator = selection.reader, selection.narrator
    if not selection.part_in_words:
        selection.session = str(reader.state(dead=False).session)
    first, world = next(selection.story()), selection.final_state()
    recap, playback = Recap(selection, world), Playback(reader, first.position)
    watch = Watch(playback.world, narrator)
    fights: dict[int, None] = {}
    for action in by_action(selection.passages()):
        fights |= dict.fromkeys(it.fight for it in action if it.fight)
        calls: list[CloseCall] = []
        for passage in action:
            playback.follow(passage)
            calls += watch.follow(passage)
        recap.read(action, calls)
    number = words.opening(selection.part_in_words or "") if selection.session != "0" else ""
    title = ": ".join(filter(None, [number, title_of_part(selection)]))
    passed = f"{words.opening(in_round_figures(gone))} went by, to" if (gone := world.clock - first.clock) else "It is"
    passed += f" {narrator.calendar.format(world.clock)}."
    dealt = f"The party took {words.count(recap.blows[False], 'blow')}, and NPCs took {recap.blows[True]:,}."
    if selection.character:  # only their blows have been counted
        who = words.opening(narrator.called(selection.character))
        dealt = _clipped(f"{who} took {words.count(recap.blows.total(), 'blow')}.")
    title = _clipped(", ".join(filter(None, [narrator.text(world.name), title])))
    head = f"**{title}** (for the {selection.audience})\n{passed} {dealt}\n"
    sections = {
        "How they stand": list(map(Item, _standing(selection, world))),
        "Who fell": list(recap.fallen()),
        "What happened": recap.moments(),
        "Fights": list(_fights(selection, fights)),
    }
    yield head + _fitted(sections, MOST_CHARACTERS - chat_length(head))


def _fights(selection: Selection, numbers: Iterable[int]) -> Iterator[Item]:
    for number in numbers:
        muster = Muster(selection.narrator, list(selection.reader.story(fight=number)))
        if not selection.names or muster.key_of(selection.names[0]):
            fight = muster.summary()
            yield Item(f"{words.opening(fight.title or f'Fight {number}')}: {fight.who} {fight.outcome}")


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
                ", ".join([f"{words.plain(place)} {at.state}".removeprefix(f"{WHOLE_BODY} "), *named(at.marks)])
                for place, at in shown.locations.items()
                if at.ails
            ),
        ]
        yield f"{selection.narrator.label(character.name)}: {'; '.join(filter(None, facts)) or 'unhurt'}."


def _fitted(sections: dict[str, list[Item]], room: int) -> str:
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


def _section(title: str, lines: list[Item], count: int) -> str:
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
