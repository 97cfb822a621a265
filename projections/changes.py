"""How everyone ends up differently after a change to the past, found by comparing two worlds."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from typing import Literal

from msgspec import Struct

from ledger import Character, Death, World, forecast
from ledger.engine.telling import Voice
from ledger.model import names, words
from ledger.model.commands.spelling import quoted
from ledger.model.description import Gauge, named
from ledger.model.names import plain
from projections.status import numbers


class Change(Struct, frozen=True, gc=False):
    """One way in which the story is now different. `was` and `now` are the sentences that an entry lost and gained."""

    kind: Literal[
        "dies",
        "still-dies",
        "lives",
        "differs",
        "revealed",
        "set-aside",
        "restored",
        "entry",
        "dropped",
        "care",
        "skipped",
        "rolled",
        "masked",
        "moved",
        "targets",
        "label",
        "stayed",
        "effect",
        "turns",
        "throw",
    ]
    text: str
    entry: int | None = None
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()


def outcomes(before: World, after: World, corrected: Collection[str] = ()) -> Iterator[Change]:
    """Yield the differences between two worlds, which must both include their dead.

    `corrected` names the characters whose own entries were changed.
    """
    old, new = ({each.names[0]: each for each in side.cast()} for side in (before, after))
    voice, moment = after.voice, after.voice.moment
    if before.clock != after.clock:
        yield Change("differs", f"The clock is at {moment(after.clock)}, not {moment(before.clock)}.")
    if (was_at := _point(before)) != (is_at := _point(after)):
        instead = f", not {was_at}" if was_at else ""
        yield Change("differs", f"It is now {is_at}{instead}." if is_at else "No fight is running now.")
    yield from _newly_known(old, new)
    yield from newly_masked(before, after)
    for key, either in (old | new).items():
        was, now, name = old.get(key), new.get(key), either.name
        if was is None or now is None:
            yield Change("differs", f"{name} is {'no longer ' if now is None else ''}in the story.")
            continue
        if now.name != was.name:
            yield Change("differs", f"{was.name} is now called {name}.")
        if (now.deaths, now.death) != (was.deaths, was.death):
            yield from deaths_changed(was.deaths, was.death, now, voice)
        elif now.death and any(each in corrected for each in (*was.names, *now.names)):
            yield Change("still-dies", f"{name} still dies {voice.dying(now.death.cause)}, at {moment(now.death.at)}.")
        elif was == now and before.clock == after.clock and before.rules == after.rules:
            continue
        elif forecast(before, was.name) and not forecast(after, name):
            yield Change("lives", f"{name} is out of danger.")
        if differences := list(_differences(_shown(before, was), _shown(after, now))):
            yield Change("differs", f"{name}: {'; '.join(differences)}.")


def _point(world: World) -> str:
    if (fight := world.fight) is None:
        return ""
    return f"{fight.turn}'s turn in round {fight.round}" if fight.turn else f"round {fight.round} of a fight"


def _newly_known(old: dict[str, Character], new: dict[str, Character]) -> Iterator[Change]:
    """Yield a change for each secret that the referee has revealed to the players by a change to the past."""
    pairs = [(old[key], now) for key, now in new.items() if key in old]
    if seen := [now.name for was, now in pairs if was.sheet.hidden and not now.sheet.hidden]:
        yield Change("revealed", f"The players now know of {names.listing(seen)}.")
    if bared := [now.name for was, now in pairs if was.sheet.npc and not now.sheet.npc]:
        yield Change("revealed", f"The players now see the numbers of {names.listing(bared)}.")
    for was, now in pairs:
        if was.public_names and (bare := [it for it in now.public_names if it in set(was.names) - {*was.public_names}]):
            yield Change("revealed", f"The players now know of the name {names.listing(bare)}.")


def newly_masked(before: World, after: World) -> Iterator[Change]:
    """Tell which secrets are now kept by a mask alone, and how the referee can give them up."""
    strays: dict[str, None] = {}
    for mask in after.masks:
        bearer = after.ever_named(mask.name)
        if mask in before.masks and bool(bearer) == bool(before.ever_named(mask.name)):
            continue
        if bearer is None:
            strays[mask.name] = None
        elif mask.alias:
            until = f"`edit {quoted(bearer.name)} --alias none`"
            yield Change("masked", f"The players still know {bearer.name} as {bearer.sheet.alias}, until {until}.")
        else:
            yield Change(
                "masked", f"{bearer.name} stays hidden from the players, until `reveal {quoted(bearer.name)}`."
            )
    if len(strays) > 1:
        yield Change(
            "masked", f"The names {names.listing(list(strays))} stay masked for the players, until you `reveal` each."
        )
    elif strays:
        (name,) = strays
        yield Change("masked", f"The name {name} stays masked for the players, until `reveal {quoted(name)}`.")


def deaths_changed(deaths: Iterable[Death], last: Death | None, now: Character, voice: Voice) -> Iterator[Change]:
    """Tell of each death that is new, gone or moved, even if a miracle has undone it.

    The character had these `deaths` before, and was still dead of the `last`.
    """

    def how(death: Death) -> str:
        return f"{voice.dying(death.cause)}, at {voice.moment(death.at)}"

    had, has = Counter(deaths), Counter(now.deaths)
    lost, gained = list((had - has).elements()), list((has - had).elements())
    if not (lost or gained) and last != now.death:  # only a miracle has come or gone
        lost, gained = [last] if last else [], [now.death] if now.death else []
    for old, new in zip_longest(lost, gained):
        if new:
            instead = f", not at {voice.moment(old.at)}" if old and old.at != new.at else ""
            undone = "" if new == now.death else ", and a later miracle undoes that"
            yield Change("dies", f"{now.name} now dies {how(new)}{instead}{undone}.")
        elif old == last:
            yield Change("lives", f"{now.name} no longer dies{' again' if now.death else ''}.")
        else:
            yield Change("lives", f"{now.name} no longer dies {how(old)}.")


def pools_moved(before: World, after: World, edited: Iterable[str]) -> Iterator[Change]:
    """Tell how new sheets moved these characters' pools, which no event of its own does."""
    for name in edited:
        if (was := before.playing.get(name)) and (now := after.playing.get(name)):
            old, new = _gauges(before, was), _gauges(after, now)
            if moved := [f"{key} {it} (was {old[key]})" for key, it in new.items() if old.get(key, it) != it]:
                yield Change("differs", f"{name}: {'; '.join(moved)}.")


