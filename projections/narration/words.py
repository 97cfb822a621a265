"""Small phrases that the sentences share."""

from ledger import events, rulebook
from ledger.values.facts import Condition, Roll
from ledger.values.gametime import format_duration
from ledger.values.names import plain as plain

_EIGHTHS = ("", "⅛", "¼", "⅜", "½", "⅝", "¾", "⅞")
_SOURCES = {"table": " at the table", "random": "", "low": " (dice set low)", "high": " (dice set high)"}


def part(event: events.LocationEvent) -> str:
    return f"{event.who}'s {plain(event.location)}"


def opening(doer: str) -> str:
    return doer[0].upper() + doer[1:]


def cause(name: str) -> str:
    return rulebook.cause(name).words or plain(name)


def dying(name: str) -> str:
    """`of blood loss`."""
    return f"{'by' if name == rulebook.REFEREE else 'of'} {cause(name)}"


def amount(value: float) -> str:
    """A whole number of eighths, as `1½`."""
    whole, eighths = divmod(round(value * 8), 8)
    return f"{whole if whole or not eighths else ''}{_EIGHTHS[eighths]}"


def percent(value: float) -> str:
    return f"{value:.2g}%" if 0 < value < 1 else f"{round(value, 1):g}%"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def rolled(roll: Roll) -> str:
    return f"rolled {roll.value} on {roll.dice}"


def roll_name(event: events.Event, roll: Roll) -> str:
    if isinstance(event, events.DurationRolled):
        return opening(event.what)
    if isinstance(event, events.SaveRolled):
        return f"The save against {event.against}"
    return rulebook.rule(roll.rule).roll


def roughly(seconds: int) -> str:
    """In its largest unit, or two where that alone would be too rough: `7m`, `1h 52m`."""
    parts = format_duration(seconds).split()
    return " ".join(parts[: 1 if int(parts[0][:-1]) >= 5 else 2])


def thrown(roll: Roll) -> str:
    """A roll with where it came from."""
    return rolled(roll) + _SOURCES[roll.source]


def change(event: events.DamageChanged) -> str:
    """`25 to 23, now minor`."""
    if event.before == event.damage:
        return f"still {event.damage}"
    return f"{event.before} to {event.damage}" + (f", now {event.severity}" if event.severity != event.was else "")


def condition(held: Condition, *, numbers: bool = True) -> str:
    """A condition's name with its particulars: `fracture (3 broken ribs)`."""
    ma = rulebook.kind_of(held).ma
    costs = [
        count(held.ribs, "broken rib") if held.ribs else "",
        f"DX {held.dx}" if held.dx else "",
        f"MA {ma}" if ma else "",
    ]
    if (course := held.course) and course.every and (course.damage or course.heals):
        does = f"{course.damage} damage" if course.damage else f"heals {course.heals}"
        costs.append(f"{does} every {format_duration(course.every)}")
    particulars = ", ".join(filter(None, [held.detail, *(costs if numbers else [])]))
    return plain(held.name) + (f" ({particulars})" if particulars else "")


def signs(held: Condition) -> str:
    return rulebook.kind_of(held).signs


def stage(name: str, number: int) -> str:
    rung = rulebook.rung_of(name, number)  # none for a missing plug-in's
    return f"{name} stage {number}" + (f", {plain(rung.name)}: {rung.signs}" if rung else "")
