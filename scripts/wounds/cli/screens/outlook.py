"""`outlook`."""

from projections import Outlook, Plan, Spread
from projections.narration import words
from wounds.cli.terminal import say, say_table

_COLUMNS = 24
_KITS = {None: "", "none": ", no kit", "basic": "", "doctor": ", doctor's kit"}


def show_outlook(outlook: Outlook) -> None:
    if not outlook.characters:
        say("Nobody in the party is hurt or in danger.")
        return
    plans = [outlook, *outlook.alternatives]
    spreads = (each.healed_days for plan in plans for each in plan.characters.values())
    longest = max((day for it in spreads for day in (it.low, it.median, it.high) if day), default=1)
    for name in outlook.characters:
        say((name, "title"))
        rows = [("resting with", "dies", "can act", "whole", f"now{f'{longest:g} days':>{_COLUMNS - 3}}")]
        for plan in plans:
            each = plan.characters[name]
            days = _in_words(each.able_days), _in_words(each.healed_days), _drawn(each.healed_days, longest)
            rows.append((_label(plan), f"{each.dies:.0%}", *days))
        say_table(rows, indent="  ")
        say()
    counts = ", ".join(words.count(plan.replays, "replay") for plan in plans)
    say((f"The median, and the range of 8 in 10; from {counts}. With no dice to throw, one is enough.", "faint"))


def _label(plan: Plan) -> str:
    return f"{plan.medic}{_KITS[plan.kit]}" if plan.medic else "no medic"


def _in_words(spread: Spread) -> str:
    if spread.median is None:
        return "never" if spread.low is None else f"seldom (from {spread.low:g} days)"
    usual = f"{spread.median:g} {'day' if spread.median == 1 else 'days'}" if spread.median else "now"
    if spread.low == spread.high:
        return usual
    return f"{usual} ({spread.low:g} to {'never' if spread.high is None else format(spread.high, 'g')})"


def _drawn(spread: Spread, longest: float) -> str:
    low, median, high = (
        _COLUMNS if days is None else round(days / longest * (_COLUMNS - 1))
        for days in (spread.low, spread.median, spread.high)
    )
    return "".join("●" if at == median else "━" if low <= at <= high else "·" for at in range(_COLUMNS))
