"""G4: time, and the order of things within one second."""

from enum import IntEnum

from ledger.engine.declarations import rule

rule(
    "G4",
    "Time",
    """A campaign has one clock, in whole seconds, which only wait, rest and turn ({turn}) move. All that falls due in a
    span, up to and including its last second, happens at its own moment, so it makes no difference how a span is cut
    up, even to the dice. Within a second come deaths, then afflictions, whatever expires or rises a stage, the night
    check, strain and shock, natural healing, and last an attending medic.""",
    rulings={
        "first-cause": """Of two deaths in one second the cause is the first of: wound, cut-down, blood-loss,
        tourniquet, shock, massive-blow, bacteremia, electrocution, cold, bends, narcosis. One that a rising stage or an
        hour of shock would have brought later in that second never comes.""",
        "turn": "A turn that has been played keeps its seconds, whatever {turn:key} becomes.",
        "at-once": "A changed sheet or house rule acts at once on present damage and running timers, and can kill.",
    },
    roll="The length of time",
)


class Phase(IntEnum):
    DEATH = 0
    EXPIRY = 1
    NIGHT = 2
    STRAIN = 3
    SHOCK = 4
    HEALING = 5
    MEDIC = 6
