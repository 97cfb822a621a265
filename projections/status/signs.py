"""What ails a character, in words to be read aloud."""

from ledger import Character, HouseRules, rulebook
from ledger.state import Location
from ledger.values.gametime import Seconds, format_duration
from projections.narration import words
from projections.narration.words import plain


def penalties(character: Character, rules: HouseRules) -> list[str]:
    """`DX 9 = 12, -2 reeling, -1 swollen left arm`."""
    if character.death:
        return []
    sheet = character.sheet
    st = [(-character.cost(at), plain(at.name)) for at in character.locations.values() if at.damage]
    dx = [
        (
            held.dx,
            " ".join([rulebook.kind_of(held).adjective or plain(held.name), plain(held.location or "")]).strip(),
        )
        for held in sorted(character.conditions, key=lambda held: held.dx)
    ]
    explained = []
    for label, left, full, costs in (
        ("ST", character.st, sheet.st, [*st, (-character.body_damage, "whole body")]),
        ("DX", character.dx, sheet.dx, dx),
        ("MA", rulebook.ma_left(character, rules), sheet.ma, rulebook.ma_penalties(character, rules)),
    ):
        if full is not None and any(cost for cost, _ in costs):
            explained.append(", ".join([f"{label} {left} = {full}", *(f"{cost} {why}" for cost, why in costs if cost)]))
    return explained


def of_the_body(character: Character, stage: str | None, now: Seconds, rules: HouseRules) -> list[str]:
    if character.death:
        return []
    signs = [f"shock, {plain(stage)}: {rulebook.SIGNS['shock'][stage]}"] if stage else []
    if character.blood_sign and character.blood_sign != stage:
        signs.append(f"{plain(character.blood_sign)}: {rulebook.SIGNS['blood'][character.blood_sign]}")
    signs += _condition_signs(character, None, now, rules)
    signs += [words.stage(name, each.number) for name, each in character.stages.items()]
    if character.night:
        places = ", ".join(dict.fromkeys(plain(wound.location) for wound in character.night.wounds))
        signs.append(f"a night check is coming, for: {places}")
    return signs


def of_a_location(character: Character, location: Location, now: Seconds, rules: HouseRules) -> list[str]:
    if character.death:  # what was done to the body still shows, but nothing runs its course any more
        return [words.condition(held, numbers=False) for held in character.conditions if held.location == location.name]
    signs = []
    if location.bleeding != "none":
        held = location.tourniquet != "none"
        signs.append(
            f"{location.bleeding} bleeding"
            + (", held" if held else f": {rulebook.SIGNS['bleeding'][location.bleeding]}")
        )
    if location.tourniquet != "none":
        signs.append(f"tourniquet {location.tourniquet}, unadjusted for {format_duration(now - location.adjusted_at)}")
    if location.infection != "clean":
        left = format_duration((location.infected_until or now) - now)
        signs.append(f"infected for {left} more: {rulebook.SIGNS['infection'][location.infection]}")
    return (
        signs
        + _condition_signs(character, location.name, now, rules)
        + (["no first aid yet"] if location.fresh else [])
    )


def _condition_signs(character: Character, location: str | None, now: Seconds, rules: HouseRules) -> list[str]:
    signs = []
    for held in character.conditions:
        if held.location == location:
            left = f" for {format_duration(held.until - now)}" if held.until else ""
            if (least := rulebook.not_before(rules, held)) > now:
                left = f" for {format_duration(least - now)} or more"
            signs.append(f"{words.condition(held)}{left}: {words.signs(held)}")
    return signs
