"""What players may be told. An event that is not listed here is not told to them at all."""

from collections.abc import Callable
from typing import Any

from ledger import events
from ledger.values.calendar import Calendar
from projections.narration import sentences
from projections.narration.sentences import sentence
from projections.narration.words import part

# Their sentences hold no number from any sheet.
_TOLD_OF_ANYONE = {
    events.CampaignStarted, events.HouseRulesChanged, events.SessionStarted, events.Retired, events.ActivitySet,
    events.Infected, events.InfectionEnded, events.BleedingStarted, events.BleedingStopped, events.TourniquetApplied,
    events.TourniquetAdjusted, events.TourniquetFellOverdue, events.TourniquetReprieved, events.TourniquetRemoved,
    events.HarmAvoided, events.ConditionEnded, events.Stabilized, events.Destabilized, events.FellUnconscious,
    events.Woke, events.Died, events.MiracleWorked, events.Renamed, events.Revealed, events.MadeWhole,
}  # fmt: skip
_TOLD_OF_THEIR_OWN = {
    events.CharacterAdded, events.SheetEdited, events.Hit, events.Damaged, events.Strained, events.SeverityReassessed,
    events.Treated, events.HealedNaturally, events.Healed, events.BodyDamaged, events.BodyHealed,
    events.BloodFlowChanged, events.BloodRestored, events.BloodSignsChanged, events.RestBegan, events.RestPaused,
    events.RestBroken, events.Rested, events.StrainCounted, events.SaveRolled, events.ConditionBegan, events.StageSet,
    events.WoundLeftUnchecked, events.NightChecked, events.ShockChanged, events.ShockDeepened, events.SuppliesUsed,
}  # fmt: skip
_SEEN_OF_AN_NPC: dict[type[events.Event], Callable[[Any], str]] = {
    events.CharacterAdded: lambda event: f"{event.who} joins the story.",
    events.Hit: lambda event: f"{sentences.blow(event)}.",
    events.Damaged: lambda event: f"{part(event)} is hurt by {event.source}.",
    events.BodyDamaged: lambda event: f"{event.who} is hurt by {event.source}.",
    events.Treated: lambda event: f"{sentences.care(event)}.",
    events.Healed: lambda event: f"{sentences.healer(event)} heals {part(event)}.",
    events.SaveRolled: lambda event: f"{sentences.save(event)}.",
    events.ConditionBegan: lambda event: sentences.condition_began(event, numbers=False),
}


def players_sentence(event: events.Event, is_npc: Callable[[str], bool], calendar: Calendar) -> str | None:
    kind = type(event)
    if isinstance(event, events.Noted):
        return None if event.secret else sentence(event)
    if isinstance(event, events.TimePassed):
        return sentence(event)
    if isinstance(event, events.Renamed) and event.who == event.name:  # it happened while they were hidden
        return None
    if isinstance(event, events.HouseRulesChanged) and not event.changed:
        return None
    if kind in _TOLD_OF_ANYONE:
        return sentences.dated(event, calendar)
    if not isinstance(event, events.CharacterEvent):
        return None
    if is_npc(event.who):
        return _SEEN_OF_AN_NPC[kind](event) if kind in _SEEN_OF_AN_NPC else None
    return sentence(event) if kind in _TOLD_OF_THEIR_OWN else None
