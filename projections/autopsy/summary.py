"""The autopsy's opening: how the character died, and the blows that it goes back to."""

from msgspec import Struct

from ledger import Character
from ledger.engine.telling import Voice
from ledger.model import events, names, words
from ledger.model.facts import REFEREE
from ledger.model.gametime import Seconds, format_duration
from projections.autopsy.chain import Link
from projections.blame import events_from
from projections.lookahead.decisive import Decisive
from projections.narration import Narrator

_MOST_NAMED = 8


class Origin(Struct, frozen=True):
    """An entry that a death is laid to, and who dealt it. `what` names it, as in `Orc's cut to the chest`."""

    entry: int
    by: str | None
    at: Seconds
    what: str = "what happened"


def origin_at(narrator: Narrator, patient: Character, entry: int, died: events.Died) -> Origin:
    game = narrator.game
    own = [narrator.seen(event) for event in events_from(narrator.reader, entry, patient.names)]
    attack = next((event for event in own if game.gist(event).attack), None)
    what = next(filter(None, (game.gist(event).onset for event in own)), None)
    what = what or ("the referee's word" if (died.cause, entry) == (REFEREE, died.origin) else "what happened")
    if isinstance(attack, events.Blamed):
        what += f", by {attack.by},"
    return Origin(entry, attack.doer if attack else None, own[0].at if own else died.at, what)


def knocked_out_by(stretch: list[Link]) -> int | None:
    """Return the entry that left the character unconscious, if they never woke again."""
    changes = (event for _, event, _ in reversed(stretch[:-1]) if isinstance(event, events.LifeChanged))
    last = next(changes, None)
    return last.origin if isinstance(last, events.FellUnconscious) else None


def summary(
    voice: Voice,
    name: str,
    died: events.Died,
    origin: Origin,
    felled: Origin | None,
    finished: Origin | None,
    died_in: str | None,
    began_in: str | None,
) -> str:
    """`died_in` and `began_in` say where in a fight the death and its origin came, if they did."""
    how, title = voice.dying(died.cause), voice.rulebook.rule_of(died.rule).title
    moment = f"{died_in}, at {voice.moment(died.at)}" if died_in else f"at {voice.moment(died.at)}"
    told = f"{name} died {how} {moment}, by rule {died.rule} ({title})."
    if (died.cause, origin.entry) == (REFEREE, died.origin):
        return f"{told} {words.opening(origin.by)} has the kill." if origin.by else told
    when = f", {format_duration(died.at - origin.at)} earlier" if died.at > origin.at else ""
    when = f", {began_in}" if began_in and began_in != died_in else when
    told += f" It goes back to {_named(origin)}{when}."
    if finished and finished not in (origin, felled):
        fell = "That" if felled == origin else felled and words.opening(_named(felled))
        ending = f"{_named(finished)} finished"
        return f"{told} {fell} felled {name}, and {ending} them." if fell else f"{told} {words.opening(ending)} {name}."
    if felled and felled != origin:
        return f"{told} {words.opening(_named(felled))} felled {name}{', and finished them' * (finished == felled)}."
    return told


def _named(blow: Origin) -> str:
    return f"{blow.what} in entry {blow.entry}"


def also_decisive(name: str, origin: Origin, search: Decisive, *, revived: bool) -> str:
    """Name the decisive blows other than the origin, as sentences to add to the summary."""
    entries, told = [str(entry) for entry in search.entries if entry != origin.entry], ""
    if entries:
        more = f", or {len(entries) - _MOST_NAMED} more" if entries[_MOST_NAMED:] else ""
        which = names.listing(entries[:_MOST_NAMED], "or") + more
        would = "would also" if origin.entry in search.entries else "would"
        told += f" {name} {would} {'have lived' if revived else 'be alive'} without the blow in entry {which}."
    if search.stopped_at:
        told += f" The search for decisive blows stopped at its limit, before it had tried entry {search.stopped_at}."
    return told
