"""Each event as the referee reads it, arithmetic and all."""

from functools import singledispatch

from ledger import events, names
from ledger.facts import Sheet
from ledger.gametime import HOUR, MINUTE, format_duration, format_moment
from ledger.rules import bleeding, blood, infection, shock
from ledger.rules.stages import STAGED
from projections.narration import words
from projections.narration.words import part, plain

_HALVINGS = {"no-kit": "for having no kit", "no-doctors-kit": "for lack of a doctor's kit"}
CARE = {"first-aid": "first aid", "with-rest": "daily care with rest", "without-rest": "daily care without rest"}
_STOPPED_BY = {
    "clotting": "clots",
    "pressure": "is stopped by direct pressure",
    "cautery": "is ended by cautery",
    "tourniquet": "has ended under the tourniquet",
    "miracle": "is stopped by the miracle",
}
_ENDED_BY = {"time": "", "healing": " with healing", "cure": ", by the referee's word", "cpr": ", by CPR"}


@singledispatch
def sentence(event: events.Event) -> str:
    raise NotImplementedError(f"no sentence for {type(event).__name__}")


@sentence.register
def _(event: events.CampaignStarted) -> str:
    return f"The story begins: {event.name}."


@sentence.register
def _(event: events.HouseRulesChanged) -> str:
    changed = ", ".join(f"{key} = {value}" for key, value in event.changed.items())
    return f"House rules from now on: {changed}." if changed else "The house rules stay as they were."


@sentence.register
def _(event: events.SessionStarted) -> str:
    return f"A session begins: {event.title}." if event.title else "A session begins."


@sentence.register
def _(event: events.Noted) -> str:
    return f"{'Secret note' if event.secret else 'Note'}{f' on {event.about}' if event.about else ''}: {event.text}"


@sentence.register
def _(event: events.TimePassed) -> str:
    how = (" of rest" if event.resting else "") + (f" in {event.medic}'s care" if event.medic else "")
    ignored = f" No longer of any effect: {', '.join(event.ignored)}." if event.ignored else ""
    return f"{format_duration(event.seconds)}{how} gone by.{ignored}"


@sentence.register
def _(event: events.ClockStopped) -> str:
    left = format_duration(event.doom.at - event.at)
    return f"The clock stops here: {event.dying} is about to die of {words.cause(event.doom.cause)}, in {left}."


@sentence.register
def _(event: events.CharacterAdded) -> str:
    return f"{event.who} joins{' as an NPC' if event.sheet.npc else ''}: {describe_sheet(event.sheet)}."


@sentence.register
def _(event: events.SheetEdited) -> str:
    if not event.changed:
        return f"{event.who}'s sheet stays as it was."
    return f"{event.who}'s sheet changes: {describe_sheet(event.sheet, event.changed)}."


def describe_sheet(sheet: Sheet, fields: tuple[str, ...] = ()) -> str:
    """The named fields of a sheet, or else all that it has."""

    def by_location(numbers: dict[str, int]) -> str:
        each = [numbers.get(location, 0) for location in sheet.body]
        usual = max(each, key=each.count)
        others = ", ".join(f"{plain(at)} {n or 'none'}" for at, n in zip(sheet.body, each, strict=True) if n != usual)
        return others if others and not usual else f"{usual} ({others})" if others else str(usual)

    told = {
        "hits": f"base hits {by_location(sheet.hits)}",
        "st": f"ST {sheet.st}",
        "dx": f"DX {sheet.dx}",
        "ma": f"MA {sheet.ma}",
        "hits_per_point": f"{sheet.hits_per_point} hits a point",
        "armor": f"armour {by_location(sheet.armor)}",
        "medic_skill": f"medic skill {sheet.medic_skill}",
        "kit": {"none": "no kit", "basic": "a basic kit", "doctor": "a doctor's kit"}[sheet.kit],
        "npc": "an NPC" if sheet.npc else "not an NPC",
        "berserk": "berserk" if sheet.berserk else "not berserk",
        "lotus": "on flaming lotus" if sheet.lotus else "off flaming lotus",
    }
    had = [field for field in told if field != "npc" and getattr(sheet, "medic_skill" if field == "kit" else field)]
    return ", ".join(told[field] for field in fields or had)


