"""The `Gist` of each shared event, which says how summaries treat it."""

from collections.abc import Callable

from ledger.engine.telling import MARKS_TIME, Gist, Voice, Weight
from ledger.games.common.game import common
from ledger.model import events, names


def always(gist: Gist) -> Callable[[events.Event, Voice], Gist]:
    return lambda event, voice: gist


common.words.sums_up(events.ClockStopped, events.TimePassed)(always(Gist(Weight.END)))
common.words.sums_up(events.SaveRolled)(always(Gist(aim=-1)))
common.words.sums_up(events.SheetEdited)(always(Gist(refits=True)))
common.words.sums_up(events.Died)(always(Gist(Weight.DEATH)))
common.words.sums_up(events.FellUnconscious, events.Woke, events.MiracleWorked)(always(Gist(Weight.DANGER)))
common.words.sums_up(events.Rested, events.RestBroken)(always(Gist(process=MARKS_TIME)))


@common.words.sums_up(events.ConditionBegan)
def _began(event: events.ConditionBegan, voice: Voice) -> Gist:
    held = event.condition
    onset = f"the onset of {names.plain(held.name)}" if held.course else None
    return Gist(Weight.CONDITION, onset=onset, lasting=bool(onset) or held.lasts != "time")


@common.words.sums_up(events.ConditionEnded)
def _ended(event: events.ConditionEnded, voice: Voice) -> Gist:
    return Gist(Weight.DANGER if event.condition.course else Weight.CONDITION)
