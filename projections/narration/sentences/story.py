"""Sentences about the campaign, its cast and its clock."""

from ledger import events
from ledger.values import names
from ledger.values.facts import Sheet
from ledger.values.gametime import format_duration
from projections.narration import words
from projections.narration.sentences.dispatch import sentence
from projections.narration.words import plain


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
    medics = names.listing(list(dict.fromkeys(filter(None, [event.medic, *event.medics]))))
    how = (" of rest" if event.resting else "") + (f" in {medics}'s care" if medics else "")
    ignored = f" No longer of any effect: {', '.join(event.ignored)}." if event.ignored else ""
    rolled = f" ({words.rolled(event.roll)})" if event.roll else ""
    return f"{format_duration(event.seconds)}{how} gone by{rolled}.{ignored}"


@sentence.register
def _(event: events.ClockStopped) -> str:
    left = format_duration(event.doom.at - event.at)
    return f"The clock stops here: {event.dying} is about to die of {words.cause(event.doom.cause)}, in {left}."


@sentence.register
def _(event: events.CharacterAdded) -> str:
    joins = f"{event.who} joins{' as an NPC' if event.sheet.npc else ''}: {describe_sheet(event.sheet)}."
    return joins + _without_base_hits(event.sheet)


def _without_base_hits(sheet: Sheet) -> str:
    lacking = [plain(location) for location in sheet.body if location not in sheet.hits]
    if not (sheet.hits and lacking):
        return ""
    follows = "counts only against ST" if sheet.st else "never disables or kills"
    return (
        f" There are no base hits for the {names.listing(lacking)}:"
        f" damage there is never worse than wounded, and {follows}."
    )


@sentence.register
def _(event: events.SheetEdited) -> str:
    if not event.changed:
        return f"{event.who}'s sheet stays as it was."
    lacking = _without_base_hits(event.sheet) if "hits" in event.changed else ""
    return f"{event.who}'s sheet changes: {describe_sheet(event.sheet, event.changed)}.{lacking}"


@sentence.register
def _(event: events.SuppliesUsed) -> str:
    if event.left:
        return f"{event.who}'s kit has supplies for {words.count(event.left, 'more treatment')}."
    return f"{event.who} has used the last of the supplies, and now works with no kit."


@sentence.register
def _(event: events.Renamed) -> str:
    return f"{event.who} is now called {event.name}."


@sentence.register
def _(event: events.Revealed) -> str:
    return f"{event.who} is revealed."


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
        "mook": "a mook" if sheet.mook else "not a mook",
        "hidden": "hidden from the players" if sheet.hidden else "not hidden",
        "bloodless": "bloodless" if sheet.bloodless else "not bloodless",
        "size": f"size {sheet.size}",
        "supplies": f"supplies for {words.count(sheet.supplies or 0, 'treatment')}",
    }
    blank = Sheet(sheet.body)
    had = [field for field in told if field != "npc" and getattr(sheet, field) != getattr(blank, field)]
    if sheet.medic_skill and "kit" not in had:
        had.insert(had.index("medic_skill") + 1, "kit")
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
