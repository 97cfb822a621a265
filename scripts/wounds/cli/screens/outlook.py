"""The terminal output of `outlook`."""

from math import ceil

from ledger.model import names, words
from projections import Outlook
from projections.lookahead.outlook import Plan, Spread
from wounds.cli.terminal import say, say_table

_COLUMNS = 24
_KITS = {None: "", "none": ", no kit", "basic": "", "doctor": ", doctor's kit"}


def show_outlook(outlook: Outlook) -> None:
    if not outlook.characters:
        say("Nobody in the party is hurt or in danger.")
        return
    plans = [outlook, *outlook.alternatives]
    spreads = (each.healed_days for plan in plans for each in plan.characters.values())
    days = [day for it in spreads for day in (it.low, it.median, it.high)]
    longest = ceil(max(filter(None, days), default=1) * (1.25 if None in days else 1))  # with room for "never"
    for name in outlook.characters:
        say((name, "title"))
        rows = [("resting with", "dies", "can act", "whole", "now" + words.count(longest, "day").rjust(_COLUMNS - 3))]
        for plan in plans:
            each = plan.characters[name]
            times = _in_words(each.able_days), _in_words(each.healed_days), _drawn(each.healed_days, longest)
            rows.append((_label(plan), f"{each.dies:.0%}", *times))
        say_table(rows, indent="  ")
        say()
    counts = names.listing([f"{plan.replays:,}" for plan in plans])
    aside = " One is enough where no die is thrown." if any(plan.replays == 1 for plan in plans) else ""
    say((f"The median, and the range of 8 in 10. Replays, row by row: {counts}.{aside}", "faint"))


def _label(plan: Plan) -> str:
    return f"{plan.medic}{_KITS[plan.kit]}" if plan.medic else "no medic"


def _in_words(spread: Spread) -> str:
    unit, in_a_day = ("hour", 24) if 0 < (spread.high or spread.median or 0) < 1 else ("day", 1)
    low, median, high = (_whole(days, in_a_day) for days in (spread.low, spread.median, spread.high))
    if median is None:
        return "never" if low is None else "seldom"
    usual = words.count(median, unit) if median else "now"
    return f"{usual}, or never" if high is None else usual if low == high else f"{usual} ({low} to {high})"


def _whole(days: float | None, in_a_day: int) -> int | None:
    """Round up to whole units. The days have two decimals, which must not add an hour."""
    return None if days is None else ceil(max(0, days - 0.005) * in_a_day)


def _drawn(spread: Spread, longest: float) -> str:
    low, median, high = (
        _COLUMNS if days is None else round(days / longest * (_COLUMNS - 1))
        for days in (spread.low, spread.median, spread.high)
    )
    return "".join("●" if at == median else "━" if low <= at <= high else "·" for at in range(_COLUMNS))
