"""What each shared event adds to the sentence of its action."""

from collections.abc import Iterator

from ledger.engine.clauses import ALL_IS_SAID, Clause, Heard, Role, clause_of, deed_of, place_of
from ledger.engine.telling import Voice
from ledger.games.common.game import common
from ledger.games.common.words.fights import given, until_in_words
from ledger.model import events, grammar, names, words
from ledger.model.facts import NO_SIGNS
from ledger.model.gametime import MINUTE, duration_in_words

# What a clause can imply, and so make another needless.
OUT, FELL, AWAKE, NEW_STATE = "a state that knocks out", "a fall", "a waking", "a new state"


def lasting(seconds: int | None) -> str:
    """Say how long a result of an action lasts. A few seconds are left to the status."""
    return f" for {duration_in_words(seconds)}" if seconds and seconds >= MINUTE else ""


def thrown(value: int, plus: int = 0, target: int | None = None) -> str:
    """Say a roll as at a table: `a 4 against 10`, or `15 + 3 against 12`."""
    die = f"{value} {'-' if plus < 0 else '+'} {abs(plus)}" if plus else grammar.with_article(str(value))
    return die if target is None else f"{die} against {target}"


def apart(event: events.Event, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.APART, heard.sentence)


def deed(event: events.Event, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield deed_of(heard.sentence, event)


common.words.folds(events.Noted, events.SheetEdited, events.TurnReached)(apart)
common.words.folds(events.Blamed)(deed)


@common.words.folds(events.MiracleWorked)
def _miracle_worked(event: events.MiracleWorked, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield deed_of(heard.sentence, event)._replace(implies=(ALL_IS_SAID,) * event.revived)


@common.words.folds(events.TimePassed)
def _time_passed(event: events.TimePassed, voice: Voice, heard: Heard) -> Iterator[Clause]:
    length = duration_in_words(event.seconds)
    told = f"{length}{' of rest' * event.resting} {'goes' if length.startswith('a') else 'go'} by"
    if medics := list(dict.fromkeys(filter(None, [event.medic, *event.medics]))):
        told += f", with {names.listing(medics)} attending"
    ignored = f" No longer of any effect: {', '.join(event.ignored)}." if event.ignored else ""
    yield Clause(Role.APART, f"{words.opening(told)}.{ignored}")


@common.words.folds(events.Placed)
def _placed(event: events.Placed, voice: Voice, heard: Heard) -> Iterator[Clause]:
    own = f" ({event.number})" if heard.numbers else ""
    yield Clause(Role.DEED, f"Initiative: {event.who}{own}", alone=heard.sentence[:-1], rank=-event.number)


@common.words.folds(events.SaveRolled)
def _save_rolled(event: events.SaveRolled, voice: Voice, heard: Heard) -> Iterator[Clause]:
    roll = f" with {thrown(event.roll.value)} (needing {event.st} or less)" if heard.numbers and heard.dice else ""
    yield Clause(Role.NEWS, f"{'saves' if event.saved else 'fails to save'} against {event.against}{roll}")


@common.words.folds(events.ConditionBegan)
def _condition_began(event: events.ConditionBegan, voice: Voice, heard: Heard) -> Iterator[Clause]:
    held = event.condition
    details = ", ".join(filter(None, [held.detail, *(held.costs() if heard.numbers else ())]))
    text = grammar.having(names.plain(held.name)) + (details and f" ({details})")
    text += lasting(held.until and held.until - event.at) if heard.numbers else ""
    signs = "" if (signs := voice.rulebook.kind_of(held).signs) == NO_SIGNS else signs
    yield Clause(Role.STATE, text, place_of(event), f"state {held.name}", implies=(NEW_STATE,), signs=signs)


@common.words.folds(events.ConditionEnded)
def _condition_ended(event: events.ConditionEnded, voice: Voice, heard: Heard) -> Iterator[Clause]:
    name = event.condition.name
    by = f", thanks to {event.helper}" if event.helper else ""
    yield Clause(Role.STATE, grammar.having(names.plain(name), ended=True) + by, place_of(event), f"state {name}")


@common.words.folds(events.FellUnconscious)
def _fell_unconscious(event: events.FellUnconscious, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, "is unconscious", topic="life", implies=(FELL,), implied_by=(OUT,))


@common.words.folds(events.Woke)
def _woke(event: events.Woke, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, "is awake again", topic="life", implies=(AWAKE,))


@common.words.folds(events.Died)
def _died(event: events.Died, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.DEATH, f"dies {voice.dying(event.cause)}")


@common.words.folds(events.EffectBegan)
def _effect_began(event: events.EffectBegan, voice: Voice, heard: Heard) -> Iterator[Clause]:
    effect, who = event.effect, event.who
    if effect.kind == "hold":
        if effect.name and not effect.secret:
            yield clause_of(heard.sentence, event, Role.STATE)._replace(topic=f"effect {effect.name}")
        return
    until = until_in_words(effect, event.at, duration_in_words) if heard.numbers else ""
    more = (until and f" {until}") + " (secret)" * effect.secret
    plain, implies = given(event, voice, ended=False), (OUT,) if effect.name == "unconscious" else ()
    verb, _, what = plain.removeprefix(f"{who} ").partition(" ")
    if effect.by and verb in ("is", "has"):
        text = f"{effect.by} {'leaves' if verb == 'is' else 'gives'} {who} {what}{more}"
    else:
        text = plain + more + (f", from {effect.by}" if effect.by not in (None, who) else "")
    alone = plain + more if effect.by == who else ""
    yield Clause(Role.DEED, words.opening(text), topic=f"effect {effect.name}", implies=implies, alone=alone)


@common.words.folds(events.EffectEnded)
def _effect_ended(event: events.EffectEnded, voice: Voice, heard: Heard) -> Iterator[Clause]:
    if event.effect.secret:  # it must not be read aloud with the rest
        yield Clause(Role.APART, heard.sentence)
    elif event.why == "released" and event.effect.kind == "label" and not event.goes_on:  # for all who had it
        yield Clause(Role.OTHER, f"{event.effect.by}'s {event.effect.name} ends")
    elif event.why not in ("death", "replaced") and event.effect.name:
        yield clause_of(heard.sentence, event, Role.STATE)._replace(topic=f"effect {event.effect.name}")