@sentence.register
def _(event: events.RosterRowSkipped) -> str:
    return f"{event.who} is dead or retired, so that row of the roster is passed over."


@sentence.register
def _(event: events.Retired) -> str:
    return f"{event.who} leaves the story."


@sentence.register
def _(event: events.ActivitySet) -> str:
    return f"{event.who} is {event.activity} from now on."


def blow(event: events.Hit) -> str:
    """A hit without its numbers."""
    how = ", ".join(filter(None, [event.weapon and plain(event.weapon), event.type if event.type != "plain" else ""]))
    return f"{event.who} is hit in the {plain(event.location)}{f' by {event.by}' if event.by else ''}" + (
        f" ({how})" if how else ""
    )


def _damage(event: events.Hit | events.Damaged) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return dealt + (f", less {event.armor} for armour" if event.armor else "") + f"; {words.change(event)}"


def _points(event: events.Hit | events.Damaged) -> str:
    scaled = event.points and event.points != event.damage - event.before
    return f" That is {words.count(event.points or 0, 'point')}." if scaled else ""


@sentence.register
def _(event: events.Hit) -> str:
    text = f"{blow(event)}: {_damage(event)}."
    if event.points is None:
        return text + (" Without ST on the sheet, the type has no effect." if event.type != "plain" else "")
    return (
        text
        + _points(event)
        + (" A plain hit brings no bleeding or stun." if event.type == "plain" and event.points else "")
    )


@sentence.register
def _(event: events.Damaged) -> str:
    return f"{part(event)} is hurt by {event.source}: {_damage(event)}.{_points(event)}"


@sentence.register
def _(event: events.Strained) -> str:
    toll = event.damage - event.before
    if event.rule == "L8":
        return f"Being moved costs {part(event)} {toll} more damage: {words.change(event)}."
    return f"Activity costs {part(event)} {toll} more damage: {words.change(event)}. Fatigue is {event.fatigue}."


@sentence.register
def _(event: events.SeverityReassessed) -> str:
    return f"{part(event)}, at {event.damage} damage, now counts as {event.severity} rather than {event.was}."


def _healed(event: events.Mended, *fractions: str) -> str:
    kept = f"{words.amount(event.carried)} kept for next time" if event.carried else ""
    aside = "; ".join(filter(None, [*fractions, kept]))
    return f"{event.before - event.damage} healed, {words.change(event)}" + (f" ({aside})." if aside else ".")


def _brought(event: events.Treated | events.HealedNaturally) -> str:
    return f"plus {words.amount(event.brought)} kept from before" if event.brought else ""


@sentence.register
def _(event: events.Treated) -> str:
    halvings = "".join(f", halved {_HALVINGS.get(why, f'for a {event.was} wound')}" for why in event.halvings)
    nature = f"less {words.amount(event.nature)} that rest already gave" if event.nature else ""
    due = event.roll.value / 2 ** len(event.halvings) - event.nature + event.brought
    surplus = "only fresh damage heals" if event.damage and int(due) > event.before - event.damage else ""
    arithmetic = f"{words.rolled(event.roll)}{halvings}: {_healed(event, nature, _brought(event), surplus)}"
    return f"{event.medic} gives {part(event)} {CARE[event.care]}, {arithmetic}"


@sentence.register
def _(event: events.HealedNaturally) -> str:
    halved = f", halved for a {event.was} wound" if event.halved else ""
    gives = words.amount(event.amount * (1 + event.halved))
    return f"A day of rest gives {part(event)} {gives}{halved}: {_healed(event, _brought(event))}"


@sentence.register
def _(event: events.Healed) -> str:
    return f"The referee heals {part(event)}: {_healed(event)}"


@sentence.register
def _(event: events.BodyDamaged) -> str:
    dealt = f"{event.dealt} damage" + (f" ({words.rolled(event.roll)})" if event.roll else "")
    return f"{event.who}'s whole body is hurt by {event.source}: {dealt}; {words.count(event.total, 'point')} in all."


