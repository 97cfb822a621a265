"""Classic's rulebook text for rules that every game has: time, dice and the referee's powers."""

from ledger.games.classic.game import classic

classic.rulebook.rule(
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
    instead=True,
)


classic.rulebook.rule(
    "G6",
    "Dice",
    """Any roll may be thrown at the table and typed in, so long as the dice could show it. The ledger makes the rest,
    at random or always at the low or the high end. No roll is ever made twice. To save with N dice, throw N six-sided
    dice and total no more than full ST, or than the number that the command gives to save under.""",
    rulings={
        "unused-roll": "A roll that was typed in and then not called for is ignored.",
    },
    roll="Damage",
    instead=True,
)


classic.rulebook.rule(
    "G8",
    "The referee's word",
    """The referee can heal, cure, infect, kill or work a miracle, and it is logged like all else. Such healing is never
    halved or held up by infection. The medical rules ask referees to be kind about miracles.""",
    rulings={
        "miracle": """A miracle revives. A fatal location is left one short of fatal, a drained body at 49% lost, and ST
        at {shock_floor} or better: whole-body damage is given back first, then a point at a time from the costliest
        location. Nothing bleeds or seeps any more, no tourniquet stays, no staged or deadly condition remains, and the
        patient is stabilised. The living can have one too. A mook is left just short of dying.""",
        "not-treatment": "Such healing neither stabilises nor counts as first aid.",
        "whole": """Healing all leaves one of the living with no damage, lost blood, bleeding, tourniquet, infection,
        fatigue or condition, and no night check to come. A lost limb stays lost.""",
        "cure": """Cure with no location cures everywhere, and can give back a lost limb. The patient must have the
        condition. Bleeding, shock and the signs of lost blood are worked out from numbers, so there is nothing in them
        to cure.""",
        "cured-together": """Curing a fracture mends its ribs, and curing a third-degree burn ends its fluid loss and
        its need of a graft. A burn's edema stays, and so does a coming save against infection.""",
    },
    roll="The healing",
    referees=True,
    instead=True,
)
