"""A missed chance, as the autopsy reports it."""

from typing import Literal

from msgspec import Struct

from ledger import spell
from ledger.engine.wrapping import as_stored
from ledger.model import words
from ledger.model.commands.base import AnyCommand
from ledger.model.facts import UNKNOWN, Basis, Doom
from ledger.model.gametime import Seconds
from projections.lookahead.trials import Likelihood, Trial, Trials
from projections.narration.phrases import about, roughly, times_in


class Chance(Struct, frozen=True):
    """One change to the past that would have helped. `commands` make the change, and `data` has them as structs.

    `deadline` is the last second at which the first care could have come, with any follow-up care left where it is.
    `last_commands` give the care at the deadline. `death` is the later death, if the patient still dies. `percent` is
    how likely the outcome is, and is below 100 only where care needs a roll; `basis` says how it was found.
    """

    text: str
    commands: list[str]
    deadline: Seconds | None
    outcome: Literal["survives", "dies-later"]
    death: Doom | None
    last_commands: list[str]
    data: list[AnyCommand]
    percent: int = 100
    basis: Basis = "exact"


def chance_of(
    trials: Trials, text: str, trial: Trial, deadline: Seconds | None, at_deadline: Trial, likelihood: Likelihood
) -> Chance:
    """Describe a trial that helped. `text` says what was done, and begins the sentence."""
    outcome = trials.run(trial)
    assert outcome
    death, name = outcome.death, trials.names[-1]
    gained = death.at - trials.died.at if death else 0
    result = f"bought {name} {roughly(gained) if gained else 'a little time'}" if death else f"saved {name}"
    chance, _, basis = likelihood
    percent = 100 if chance > 0.9999 and basis == "exact" else min(99, max(1, round(100 * chance)))
    if percent < 100:
        result += f"{',' if death else ''} {about(basis)}{times_in(percent)}"
    if death and death.cause == UNKNOWN:
        result += " at least, and the forecast does not know the rest"
    elif death and (death.at > trials.present or not gained):
        result += ", with help still needed"
    return Chance(
        text=f"{words.opening(text)} would have {result}.",
        commands=[spell(each, trials.calendar) for each in trial.corrections],
        deadline=deadline,
        outcome="dies-later" if death else "survives",
        death=death,
        last_commands=[spell(each, trials.calendar) for each in at_deadline.corrections],
        data=list(map(as_stored, trial.corrections)),
        percent=percent,
        basis=basis,
    )
