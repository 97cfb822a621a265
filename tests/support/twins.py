"""Two campaigns that differ only in secrets, and in which the table sees the same things happen."""

import shlex
from contextlib import suppress

import msgspec

from ledger import Refused, events
from wounds.cli.root import parse

NPCS = ("Orc", "Witch", "Spy")  # the spy passes for a hero until the last entry
HEROES = ("Ann", "Bob")
NAMES = (*HEROES, *NPCS)
PLACES = ("head", "chest", "left-arm", "right-leg")


def casts(random):
    """Each twin's NPCs have numbers of their own, on a scale of their own."""

    def cast(scale):
        pick = random.randint
        npc = f"--hits-per-point {scale} --hits {12 * scale} --armor {scale}"
        return [
            "add Ann --st 20 --dx 12 --ma 10",
            "add Bob --hits 15 --medic-skill 70",
            f"add Orc --st {pick(12, 14)} --dx {pick(8, 15)} --ma {pick(6, 12)} {npc} --npc",
            f"add Witch --st {pick(40, 60)} --medic-skill {(15, 100)[scale % 2]} {npc} --npc",
            f"add Spy --st {pick(40, 60)} --dx {pick(8, 15)} {npc}",
        ]

    return cast(2), cast(3)


def step(random):
    """What to give each twin, as a function of its scale. Whatever it draws itself differs between them."""
    pick, secret = random.choice, random.randint
    hero, npc, name, at = pick(HEROES), pick(NPCS), pick(NAMES), pick(PLACES)
    points, kind, span = pick([1, 3, 6, 9, 12]), pick(["cut", "club", "jab"]), pick(["5s", "3m", "1h", "9h"])
    weighted = {
        lambda scale: [f"hit {hero} {at} {points} --type {kind} --by {npc} --note why{scale}"]: 3,
        lambda scale: [f"hit {npc} {at} {points * scale} --type {kind} --by {hero}"]: 5,
        lambda scale: [f"hit {npc} {at} 1d{scale}+{points * scale} --type {kind}"]: 2,
        lambda scale: [f"hit Orc left-arm {17 * scale} --save-roll {secret(2, 11)}"]: 1,
        lambda scale: [f"hazard disease {npc} intestinal --save-roll {secret(2, 11)}"]: 2,
        lambda scale: [f"hazard burn {npc} {at} {points * scale}"]: 1,
        lambda scale: [f"hazard radiation {npc} gamma {scale}"]: 1,
        lambda scale: [f"hit {hero} abdomen 1", f"treat {hero} abdomen --medic Witch --roll {scale - 1}"]: 3,
        lambda scale: [f"treat {npc} --medic Bob"]: 2,
        lambda scale: [f"heal {npc} {at} {points * scale}"]: 1,
        lambda scale: [f"edit {npc} --dx {secret(5, 15)}"]: 1,
        lambda scale: [f"tourniquet apply {name} left-arm --medic Bob"]: 1,
        lambda scale: [f"note plot{scale} --about {name} --secret"]: 1,
        lambda scale: [f"hit Witch head {secret(1, 9)} --by slip{scale}", "undo"]: 1,
        lambda scale: [f"hit Witch head {secret(1, 9)} --by slip{scale}", "amend {newest} note mended"]: 1,
        lambda scale: [f"wait {span}"]: 3,
        lambda scale: [f"rest {span}"]: 1,
        lambda scale: [f"miracle {name}"]: 2,
        lambda scale: ["session start"]: 1,
    }
    return random.choices(list(weighted), list(weighted.values()))[0]


def give(campaign, lines):
    for line in lines:
        request = parse(shlex.split(line.format(newest=campaign.newest())))
        campaign.execute(request.command, note=request.note)


def outline(event):
    """What the table sees of an event, worked out here and not by the code under test: all but the secret numbers."""
    data = msgspec.to_builtins(event)
    if isinstance(event, events.Noted) and event.secret:
        return "a secret note"
    if getattr(event, "who", None) in NPCS:
        seen = {key: value for key, value in data.items() if isinstance(value, str | bool) or key in ("at", "origin")}
        condition = getattr(event, "condition", None)
        return seen, getattr(condition, "name", None), getattr(condition, "location", None)
    if getattr(event, "medic", None) in NPCS:
        return data | {"roll": None}
    return data


def seen_at_the_table(campaign, first):
    happened = [outline(event) for it in campaign.story(positions=(first, 10**9)) for event in it.step.events]
    return happened, [(each.name, each.incapacitated) for each in campaign.state().cast()]


class LooksDifferent(Exception):
    pass


def play(twins, random, steps):
    """Only the steps that look the same in both are kept. The orc ends dead, and the spy an NPC."""
    for campaign, cast in zip(twins, casts(random), strict=True):
        give(campaign, cast)
    while steps:
        lines, first = step(random), next(twins[0].story(last=1)).position + 1
        with suppress(Refused, LooksDifferent), twins[0].transaction(), twins[1].transaction():
            for campaign, scale in zip(twins, (2, 3), strict=True):
                give(campaign, lines(scale))
            if seen_at_the_table(twins[0], first) != seen_at_the_table(twins[1], first):
                raise LooksDifferent
            steps -= 1
    for campaign, scale in zip(twins, (2, 3), strict=True):
        if "Orc" in campaign.state().playing:
            give(campaign, [f"hit Orc head 1d{scale}+{26 * scale}"])
        give(campaign, [*(["miracle Spy"] if campaign.character("Spy").death else []), "edit Spy --npc"])
