"""Sentences about the campaign, its cast and its clock."""

from ledger.engine.telling import Gist, Voice
from ledger.games.common.game import common
from ledger.games.common.words.gists import always
from ledger.model import events, names, words
from ledger.model.gametime import format_duration

common.words.says(events.CampaignStarted, "The story begins: {name}.", "anyone")
common.words.says(events.Renamed, "{who} is now called {name}.", "anyone")
common.words.says(events.Revealed, "{who} is revealed.", "anyone")
common.words.says(events.NameMasked, "The name {name} is masked for the players.", tone="count")
common.words.says(events.NameUnmasked, "The name {name} is no longer masked for the players.")
common.words.says(events.Hidden, "{who} is hidden from the players again.")
common.words.says(events.RosterRowSkipped, "{who} is dead or retired, so that row of the roster is passed over.")
common.words.says(events.Retired, "{who} leaves the story.", "anyone")
common.words.says(events.Returned, "{who} returns to the story.", "anyone")
common.words.says(events.Arrived, "{who} comes from another campaign, with whatever wounds they had there.", "party")
common.words.says(events.ActivitySet, "{who} is {activity} from now on.", "anyone")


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


@common.words.tells(events.Blamed, "harm", "anyone")
def _blamed(event: events.Blamed, voice: Voice) -> str:
    return words.opening(f"{event.by} attacks {event.who}.")


common.words.sums_up(events.Blamed)(always(Gist(attack=True)))


common.words.sums_up(events.Arrived)(always(Gist(harms=True, onset="the wounds that they arrived with")))