def _gauges(world: World, character: Character) -> dict[str, str]:
    shown = numbers(world, character)
    local = {f"the {plain(name)}": at.gauge for name, at in shown.locations.items() if at.gauge}
    return {each.name: _amount(each) for each in shown.gauges} | {
        where: f"{gauge.value:g} {gauge.name}" for where, gauge in local.items()
    }


def _amount(gauge: Gauge) -> str:
    return words.percent(gauge.value) if gauge.unit == "%" else f"{gauge.value:g}"


def _shown(world: World, character: Character) -> dict[str, str]:
    """Return a character's state as short phrases, keyed by gauge, by location or by "conditions"."""
    shown = numbers(world, character)
    told = {each.name: _amount(each) for each in shown.gauges}
    told["conditions"] = ", ".join(named(shown.marks)) or "none"
    for name, at in shown.locations.items():
        amount = f"{at.gauge.value:g} {at.gauge.name}" if at.gauge else at.state
        told[f"the {plain(name)}"] = " + ".join([amount, *named(at.marks)])
    return told


def _differences(was: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for what in now | was:
        old, new = was.get(what, "none"), now.get(what, "none")
        if old != new and {old, new} != {"none", "0"}:  # a gauge that is shown only now and then
            yield f"{what} {new} (was {old})"
