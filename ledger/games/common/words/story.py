"""Sentences about the campaign, its cast and its clock."""

from ledger.engine.telling import Gist, Voice
from ledger.games.common.game import common
from ledger.model import events, names, words
from ledger.model.gametime import format_duration


@common.words.tells(events.CampaignStarted, "plain", "anyone")
def _campaign_started(event: events.CampaignStarted, voice: Voice) -> str:
    return f"The story begins: {event.name}."


@common.words.tells(events.HouseRulesChanged, "plain", "anyone")
def _house_rules_changed(event: events.HouseRulesChanged, voice: Voice) -> str:
    changed = ", ".join(f"{key} = {value}" for key, value in event.changed.items())
    return f"House rules from now on: {changed}." if changed else "The house rules stay as they were."


@common.words.tells(events.SessionStarted, "plain", "anyone")
def _session_started(event: events.SessionStarted, voice: Voice) -> str:
    return f"A session begins: {event.title}." if event.title else "A session begins."


@common.words.tells(events.Noted, "plain", "anyone")
def _noted(event: events.Noted, voice: Voice) -> str:
    return f"{'Secret note' if event.secret else 'Note'}{f' on {event.about}' if event.about else ''}: {event.text}"


@common.words.tells(events.TimePassed, "plain", "anyone")
def _time_passed(event: events.TimePassed, voice: Voice) -> str:
    medics = names.listing(list(dict.fromkeys(filter(None, [event.medic, *event.medics]))))
    how = (" of rest" if event.resting else "") + (f" in {medics}'s care" if medics else "")
    ignored = f" No longer of any effect: {', '.join(event.ignored)}." if event.ignored else ""
    rolled = f" ({words.rolled(event.roll)})" if event.roll else ""
    return f"{format_duration(event.seconds)}{how} gone by{rolled}.{ignored}"


@common.words.tells(events.ClockStopped, "harm")
def _clock_stopped(event: events.ClockStopped, voice: Voice) -> str:
    left = format_duration(event.doom.at - event.at)
    return f"The clock stops here: {event.dying} is about to die of {voice.cause(event.doom.cause)}, in {left}."


@common.words.tells(events.CharacterAdded, "plain", "party", of_an_npc=lambda it, voice: f"{it.who} joins the story.")
def _character_added(event: events.CharacterAdded, voice: Voice) -> str:
    joins = f"{event.who} joins{' as an NPC' if event.sheet.npc else ''}: {event.sheet.in_words()}."
    return f"{joins} {event.sheet.caveat(event.sheet.__struct_fields__)}".strip()


@common.words.tells(events.SheetEdited, "plain", "party")
def _sheet_edited(event: events.SheetEdited, voice: Voice) -> str:
    if not event.changed:
        return f"{event.who}'s sheet stays as it was."
    changes = f"{event.who}'s sheet changes: {event.sheet.in_words(event.changed)}."
    return f"{changes} {event.sheet.caveat(event.changed)}".strip()


@common.words.tells(events.Renamed, "plain", "anyone")
def _renamed(event: events.Renamed, voice: Voice) -> str:
    return f"{event.who} is now called {event.name}."


@common.words.tells(events.Revealed, "plain", "anyone")
def _revealed(event: events.Revealed, voice: Voice) -> str:
    return f"{event.who} is revealed."


@common.words.tells(events.Hidden)
def _hidden(event: events.Hidden, voice: Voice) -> str:
    return f"{event.who} is hidden from the players again."


common.words.tells(events.NameMasked, "count")(lambda it, voice: f"The name {it.name} is masked for the players.")
common.words.tells(events.NameUnmasked)(lambda it, voice: f"The name {it.name} is no longer masked for the players.")


@common.words.tells(events.Blamed, "harm", "anyone")
def _blamed(event: events.Blamed, voice: Voice) -> str:
    return words.opening(f"{event.by} attacks {event.who}.")


common.words.sums_up(events.Blamed)(lambda event, voice: Gist(attack=True))


@common.words.tells(events.RosterRowSkipped)
def _roster_row_skipped(event: events.RosterRowSkipped, voice: Voice) -> str:
    return f"{event.who} is dead or retired, so that row of the roster is passed over."


@common.words.tells(events.Retired, "plain", "anyone")
def _retired(event: events.Retired, voice: Voice) -> str:
    return f"{event.who} leaves the story."


@common.words.tells(events.Returned, "plain", "anyone")
def _returned(event: events.Returned, voice: Voice) -> str:
    return f"{event.who} returns to the story."


@common.words.tells(events.Arrived, "plain", "party")
def _arrived(event: events.Arrived, voice: Voice) -> str:
    return f"{event.who} comes from another campaign, with whatever wounds they had there."


common.words.sums_up(events.Arrived)(lambda event, voice: Gist(harms=True, onset="the wounds that they arrived with"))


@common.words.tells(events.ActivitySet, "plain", "anyone")
def _activity_set(event: events.ActivitySet, voice: Voice) -> str:
    return f"{event.who} is {event.activity} from now on."