@sentence.register
def _(event: events.BodyHealed) -> str:
    by = "The referee" if event.rule == "G8" else "A day of rest"
    return f"{by} heals {event.points} of {event.who}'s whole-body damage, leaving {event.total}."


@sentence.register
def _(event: events.Infected) -> str:
    until = format_moment(event.until)
    return f"{part(event)} is infected: {infection.SIGNS}. Neither rest nor daily care heals it until {until}."


@sentence.register
def _(event: events.InfectionEnded) -> str:
    return f"The infection in {part(event)} {'is cured' if event.cured else 'has run its course'}."


@sentence.register
def _(event: events.BleedingStarted) -> str:
    if event.kind != event.bleeding:
        return f"{part(event)} has new {event.kind} bleeding, on top of the {event.bleeding}."
    return f"{part(event)} has {event.kind} bleeding: {bleeding.SIGNS[event.kind]}."


@sentence.register
def _(event: events.BleedingStopped) -> str:
    by = f" from {event.medic}" if event.medic else ""
    return f"The {event.was} bleeding in {part(event)} {_STOPPED_BY[event.by]}{by}."


@sentence.register
def _(event: events.TourniquetApplied) -> str:
    return f"{event.medic} puts a tourniquet on {part(event)}."


@sentence.register
def _(event: events.TourniquetAdjusted) -> str:
    return f"{event.medic} adjusts the tourniquet on {part(event)}."


@sentence.register
def _(event: events.TourniquetFellOverdue) -> str:
    return f"The tourniquet on {part(event)} is overdue for adjusting."


@sentence.register
def _(event: events.TourniquetReprieved) -> str:
    return f"By the new house rule, the tourniquet on {part(event)} is not overdue yet."


@sentence.register
def _(event: events.TourniquetRemoved) -> str:
    return f"The tourniquet comes off {part(event)}{f', by the hand of {event.medic}' if event.medic else ''}."


@sentence.register
def _(event: events.BloodFlowChanged) -> str:
    lost, rate = event.blood.value / event.blood.scale, event.blood.rate / event.blood.scale
    so_far = f", with {words.percent(lost)} gone" if lost else ""
    if not rate:
        return f"{event.who} is losing no more blood{so_far}."
    pace = f"{words.percent(rate * MINUTE)} a minute" if rate * MINUTE >= 1 else f"{words.percent(rate * HOUR)} an hour"
    return f"{event.who} is losing blood at {pace}{so_far}."


@sentence.register
def _(event: events.BloodRestored) -> str:
    missing = words.percent(event.blood.value / event.blood.scale)
    return f"{event.who} regains {words.percent(event.percent)} of their blood; {missing} is still missing."


@sentence.register
def _(event: events.BloodSignsChanged) -> str:
    sign = f"{plain(event.sign)} ({blood.SIGNS[event.sign]})" if event.sign else "it no longer shows"
    return (
        f"{event.who} is down {words.percent(event.lost)} of their blood: {sign}{f', MA {event.ma}' * bool(event.ma)}."
    )


@sentence.register
def _(event: events.RestBegan) -> str:
    return f"{event.who} rests."


@sentence.register
def _(event: events.RestPaused) -> str:
    return f"{event.who} is active, with {format_duration(event.rest.value)} of rest on the count."


@sentence.register
def _(event: events.RestBroken) -> str:
    return f"{event.who}'s rest count goes back to 0: {'new damage' if event.by_damage else 'active too long'}."


@sentence.register
def _(event: events.Rested) -> str:
    cleared = f", which clears {event.fatigue} fatigue" if event.fatigue else ""
    return f"{event.who} completes day {event.day} of rest{cleared}."


@sentence.register
def _(event: events.StrainCounted) -> str:
    moves = "counts on from" if event.strain.rate else "pauses at"
    return f"{event.who}'s strain {moves} {format_duration(event.strain.value)}."


@sentence.register
def _(event: events.SaveRolled) -> str:
    return f"{save(event)}: {words.rolled(event.roll)}, against ST {event.st}."


def save(event: events.SaveRolled) -> str:
    """A save without its numbers."""
    return f"{event.who} {'saves' if event.saved else 'fails to save'} against {event.against}"


