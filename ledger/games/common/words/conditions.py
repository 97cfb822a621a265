"""Sentences about saves, conditions, consciousness and death."""

from ledger.engine.telling import Voice
from ledger.games.common.description import in_words
from ledger.games.common.game import common
from ledger.model import events, grammar, words
from ledger.model.facts import NO_SIGNS
from ledger.model.gametime import format_duration
from ledger.model.names import part, plain

common.words.says(events.HarmAvoided, "{who} is spared {harm}, thanks to {thanks_to}.", "anyone")
common.words.says(events.Woke, "{who} comes round.", "anyone", "care")


_ENDED_BY = {
    "time": "",
    "healing": ", with healing",
    "cure": ", by the referee's word",
    "rest": ", with rest",
    "treatment": ", with treatment",
}


def _saved(event: events.SaveRolled, voice: Voice) -> str:
    return f"{event.who} {'saves' if event.saved else 'fails to save'} against {event.against}."


def _began(event: events.ConditionBegan, voice: Voice, *, numbers: bool = False) -> str:
    held = event.condition
    subject = part(event.who, held.location)
    lasting = f", for {format_duration(held.until - event.at)}" if held.until and numbers else ""
    chosen = f" ({words.rolled(event.roll)})" if event.roll and numbers else ""
    name, signs = plain(held.name), voice.rulebook.kind_of(held).signs
    told = f"{grammar.having(name)}{in_words(held, numbers=numbers).removeprefix(name)}{chosen}{lasting}"
    return f"{subject} {told}." if signs == NO_SIGNS else f"{subject} {told}: {signs}."


@common.words.tells(events.SaveRolled, "plain", "party", brief=_saved, of_an_npc=_saved)
def _save_rolled(event: events.SaveRolled, voice: Voice) -> str:
    stat = "" if event.given else f"{voice.words.save_stat} "
    return f"{_saved(event, voice).removesuffix('.')}: {words.rolled(event.roll)}, against {stat}{event.st}."


@common.words.tells(events.DurationRolled)
def _duration_rolled(event: events.DurationRolled, voice: Voice) -> str:
    return f"{event.who}: {event.what} is {format_duration(event.seconds)} ({words.rolled(event.roll)})."


@common.words.tells(events.LocationRolled, "detail", "party")
def _location_rolled(event: events.LocationRolled, voice: Voice) -> str:
    return f"It strikes {event.who}'s {plain(event.location)} ({words.rolled(event.location_roll)})."


@common.words.tells(events.ConditionBegan, "plain", "party", of_an_npc=_began)
def _condition_began(event: events.ConditionBegan, voice: Voice) -> str:
    return _began(event, voice, numbers=True)


@common.words.tells(events.ConditionEnded, "plain", "anyone")
def _condition_ended(event: events.ConditionEnded, voice: Voice) -> str:
    if event.by == "death":
        return ""
    held = event.condition
    subject = part(event.who, held.location)
    helper = f" from {event.helper}" if event.helper else ""
    how = voice.words.endings.get(event.by, _ENDED_BY.get(event.by, f", by a {event.by}"))
    return f"{subject} {grammar.having(plain(held.name), ended=True)}{how}{helper}."


@common.words.tells(events.FellUnconscious, "harm", "anyone")
def _fell_unconscious(event: events.FellUnconscious, voice: Voice) -> str:
    return f"{event.who} falls unconscious{f', from {event.reason}' if event.reason else ''}."


@common.words.tells(events.Died, "death", "anyone")
def _died(event: events.Died, voice: Voice) -> str:
    where = f" ({plain(event.location)})" if event.location else ""
    return f"{event.who} dies {voice.dying(event.cause)}{where}."


@common.words.tells(events.MiracleWorked, "care", "anyone")
def _miracle_worked(event: events.MiracleWorked, voice: Voice) -> str:
    if event.revived:
        return f"{words.opening(event.by or 'a miracle')} brings {event.who} back to life."
    return f"A miracle comes to {event.who}{f', from {event.by}' if event.by else ''}."
