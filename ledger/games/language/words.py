"""The sentences for the events of a game that is a file, made from the file's own words."""

from functools import partial
from typing import NamedTuple

from ledger.engine.telling import Gist, Reading, Voice, Weight
from ledger.games.common.words.gists import always
from ledger.games.language.compiling.step import PLACEHOLDER
from ledger.games.language.play import Book, Game, Trigger, events
from ledger.games.language.play.events import HEAL, HEAL_ALL
from ledger.games.language.play.frame import as_read, in_words
from ledger.games.language.play.state import Values
from ledger.games.language.schema import HIT, LevelSpec, in_formulas
from ledger.model import grammar, words
from ledger.model.bodies import WHOLE_BODY
from ledger.model.events import EffectBegan
from ledger.model.gametime import format_duration
from ledger.model.names import listing, part, plain

KEPT_SECRET = " (hidden)"  # so that the referee does not read it aloud


def register(game: Game, book: Book) -> None:
    acted, changed = partial(_acted, book), partial(_state_changed, book)
    brief = partial(acted, arithmetic=False)
    game.words.tells(events.Acted, brief=brief, of_an_npc=partial(brief, numbers=False))(acted)
    game.words.tells(events.CheckMade, brief=_check_in_brief, of_an_npc=_check_on_an_npc)(_check_made)
    game.words.tells(events.PoolChanged)(partial(_pool_changed, book))
    game.words.tells(events.StateChanged, of_an_npc=partial(changed, of_an_npc=True))(changed)
    game.words.tells(events.MaxChanged)(partial(_max_changed, book))
    game.words.tells(events.Remembered)(_remembered)
    game.words.tells(events.Said)(lambda it, voice: saying(it))
    game.words.says(events.Attended, "{who} is busy with a patient for a turn.")
    game.words.says(events.SheetRefitted, "{who}'s sheet is worked out again.")
    game.words.says(events.GameChanged, "The game is {name} from now on, by a new file.", "anyone")
    game.words.sums_up(events.Remembered)(always(Gist(bookkeeping=True)))
    game.words.sums_up(events.MaxChanged)(always(Gist(alters=True, refits=True)))
    game.words.sums_up(events.SheetRefitted)(always(Gist(refits=True)))
    game.words.sums_up(EffectBegan)(partial(_gist_of_effect, book))
    for name, state in book.states.items():
        own = {False: state.written.begins, True: getattr(state.written, "ends", None)}
        game.words.states |= {(name, ended): text for ended, text in own.items() if text and state.written.effect}
    game.words.sums_up(events.Said)(partial(_gist_of_saying, book))
    game.words.sums_up(events.Acted)(_gist_of_action)
    game.words.sums_up(events.CheckMade)(_gist_of_check)
    game.words.sums_up(events.PoolChanged)(partial(_gist_of_pool, book))
    game.words.sums_up(events.StateChanged)(partial(_gist_of_state, book))


def filled(text: str, who: str, location: str | None = None, medic: str | None = None, /, **more: object) -> str:
    """Fill in the placeholders of one of the file's sentences."""
    if medic == who and "{medic}" in text:
        text = text.replace("{who}'s", "their own").replace("{who}", "themselves")
        text = text.replace("{part}", "their own {location}" if location not in (None, WHOLE_BODY) else "themselves")
    place = plain(location or WHOLE_BODY)
    known = {"who": who, "part": part(who, location), "location": place, "medic": medic} | more
    return PLACEHOLDER.sub(lambda found: str(known.get(found[1]) or "someone"), text)


def saying(event: events.Said) -> str:
    return _ended(filled(event.text, event.who, event.location, event.medic, **event.values))


def _ended(text: str, *more: str) -> str:
    """Return a sentence with its capital and its full stop, and any further parts before the stop."""
    if text.endswith(("!", "?")) and not any(more):
        return words.opening(text)
    return words.opening(text.rstrip(".") + "".join(more) + ".")


