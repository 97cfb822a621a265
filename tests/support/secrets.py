"""A campaign in which everything that players must not learn is marked."""

import shlex

from wounds.cli.root import parse

SEED = 918273645
STORY = (
    "add Ida --st 20",
    "add Jon --st 20",
    "add Doc --st 9 --medic-skill 50",
    "add Orc --st 7717 --dx 7718 --ma 7719 --armor 1771 --npc --medic-skill 77",
    "session start",
    "note SECRET-NOTE --about Ida --secret",
    "note 'The orc limps' --about Orc",
    "hit Orc chest 5552 --type club --by Ida --save-roll 4 --note SECRET-REMARK",
    "hit Ida head 1 --by SECRET-UNDONE",
    "undo",
    "hit Ida left-arm 8 --type cut --by SECRET-AMENDED",
    "amend 12 hit Ida left-arm 9 --type cut --by Orc --note SECRET-REASON",
    "wait 10m",
    "hit Jon left-leg 8 --type cut --by Orc",
)
# The seed, the orc's numbers and wound, the notes, Ida's chances, and Jon's doom with its moment.
MARKS = (
    str(SEED),
    "7717",
    "7718",
    "7719",
    "1771",
    "5552",
    "3781",
    "SECRET",
    "cauterize Ida",
    "cauterize Jon",
    '"command":"cauterize"',
    "Cautery",
    "doom",
    "1029",
    "--type",
)


def leaks(text):
    return [mark for mark in MARKS if mark in text]


def plant(campaign):
    for line in STORY:
        request = parse(shlex.split(line))
        campaign.execute(request.command, note=request.note)
