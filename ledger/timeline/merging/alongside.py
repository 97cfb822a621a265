"""Placing another copy's entries by the game's clock, where both copies played the same stretch of time."""

from collections.abc import Iterator

from msgspec import structs

from ledger.engine.entries import Passage, Step
from ledger.model.commands import Command
from ledger.model.commands.corrections import Insert
from ledger.model.commands.spans import as_span
from ledger.model.gametime import Seconds, format_duration, format_moment
from ledger.storage.store import Store
from ledger.timeline.merging.branch import Foreign
from ledger.timeline.merging.pairing import Pairing, time_added, with_its_amends
from ledger.timeline.merging.twins import steps_at
from ledger.timeline.revise import seconds_of


def timed_entries(pairing: Pairing) -> dict[int, list[Foreign]]:
    """Return the entries of their story that the clock is to place, each with the new entries that made it so.

    A correction to the past that both copies share is left out, unless it comes after time that they have added.
    """
    theirs, news, found = pairing.theirs, pairing.only_theirs(), dict[int, list[Foreign]]()
    longer = time_added(theirs, news)
    last_shared = max(it.position for it in theirs.story if it.step.entry <= theirs.parted)
    for passage in theirs.story:
        entry = passage.step.entry
        if entry in longer or (entry in news and (found or passage.position > last_shared)):
            found[entry] = with_its_amends(news, entry)
    return found


def placed(
    store: Store, pairing: Pairing, timed: dict[int, list[Foreign]]
) -> Iterator[tuple[list[Foreign], Command, Step | None]]:
    """Yield what to write for each step of their story, with the step whose dice it takes. Write each before the next.

    Within one second, their entries come after ours.
    """
    story = pairing.theirs.story
    start_of_theirs = next((at for at, it in enumerate(story) if it.step.entry in timed), len(story))
    ahead = _clock_ahead(store, pairing, story[:start_of_theirs])
    inserted: list[Foreign] = []  # what wrote their latest span
    for passage in story[start_of_theirs:]:
        step, seconds, now = passage.step, seconds_of(passage.step), store.present()[0].clock
        start = max(0, passage.clock + ahead - seconds)
        if not (sources := timed.get(step.entry)):
            # Time that they inserted before a span that both have makes that span end later.
            if inserted and seconds and step.entry <= pairing.theirs.parted and (short := start + seconds - now) > 0:
                yield inserted, _lasting(step, short), None
            continue
        inserted = sources if seconds else inserted
        ours = [] if seconds else steps_at(store, start, pairing.only_ours)
        if twin := next((it.entry for it in ours if pairing.are_alike(it.command, step.command)), None):
            pairing.pair(sources, twin)
        elif start >= now:
            yield sources, step.command, step
        elif not seconds:
            yield sources, Insert(time=format_moment(start), new=step.command), step
        else:
            shared = min(seconds, now - start)
            yield sources, Insert(time=format_moment(start), new=_lasting(step, shared), alongside=True), None
            if shared < seconds:
                yield sources, _lasting(step, seconds - shared), None


def _clock_ahead(store: Store, pairing: Pairing, in_both: list[Passage]) -> Seconds:
    """Return how far our clock is ahead of theirs after some steps that both have.

    It is behind if we have shortened a span, and ahead if we have merged one after our own. Any other time that we have
    added is the time that theirs shares.
    """
    ahead = latest = 0
    for number, passage in enumerate(in_both):
        if (seconds_of(passage.step) or not number) and (ours := _ends_here(store, pairing, passage)) is not None:
            latest = max(latest, ours)
            is_merged = passage.step.entry > pairing.theirs.parted
            ahead = latest - passage.clock if is_merged else min(0, ours - passage.clock)
    return ahead


def _ends_here(store: Store, pairing: Pairing, theirs: Passage) -> Seconds | None:
    ours = store.timeline.passages_of(pairing.number_here(theirs.step.entry) or 0)
    return ours[-1].clock if ours and not theirs.step.cut else None


def _lasting(step: Step, seconds: Seconds) -> Command:
    span = as_span(step.command)
    assert span
    return structs.replace(span, duration=format_duration(seconds, gap=""))
