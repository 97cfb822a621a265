"""Commands that move the clock, or say how it is spent."""

from typing import Annotated, Any

from msgspec import Meta, field, structs

from ledger.model.commands.base import Command, Name, Rolling, Word, Words, argument, option
from ledger.model.facts import Activity
from ledger.model.gametime import LONGEST_SPAN, TURN, Seconds, format_duration, parse_duration

NOW = "now"


class Span(Rolling, frozen=True, forbid_unknown_fields=False):
    """What `wait` and `rest` share. A game may add options, and a stored one that the game lacks is passed over."""

    duration: Annotated[
        Word | None, argument("How long: 90s, 1h30m, 7d, 3 turns, or dice as in 1d6 hours.", "DURATION", "duration")
    ] = None
    moved: Annotated[
        Words, option("Someone who is carried or carted along. May be repeated.", "NAME", "character")
    ] = ()
    travel: Annotated[bool, option("Move whoever is or falls unconscious.")] = False
    medic: Annotated[Word | None, option("A medic who attends everyone but NPCs.", "NAME", "character")] = None
    stop_before_death: Annotated[bool, option("Stop one turn before anyone but an NPC dies.")] = False
    medics: Annotated[
        Words, option("More medics. The most skilled who is able acts.", "NAME", "character", flag="--medic")
    ] = ()
    until: Annotated[
        Word | None,
        option("In place of a duration: the next such time, as 07:00, or a whole moment.", "TIME", "moment"),
    ] = None

    @property
    def attending(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, [self.medic, *self.medics])))

    def as_rest(self) -> "Rest":
        return self if isinstance(self, Rest) else Rest(**structs.asdict(self))


class Wait(Span, frozen=True, tag="wait"):
    """Let time pass, with everyone at their standing activity."""

    example = "wait 1h30m --stop-before-death"


class Rest(Span, frozen=True, tag="rest"):
    """Let time pass, with everyone resting. A game may name some lengths of rest, such as `short` and `long`."""

    example = "rest 7d --medic Merv"
    except_: Annotated[Words, option("Someone who stays active. May be repeated.", "NAME", "character")] = field(
        default=(), name="except"
    )
    until_healed: Annotated[bool, option("In place of a duration: until nobody in the party has any damage.")] = False


class Turn(Rolling, frozen=True, tag="turn"):
    """Wait some turns or, in a fight, whole rounds. The game and its house rules say how long one is."""

    example = "turn 3"
    count: Annotated[int, Meta(ge=1, le=LONGEST_SPAN), argument("How many; 1 if left out.")] = 1
    each: Annotated[
        Word | None, option("The length of each, in the place of the house rule's.", "DURATION", "duration")
    ] = None


class SetActivity(Command, frozen=True, tag="activity"):
    """Set what a character does during `wait`."""

    by_players = "own"
    example = "activity Peter resting"
    name: Name
    activity: Annotated[Activity, argument("The standing activity.")]


def as_span(command: Command) -> Span | None:
    """Return the command as a `wait` or a `rest`, or None if it does not move the clock."""
    if isinstance(command, Turn):
        each = parse_duration(command.each) if command.each else TURN  # as it is stored: see `resolve`
        return Wait(format_duration(command.count * each, gap=""), throw=command.throw)
    return command if isinstance(command, Span) else None


def length(span: Span) -> Seconds:
    # A span that stopped at once before a death is stored with a length of 0.
    return parse_duration(span.duration or "0s", least=0)


def lasting(command: Command, seconds: Seconds) -> Span:
    """Return a command that moves the clock as a span of another length."""
    span = as_span(command)
    assert span
    return structs.replace(span, duration=format_duration(seconds, gap=""))


def together(ours: Span, theirs: Span) -> Span:
    """Return one span for two that share the same time, with the length of the first. Nobody loses rest or a medic."""
    medics, moved = (tuple(dict.fromkeys(it)) for it in (ours.attending + theirs.attending, ours.moved + theirs.moved))
    both: dict[str, Any] = {key: it for span in (theirs, ours) for key, it in structs.asdict(span).items() if it}
    both |= {"duration": ours.duration, "moved": moved, "medic": next(iter(medics), None), "medics": medics[1:]}
    if not (rests := [it for it in (ours, theirs) if isinstance(it, Rest)]):
        return structs.replace(theirs if isinstance(theirs, type(ours)) else ours, **both)
    active = tuple(name for name in rests[0].except_ if name in rests[-1].except_)
    return structs.replace(rests[0], **both | {"except_": active})
