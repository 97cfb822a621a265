"""Close calls: the times when one of the party could have died within the hour, and lived."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from ledger import Passage, Risk, World
from ledger.engine.budget import Budget, at_most, spending
from ledger.engine.risk import risk
from ledger.model import events, words
from ledger.model.facts import Basis
from ledger.model.gametime import Seconds, format_duration
from projections.narration import Narrator
from projections.narration.phrases import about

_LEAST_PERCENT = 5
_STEPS_FOR_A_BUDGET = 200
_SHARE = 0.1  # of the budget, for any one risk
_ARRIVALS = events.Arrived, events.Returned
_NOT_WORKED_OUT = "may have been in danger of death, which there was no time to work out"


class CloseCall(Struct, frozen=True):
    """A danger that ended in `entry`, and the character who ended it, if any did.

    `percent` is the highest that the risk of death reached, and `spare` the seconds that were left before the soonest
    death. Players get neither. `basis` says how that risk was found.
    """

    who: str
    entry: int
    at: Seconds
    time: str
    saved_by: str | None
    text: str
    percent: float | None = None
    spare: Seconds | None = None
    basis: Basis = "exact"

    @property
    def is_known(self) -> bool:
        """Whether enough of the risk was worked out to say that it was a close call at all."""
        return self.percent is not None or self.basis != "unfinished"


class _Danger(NamedTuple):
    worst: Risk  # the highest so far
    latest: Risk


class Watch:
    """A watcher of a `world` that follows the story a step at a time, which reports each close call as it ends."""

    def __init__(self, world: World, narrator: Narrator) -> None:
        self._narrator, self._dangers = narrator, dict[str, _Danger]()
        self._budget, self._session = Budget(), world.session
        self.world = world
        for name in [name for name, each in world.playing.items() if each.sheet.watched]:
            self._assess(name)

    def follow(self, passage: Passage) -> Iterator[CloseCall]:
        """Yield the close calls that a step ended. The world must be as that step has left it."""
        if passage.session != self._session or passage.position % _STEPS_FOR_A_BUDGET == 0:
            self._budget, self._session = Budget(), passage.session  # or the end of a long story would get nothing
        happened, touched = passage.step.events, dict[str, None]()
        for event in happened:
            # A risk is slow to work out, and only harm or an arrival can begin one.
            if isinstance(event, events.CharacterEvent) and (event.who in self._dangers or self._endangers(event)):
                touched[self.world.name_now(event.who)] = None
            if isinstance(event, events.Renamed) and event.who in self._dangers:
                self._dangers[event.name] = self._dangers.pop(event.who)
        for name in touched:
            danger, character = self._dangers.pop(name, None), self.world.playing.get(name)
            if character and character.sheet.watched:
                still_at_risk = self._assess(name, danger)
                if danger and not still_at_risk:
                    yield from self._ended(name, danger, passage)

    def _endangers(self, event: events.Event) -> bool:
        return self.world.game.words.tone(event) == "harm" or isinstance(event, _ARRIVALS)

    def _assess(self, name: str, earlier: _Danger | None = None) -> bool:
        """Record a character's present risk, and return whether they have any."""
        with spending(self._budget), at_most(_SHARE):
            now = risk(self.world, name)
        if now:
            worst = earlier.worst if earlier and earlier.worst.percent > now.percent else now
            if "unfinished" in (now.basis, earlier and earlier.worst.basis):  # the highest may then have been missed
                worst = structs.replace(worst, basis="unfinished")
            self._dangers[name] = _Danger(worst, now)
        return now is not None

    def _ended(self, name: str, danger: _Danger, passage: Passage) -> Iterator[CloseCall]:
        """Yield the close call for a danger that this step ended, unless it was slight or is secret from the reader."""
        narrator = self._narrator
        own = [it for it in passage.step.events if isinstance(it, events.CharacterEvent) and it.who == name]
        is_slight = danger.worst.percent < _LEAST_PERCENT
        if (is_slight and danger.worst.basis != "unfinished") or not own or not narrator.knows_of(name, own[-1]):
            return
        help_given = next((it for it in own if it.doer and not narrator.game.gist(it).attack), None)
        at, who = (help_given or own[-1]).at, narrator.called(name)
        saver = narrator.seen(help_given).doer if help_given else None
        subject = words.opening(narrator.label(who)) if narrator.is_npc(name) else narrator.label(who)
        if saver and saver != who:
            how = f"was saved by {narrator.label(saver)}"
        else:
            how = "was saved by a miracle" if any(isinstance(it, events.MiracleWorked) for it in own) else "lived"
        facts = who, passage.step.entry, at, narrator.calendar.format(at), saver
        if is_slight:
            yield CloseCall(*facts, f"{subject} {_NOT_WORKED_OUT}, and {how}.", basis="unfinished")
            return
        if narrator.for_players:
            yield CloseCall(*facts, f"{subject} came close to death, and {how}.")
            return
        spare = max(0, danger.latest.soonest - at)
        odds = f"was {format_duration(spare)} from death" if spare else "came close to death"
        percent, basis = danger.worst.percent, danger.worst.basis
        odds = odds if (percent, basis) == (100, "exact") else f"had a risk of {about(basis)}{percent:.0f}% of dying"
        yield CloseCall(*facts, f"{subject} {odds}, and {how}.", percent, spare, basis)
