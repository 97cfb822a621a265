"""A fight, a death and its rescue, as lines: each with something that its answer must say."""

FIGHT = (
    ("add Ann --st 12", "Ann joins"),
    ("add Merv --hits 20 --medic-skill 80", "Merv joins"),
    ("add Orc --st 8 --mook --count 3", "Orc3 join as NPCs"),
    ("hit Orc1..2 chest 9 --weapon sword --by Ann", "both die"),
    ("hit ann la 9 --weapon sword --by Orc3", "wounds cauterize Ann left-arm --medic Merv"),
    ("turn", "5 seconds go by"),
    ("wait 10m", "† Ann dies"),
    ("autopsy Ann", "would have saved Ann"),
    ("autopsy Ann --apply 1", "Ann no longer dies."),
    ("status", "Dead NPCs  Orc1, Orc2"),
)
