"""What each event of a game that is a file adds to the sentence of its action."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from ledger.engine.clauses import ALL_IS_SAID, Clause, Heard, Role, clause_of, deed_of, place_of
from ledger.engine.telling import Voice
from ledger.games.common.words.clauses import AWAKE, FELL, NEW_STATE, OUT, lasting, thrown
from ledger.games.language import words as sentences
from ledger.games.language.play import Book, Game, Trigger, events
from ledger.games.language.play.events import HEAL_ALL
from ledger.games.language.schema import HIT
from ledger.model import grammar, names, words
from ledger.model.house_rules import afflictions

_BARE_NUMBER, _DAMAGE = re.compile(r"^[0-9]+(?=,|$)"), r"\g<0> damage"
_NUMBER, _HEALTH, _GRAVE, _BLOW = "a number", "the health", "a graver level", "a blow"  # what a clause can imply


def register(game: Game, book: Book) -> None:
    game.words.folds(events.Acted)(partial(_acted, book))
    game.words.folds(events.CheckMade)(_check_made)
    game.words.folds(events.PoolChanged)(partial(_pool_changed, book))
    game.words.folds(events.MaxChanged)(partial(_max_changed, book))
    game.words.folds(events.StateChanged)(partial(_state_changed, book))
    game.words.folds(events.Said)(partial(_said, book))


def _acted(book: Book, event: events.Acted, voice: Voice, heard: Heard) -> Iterator[Clause]:
    deed, action = deed_of(heard.sentence, event), book.actions.get(event.action)
    if event.by == event.who:  # among several targets, they are named like the others
        named = deed.text.replace(" themselves", f" {event.who}").replace(" their own ", f" {event.who}'s ")
        deed = deed._replace(text=named, alone=deed.text)
    if event.action == HEAL_ALL and action is None:
        deed = deed._replace(implies=(ALL_IS_SAID,))
    elif event.action == HIT and not deed.place:
        plain = deed.text.removesuffix("".join(f", {how}" for how in event.how))
        striker, _, damage = plain.rpartition(f" hits {event.who} for ")
        verb = "deals" if event.by and not event.weapon else "does"
        deed = deed._replace(of_all=striker and f"{striker} {verb} {_BARE_NUMBER.sub(_DAMAGE, damage)}")
    elif action and event.action != HIT and event.by in (None, event.who) and not event.medic:
        # `Ann fails a save against poison` and `Ann has 5 temporary hit points` need nothing before them.
        deed = deed._replace(implied_by=(names.plain(event.action), *[_NUMBER] * (event.amount is not None)))
    yield deed._replace(implies=(_BLOW,)) if event.action == HIT else deed


def _check_made(event: events.CheckMade, voice: Voice, heard: Heard) -> Iterator[Clause]:
    roll, result = thrown(event.roll.value, event.plus, event.target), sentences.result_of(event)
    shows = heard.dice and (heard.numbers or event.medic)
    if event.result is None:
        if shows:
            named = f"then {roll} on the {event.called}"
            yield Clause(Role.MANNER, named, alone=heard.sentence[:-1], unit=roll)
    elif event.medic:
        verb = {"success": "succeeds", "failure": "fails"}.get(result) or f"gets {grammar.with_article(result)}"
        how = f" with {roll}" if shows else ""
        yield Clause(Role.MANNER, f"and {verb}{how}", alone=heard.sentence[:-1])
    else:
        check, verb = grammar.with_article(event.called), {"success": "passes", "failure": "fails"}.get(result, "")
        if verb or event.aim:
            told = f"{verb or f'gets {grammar.with_article(result)} on'} {check} with {roll}"
        else:
            told = f"rolls {roll} on {check} ({result})"  # a table's row, as it is written
        yield Clause(Role.NEWS, told, implies=(event.called,))


def _pool_changed(book: Book, event: events.PoolChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    change = event.after - event.before
    unit = sentences.called(book, event.location, event.pool, abs(change))
    alone = f"{names.part(event.who, event.location)} {'regains' if change > 0 else 'loses'} {abs(change)} {unit}"
    alone += " to an affliction" * (event.rule == afflictions.RULE and change < 0)
    for clause in _reading(book, event, event.after, event.max, event.health, fell=change < 0):
        yield clause._replace(alone=alone) if event.health else clause


def _max_changed(book: Book, event: events.MaxChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    most = event.capacity.max or 0
    return _reading(book, event, event.value, most, event.capacity.health, fell=most < event.was)


def _reading(
    book: Book, event: events.PoolChanged | events.MaxChanged, value: int, most: int | None, health: bool, *, fell: bool
) -> Iterator[Clause]:
    """Say where a pool stands now."""
    place, topic, written = place_of(event), f"pool {event.pool}", book.pool(event.location, event.pool)
    unit, level = sentences.called(book, event.location, event.pool, 0 if health else value), sentences.reading
    if not health:
        is_a_tally = most is not None and most <= 10 and written.start is not None
        text = f"{grammar.small(value) if is_a_tally or not value else value} {unit}"
        text += " left" * (fell and not is_a_tally)
        # One that is shown only now and then, as a count of failed saves is, is not missed when it is emptied.
        over = (NEW_STATE, AWAKE, _HEALTH) if written.shown and not value else ()
        kind = unit.rpartition(" ")[0] if is_a_tally else unit if not fell else ""
        yield Clause(Role.NUMBER, text, place, topic, (_NUMBER, names.plain(event.pool)), over, unit=kind, rank=1)
    elif place:  # where the character has a total too, a grave level says enough of the location
        yield Clause(Role.STATE, f"is at {level(value, most)}", place, topic, (_HEALTH,), (_GRAVE,) * bool(book.health))
    else:
        is_plain = fell and len(book.health) == 1 and 0 <= value != most
        text = f"{level(value, most)} {'left' if is_plain else unit}"
        yield Clause(Role.NUMBER, text, None, topic, (_NUMBER, _HEALTH), unit="" if is_plain else unit)


def _state_changed(book: Book, event: events.StateChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    held, is_a_level = event.now, event.trigger == Trigger.SETTLE
    name = held.name if held else book.unhurt if is_a_level else event.was or ""
    state, told = book.states.get(name), sentences.change_of_state(book, event, of_an_npc=not heard.numbers)
    if state is None or told.is_secret:
        yield Clause(Role.APART, heard.sentence)
        return
    seconds = held.until - event.at if held and held.until and heard.numbers else None
    text, _, detail = told.text.partition(": ")
    clause = clause_of(words.opening(f"{text}{detail and f' ({detail})'}{lasting(seconds)}."), event, Role.STATE)
    topic = "level" if is_a_level else f"state {name} {held.nth if held else event.nth}"
    clause = clause._replace(topic=topic, signs=told.signs)
    if is_a_level and book.levels[1:] and name == book.levels[1].name:  # the number says that they are hurt
        yield clause._replace(implied_by=(_HEALTH,))
    elif is_a_level:
        # A blow that lowers the maximum can leave its victim at the unhurt level, which is no healing.
        needless = (FELL,) if state.written.unconscious else () if held else (_HEALTH, _BLOW)
        yield clause._replace(implies=(_GRAVE,) if held else (), implied_by=needless)
    elif held:
        yield clause._replace(
            implies=(NEW_STATE, names.plain(name).removesuffix("d"), *(OUT,) * state.written.unconscious)
        )
    else:
        follows = state.written.unconscious or (event.trigger == Trigger.END and not getattr(state.written, "ends", ""))
        yield clause._replace(implied_by=(NEW_STATE, AWAKE) if follows else ())


def _said(book: Book, event: events.Said, voice: Voice, heard: Heard) -> Iterator[Clause]:
    """A saying that begins with a small letter goes on from the deed. A number after its colon is left out."""
    text, _, number = event.text.rpartition(": ")
    brief = structs.replace(event, text=text) if number.isdecimal() and text else event
    sentence = sentences.saying(brief)
    if event.audience == "referee" and not event.medic:
        yield Clause(Role.APART, heard.sentence)
    elif event.text[:1].islower() and book.language > 1:
        alone = sentence.removesuffix(".")
        yield Clause(Role.MANNER, alone[0].lower() + alone[1:], place_of(event), alone=alone)
    else:
        clause = clause_of(sentence, event, Role.NEWS)
        yield clause._replace(role=Role.APART, text=heard.sentence) if ": " in clause.text else clause