def _acted(book: Book, event: events.Acted, voice: Voice, *, arithmetic: bool = True, numbers: bool = True) -> str:
    action, by = book.actions.get(event.action), event.by
    if event.action == HIT:
        by = (f"{by}'s " if by else "the ") + event.weapon if event.weapon else by or "a blow"
        usual = "{by} hits {part}"
    elif action is None and event.action in (HEAL, HEAL_ALL):
        usual = "{who} is made whole" if event.action == HEAL_ALL else "{part} is healed"
        if by:
            usual = "{by} makes {who} whole" if event.action == HEAL_ALL else "{by} heals {part}"
    else:
        usual = f"{'{medic} tends ' * bool(event.medic)}{{part}}: {plain(event.action)}"
    says = (action and action.written.says) or usual
    if by and action and action.written.by and "{by}" not in says:
        says = says.replace("{who} is given ", "{by} gives {who} ") if " is given " in says else says + " by {by}"
    if by == event.who:  # so that it says `themselves`
        says = says.replace("{by}", "{medic}")
    text = filled(says, event.who, event.location, event.medic or by, by=by)
    rolls = [words.rolled(event.roll)] if event.roll else []
    rolls += [f"location {words.rolled(event.location_roll)}"] if event.location_roll else []
    amount = words.parts(event.parts, arithmetic=arithmetic) if event.parts else event.amount
    amount = f" for {amount}" if numbers and amount is not None and event.action in (HIT, HEAL) else ""
    if numbers and event.amount is not None and not amount:
        amount = f": {event.amount}"
    if not numbers and (types := [plain(it.type) for it in event.parts if it.type]):
        amount = f" with {listing(types)} damage"
    amount += "".join(f", {how}" for how in event.how)
    return _ended(text, amount, f" ({'; '.join(rolls)})" if rolls and arithmetic else "")


def _check_in_brief(event: events.CheckMade, voice: Voice) -> str:
    """Tell a roll briefly. A medic's bonus, or their roll beside its result, would hint at their skill."""
    subject = f"{event.medic or event.who}'s {event.called}"
    if event.result is None:
        total = f" {event.plus:+}, for {event.roll.value + event.plus}" if event.plus and not event.medic else ""
        return f"{subject} is {event.roll.value}{total}."
    plus = f" {event.plus:+}" if event.plus else ""
    number = "" if event.medic else f" ({event.roll.value}{plus}{_against(event)})"
    return _ended(f"{subject}{number}: {result_of(event)}")


def _check_on_an_npc(event: events.CheckMade, voice: Voice) -> str:
    """Say how a medic's check went. An NPC's own rolls are not told."""
    return _check_in_brief(event, voice) if event.medic and event.result else ""


def _check_made(event: events.CheckMade, voice: Voice) -> str:
    plus = f", {event.plus:+} for {event.roll.value + event.plus}" if event.plus else ""
    result = f": {result_of(event)}" if event.result else ""
    thrown = f"{words.rolled(event.roll)}{plus}{_against(event)}"
    return _ended(f"{event.medic or event.who}'s {event.called} ({thrown}){result}")


def _against(event: events.CheckMade) -> str:
    return "" if event.target is None else f", against {event.target}"


def result_of(event: events.CheckMade) -> str:
    result = event.result or ""
    return result if " " in result else plain(result)  # a row's text keeps its dashes, and a level's name does not


def called(book: Book, location: str | None, pool: str, number: int = 0) -> str:
    """Return a pool's name in a sentence, in the singular if `number` is 1."""
    written = book.pool(location, pool)
    plural = written.called or plain(pool)
    return (written.one or grammar.singular(plural)) if number == 1 else plural


def _max_changed(book: Book, event: events.MaxChanged, voice: Voice) -> str:
    most, unit = event.capacity.max or 0, called(book, event.location, event.pool)
    change = f"{'falls' if most < event.was else 'rises'} by {abs(most - event.was)}"
    return f"For {part(event.who, event.location)}, the maximum of {unit} {change}: now {reading(event.value, most)}."