@sentence.register
def _(event: events.HarmAvoided) -> str:
    return f"{event.who} is spared {event.harm}, thanks to {event.thanks_to}."


def condition_began(event: events.ConditionBegan, *, numbers: bool) -> str:
    held = event.condition
    subject = f"{event.who}'s {plain(held.location)}" if held.location else event.who
    lasting = f", for {format_duration(held.until - event.at)}" if held.until and numbers else ""
    chosen = f" ({words.rolled(event.roll)})" if event.roll and numbers else ""
    return f"{subject}: {words.condition(held, numbers=numbers)}{chosen}{lasting}; {words.signs(held)}."


@sentence.register
def _(event: events.ConditionBegan) -> str:
    return condition_began(event, numbers=True)


@sentence.register
def _(event: events.ConditionEnded) -> str:
    held = event.condition
    subject = f"{event.who}'s {plain(held.location)}" if held.location else event.who
    helper = f" from {event.helper}" if event.helper else ""
    return f"{subject}: {plain(held.name)} ends{_ENDED_BY.get(event.by, f', by a {event.by}')}{helper}."


@sentence.register
def _(event: events.StageSet) -> str:
    if not event.stage.number:
        return f"{event.who}: {event.condition} ends."
    rising = (
        f" It rises every {format_duration(event.stage.every)}."
        if event.stage.every and event.stage.number < len(STAGED[event.condition].rungs)
        else ""
    )
    return f"{event.who} is at {words.stage(event.condition, event.stage.number)}.{rising}"


@sentence.register
def _(event: events.WoundLeftUnchecked) -> str:
    why = "has a puncture that did not bleed clean" if event.wound.points else "is open to infection"
    return f"{event.who}'s {plain(event.wound.location)} {why}: it goes to the night check."


@sentence.register
def _(event: events.NightChecked) -> str:
    if event.result is None:
        return f"The night check comes for {event.who}."
    jabs = " + ".join(str(jab.points) for jab in event.jabs)
    verdict = ", so nothing festers" if event.result >= 0 else ""
    return f"The night check for {event.who}: {event.against} less jabs of {jabs} is {event.result}{verdict}."


@sentence.register
def _(event: events.ShockChanged) -> str:
    if event.shock is None:
        return f"{event.who} is out of shock, at ST {event.st}."
    return f"{event.who} is in shock at ST {event.st}, {plain(event.shock)}: {shock.SIGNS[event.shock]}."


@sentence.register
def _(event: events.ShockDeepened) -> str:
    return f"{event.who}'s untended shock costs 1 more whole-body damage, {event.total} in all."


@sentence.register
def _(event: events.Stabilized) -> str:
    return f"{event.who} is stabilised{f' by {event.medic}' if event.medic else ''}."


@sentence.register
def _(event: events.Destabilized) -> str:
    return f"{event.who} is no longer stabilised."


@sentence.register
def _(event: events.FellUnconscious) -> str:
    return f"{event.who} falls unconscious, from {event.reason}."


@sentence.register
def _(event: events.Woke) -> str:
    return f"{event.who} comes round."


@sentence.register
def _(event: events.Died) -> str:
    where = f" ({plain(event.location)})" if event.location else ""
    return f"{event.who} dies {words.dying(event.cause)}{where}."


@sentence.register
def _(event: events.MiracleWorked) -> str:
    return f"A miracle {'brings' if event.revived else 'comes to'} {event.who}{' back to life' * event.revived}."


def _entries(numbers: tuple[int, ...]) -> str:
    return f"{'Entry' if len(numbers) == 1 else 'Entries'} {names.listing([str(n) for n in sorted(numbers)])}"


@sentence.register
def _(event: events.Undone) -> str:
    return f"{_entries(event.entries)} undone."


@sentence.register
def _(event: events.Redone) -> str:
    return f"{_entries(event.entries)} restored."


@sentence.register
def _(event: events.Amended) -> str:
    return f"Entry {event.entry} amended."


@sentence.register
def _(event: events.Inserted) -> str:
    return f"Inserted after entry {event.entry}." if event.time is None else f"Inserted at {format_moment(event.time)}."


@sentence.register
def _(event: events.Retracted) -> str:
    return f"Entry {event.entry} retracted."
