"""Sentences about fights and effects."""

from collections.abc import Callable

from ledger.engine.telling import Gist, Voice, Weight
from ledger.games.common.game import common
from ledger.games.common.words.gists import always
from ledger.model import events, grammar, names, words
from ledger.model.effect import Effect
from ledger.model.gametime import format_duration

common.words.says(events.FightNamed, "The fight is called {title}.", "anyone")
common.words.says(events.LeftOrder, "{who} leaves the order.", "anyone")
common.words.says(events.RoundBegan, "Round {round} begins.", "anyone")
common.words.says(events.TurnBegan, "{who}'s turn begins.", "anyone", "count")
common.words.says(events.TurnsStopped, "Nobody in the order is alive.")
common.words.says(events.EffectRetimed, "One of {who}'s effects has a new end.", tone="count")
common.words.sums_up(events.FightEnded, events.TurnReached, events.TurnsStopped)(always(Gist(Weight.END)))
common.words.sums_up(events.EffectBegan, events.EffectEnded)(always(Gist(Weight.CONDITION)))


@common.words.tells(events.FightBegan, "plain", "anyone")
def _fight_began(event: events.FightBegan, voice: Voice) -> str:
    return f"A fight begins: {event.title}." if event.title else "A fight begins."


@common.words.tells(events.FightEnded, "plain", "anyone")
def _fight_ended(event: events.FightEnded, voice: Voice) -> str:
    return f"The fight ends, in round {event.round}." if event.round else "The fight ends before it has begun."


def _placed_in_brief(event: events.Placed, voice: Voice) -> str:
    return f"{event.who} acts on {event.number}{' (rolled)' if event.roll else ''}."


def _npc_placed(event: events.Placed, voice: Voice) -> str:
    return f"{event.who} takes a place in the order."


@common.words.tells(events.Placed, "plain", "party", brief=_placed_in_brief, of_an_npc=_npc_placed)
def _placed(event: events.Placed, voice: Voice) -> str:
    return f"{event.who} acts on {event.number}{f' ({words.rolled(event.roll)})' if event.roll else ''}."


def _whose_turn(event: events.TurnReached, voice: Voice) -> str:
    return f"It is {event.who}'s turn, in round {event.round}."


@common.words.tells(events.TurnReached, "plain", "party", of_an_npc=_whose_turn)
def _turn_reached(event: events.TurnReached, voice: Voice) -> str:
    due = names.listing([grammar.with_article(names.plain(action)) for action in event.due])
    return _whose_turn(event, voice) + (f" {words.opening(due)} {'are' if event.due[1:] else 'is'} due." if due else "")


def given(event: events.EffectChanged, voice: Voice, *, ended: bool) -> str:
    """Say that a character has what an effect gives, or has it no longer."""
    effect = event.effect
    if effect.gives[1] == "state" and (own := voice.words.states.get((effect.name, ended))):
        return own.replace("{who}", event.who).replace("{part}", event.who)
    name = effect.name if effect.kind == "label" else names.plain(effect.name)
    return f"{event.who} {grammar.having(name, ended=ended, verb='is' if effect.gives[1] == 'state' else 'has')}"


def until_in_words(effect: Effect, now: int, length: Callable[[int], str] = format_duration) -> str:
    """Say when an effect ends, as in `for 1m` or `until the end of Keya's next turn`; or nothing."""
    if effect.turn and effect.turn.at is None:
        return f"until the {effect.turn.edge} of {effect.turn.whose}'s next turn"
    return "" if effect.ends_at is None else f"for {length(max(0, effect.ends_at - now))}"


def _effect_in_brief(event: events.EffectBegan, voice: Voice) -> str:
    return f"{given(event, voice, ended=False)}."


@common.words.tells(events.EffectBegan, of_an_npc=_effect_in_brief)
def _effect_began(event: events.EffectBegan, voice: Voice) -> str:
    effect = event.effect
    if not effect.name:
        return f"{event.who} holds an effect."
    giver = f"held by {effect.by}" if effect.held else f"from {effect.by}" if effect.by not in (None, event.who) else ""
    told = " ".join(filter(None, [given(event, voice, ended=False), until_in_words(effect, event.at)]))
    return ", ".join(filter(None, [told, giver])) + " (secret)" * effect.secret + "."


def _ended_in_brief(event: events.EffectEnded, voice: Voice) -> str:
    return "" if event.goes_on else f"{given(event, voice, ended=True)}."


@common.words.tells(events.EffectEnded, of_an_npc=_ended_in_brief)
def _effect_ended(event: events.EffectEnded, voice: Voice) -> str:
    effect, secret = event.effect, " (secret)" * event.effect.secret
    if not effect.name:
        return f"{event.who} holds no effect any longer."
    if event.goes_on:
        whose = f"{words.opening(effect.by)}'s" if effect.by else "One"
        return f"{whose} effect on {event.who} ends{secret}, but {given(event, voice, ended=False)} all the same."
    return f"{given(event, voice, ended=True)}{secret}."