def _remembered(event: events.Remembered, voice: Voice) -> str:
    return f"Noted of {part(event.who, event.location)}: {plain(event.name)}, {in_words(event.value or False)}."


def _pool_changed(book: Book, event: events.PoolChanged, voice: Voice) -> str:
    change = abs(event.after - event.before)
    if not (event.after or event.health) and book.pool(event.location, event.pool).start is not None:
        return f"{part(event.who, event.location)} is back at no {called(book, event.location, event.pool)}."
    verb, unit = "loses" if event.after < event.before else "gains", called(book, event.location, event.pool, change)
    return f"{part(event.who, event.location)} {verb} {change} {unit}: now {reading(event.after, event.max)}."


def reading(value: int, most: int | None, of: str = " of ") -> str:
    return str(value) if most is None else f"{value}{of}{most}"


def named(name: str, written: LevelSpec, values: Values) -> str:
    """Name a state with what it carries: `dying 2`, `cracked ribs (level 2)`, or as its `called` has it."""
    if written.called and (values or not PLACEHOLDER.search(written.called)):
        return with_values(written.called, written, values)
    said = _said(written, values)
    known = {field: values[field] is True or said[in_formulas(field)] for field in written.carried if field in values}
    texts = [str(known.pop(field)) for field in list(known) if written.carried[field] == "text"]
    if not texts and len(written.carried) == len(known) == 1 and "flag" not in written.carried.values():
        return f"{plain(name)} {known.popitem()[1]}"
    details = ", ".join(plain(field) if it is True else f"{plain(field)} {it}" for field, it in known.items())
    return (", ".join(texts) or plain(name)) + (f" ({details})" if details else "")


def with_values(text: str, written: LevelSpec, values: Values) -> str:
    """Fill in a phrase of a state's with what the state carries."""
    said = _said(written, values)
    return PLACEHOLDER.sub(lambda found: said.get(found[1], found[0]), text)


def _said(written: LevelSpec, values: Values) -> dict[str, str]:
    read = ((in_formulas(name), kind, as_read(kind, values.get(name))) for name, kind in written.carried.items())
    return {name: format_duration(value) if kind == "time" else in_words(value) for name, kind, value in read}


class ChangeOfState(NamedTuple):
    text: str
    signs: str
    is_secret: bool


def _state_changed(book: Book, event: events.StateChanged, voice: Voice, *, of_an_npc: bool = False) -> str:
    if of_an_npc and event.was == (event.now and event.now.name):
        return ""  # only its end or its values have changed
    held, told = event.now, change_of_state(book, event, of_an_npc=of_an_npc)
    lasts = f" for {format_duration(held.until - event.at)}" if held and held.until and not of_an_npc else ""
    return _ended(told.text, KEPT_SECRET * told.is_secret, lasts, told.signs and f": {told.signs}")


def change_of_state(book: Book, event: events.StateChanged, *, of_an_npc: bool) -> ChangeOfState:
    held = event.now
    ends = held is None and event.trigger != Trigger.SETTLE  # a level never just ends: the unhurt one begins
    name, values = (held.name, held.values) if held else (event.was or "", event.had) if ends else (book.unhurt, {})
    written = state.written if (state := book.states.get(name)) else LevelSpec()
    said = _said(written, values)
    own, signs = getattr(written, "ends" if ends else "begins", None), None if ends else written.signs
    if of_an_npc:  # players are not told what the state carries, so a phrase stops short of it
        own, signs = (_without_values(it, said) for it in (own, signs))
    is_a_thing = written.several or "text" in written.carried.values()
    verb = ("no longer has" if ends else "has") if is_a_thing else "is no longer" if ends else "is"
    if event.trigger == Trigger.REVALUE:
        own, signs, verb = None, None, "now has" if is_a_thing else "is now"
        values = {name: 0 for name, kind in written.carried.items() if kind == "number"} | values
    label = named(name, written, values if is_a_thing or not ends else {})
    label = f"the condition {label}" if is_a_thing and label == plain(name) else label
    is_plain = verb.startswith("is") and event.trigger != Trigger.REVALUE
    usual = grammar.having(label, ended=ends, verb="is") if is_plain else f"{verb} {label}"
    text = filled(own or "{part} {the state}", event.who, event.location, **said, **{"the state": usual})
    is_secret = event.audience == "referee" and event.tone != "count"
    return ChangeOfState(text.rstrip("."), with_values(signs, written, values) if signs else "", is_secret)


def _without_values(phrase: str | None, said: dict[str, str]) -> str | None:
    """Return a phrase, or its part before a colon, if that has none of a state's values in it."""
    parts = [phrase, phrase.partition(":")[0]] if phrase else []
    return next((it for it in parts if said.keys().isdisjoint(PLACEHOLDER.findall(it))), None)


def _rule_in_words(event: events.CheckMade | events.PoolChanged, voice: Voice) -> str:
    return f"Rule {event.rule} ({voice.rulebook.rule_of(event.rule).title})"


def _gist_of_saying(book: Book, event: events.Said, voice: Voice) -> Gist:
    is_of_a_rest = any(event.rule == rest.rule for rest in book.definition.rests.values())
    return Gist(Weight.NOTICE if is_of_a_rest else None)


def _gist_of_check(event: events.CheckMade, voice: Voice) -> Gist:
    return Gist(Weight.ROLL if event.result else None, aim=event.aim, timed=_rule_in_words(event, voice))


def _gist_of_action(event: events.Acted, voice: Voice) -> Gist:
    if event.action != HIT:
        return Gist(Weight.ROLL, acts=True)
    where = f" to the {plain(event.location)}" if event.location not in (None, WHOLE_BODY) else ""
    return Gist(harms=True, attack=True, aim=1, onset=f"{event.by}'s blow{where}" if event.by else f"a blow{where}")


def _gist_of_pool(book: Book, event: events.PoolChanged, voice: Voice) -> Gist:
    about = " ".join(filter(None, [plain(event.location or ""), called(book, event.location, event.pool)]))
    text = f"{about} now {reading(event.after, event.max)}"
    if not event.health or event.max is None:
        spends = event.after < event.before
        return Gist(reading=Reading(about, text=text), alters=True, spends=spends, timed=_rule_in_words(event, voice))
    damage = Reading(about, event.max - event.after, event.max - event.before, text=text)
    wounds = event.wounded is not None
    heavy = wounds and 2 * (event.before - event.after) >= event.max
    dealt, healed = event.before - event.after if wounds else 0, sum(event.mended)
    timed = _rule_in_words(event, voice)
    return Gist(reading=damage, harms=wounds, alters=True, heavy=heavy, dealt=dealt, healed=healed, timed=timed)


def _gist_of_effect(book: Book, event: EffectBegan, voice: Voice) -> Gist:
    if event.effect.kind == "state" and event.effect.name in book.dangerous:
        return Gist(Weight.DANGER, attack=True, alters=True, onset=f"the onset of {plain(event.effect.name)}")
    return Gist(Weight.CONDITION)


def _gist_of_state(book: Book, event: events.StateChanged, voice: Voice) -> Gist:
    state = book.states.get(event.now.name if event.now else event.was or "")
    if state is None or not state.is_an_ailment:
        return Gist(bookkeeping=state is not None)
    dangerous = state.name in book.dangerous
    weight = Weight.SEVERITY if state.is_level else Weight.DANGER if dangerous else Weight.CONDITION
    if event.trigger in (Trigger.GIVE, Trigger.WITHDRAW, Trigger.RESTATE):  # bookkeeping, or told as an effect
        return Gist()
    lasting = event.now is not None and (state.written.lasting or (dangerous and not state.is_level))
    return Gist(weight, alters=True, lasting=lasting)
