"""Holds back a write that would kill one of the party by the way, until the referee has agreed."""

from itertools import islice
from typing import Any, Literal, TypeAlias

from msgspec import structs

from ledger import Campaign, Reader, Receipt, Refused, Step
from ledger.model import events
from ledger.model.commands import Command, Span
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Redo, Retract, Undo
from ledger.model.commands.fields import patient_of

# `ask` refuses such a write, `stop` ends a wait or a rest just before the death, and `go` lets it happen.
BeforeDeath: TypeAlias = Literal["ask", "stop", "go"]


class WouldDie(Refused):
    """Each of `deaths` is a sentence. `can_stop` says whether there is a wait or a rest that could end sooner."""

    deaths: tuple[str, ...] = ()
    can_stop: bool = False


def execute(campaign: Campaign, command: Command, *, before_death: BeforeDeath = "go", **how: Any) -> Receipt:
    """Execute a command inside a transaction, which `WouldDie` rolls back."""
    if before_death == "go" or isinstance(command, Undo | Redo):  # those lead to what the referee has seen already
        return campaign.execute(command, **how)
    now = campaign.state(dead=False)
    # A change to the past can kill one who has since retired.
    cast = campaign.everyone() if isinstance(command, Amend | Insert | Retract) else now.cast()
    living = [it.names[0] for it in cast if it.sheet.watched and not it.death]
    receipt = campaign.execute(_stopping(campaign, command) if before_death == "stop" else command, **how)
    if receipt.repeated:
        return receipt
    can_stop = before_death == "ask" and _stopping(campaign, receipt.command) != receipt.command
    if deaths := _deaths(campaign, living, receipt) + (_deaths_a_turn_away(campaign, receipt) if can_stop else []):
        # A stop that could pass no time would do nothing but end a fight.
        moments = (it.at for it in receipt.events if isinstance(it, events.Died | events.ClockStopped))
        can_stop = can_stop and all(at > now.clock + now.rules.turn for at in islice(moments, 1))
        refusal = WouldDie(f"nothing is written, since someone would die. {' '.join(deaths)}".removesuffix("."))
        refusal.deaths, refusal.can_stop = tuple(deaths), can_stop
        raise refusal
    return receipt


def _stopping(reader: Reader, command: Command) -> Command:
    """Return the command with its wait or rest, if it has one, set to stop before a death."""
    if isinstance(command, Amend) and isinstance(command.new, PartialCommand):
        if not any(isinstance(it.step.command, Span) for it in reader.steps_of(command.entry)):
            return command
        return structs.replace(command, new=PartialCommand(command.new.fields | {"stop_before_death": True}))
    if isinstance(command, Amend | Insert):
        return structs.replace(command, new=_stopping(reader, command.new))
    return structs.replace(command, stop_before_death=True) if isinstance(command, Span) else command


def _deaths(reader: Reader, living: list[str], receipt: Receipt) -> list[str]:
    """Tell of each who is now dead, unless a new command on them, such as a blow, killed them there and then."""
    parts, voice = receipt.parts or (receipt,), reader.voice()
    old = [step.command for part in parts for step in part.removed]
    fatal = (step for part in parts for step in part.added if any(type(it) is events.Died for it in step.events))
    new: list[Receipt | Step] = [*parts, *(step for step in fatal if step.command not in old)]
    meant = {e.who for it in new for e in it.events if isinstance(e, events.Died) and e.who == patient_of(it.command)}
    return [
        f"{voice.moment(it.death.at)}: {it.name} dies {voice.dying(it.death.cause)}."
        for it in map(reader.ever_named, living)
        if it and it.death and meant.isdisjoint(it.names)
    ]


def _deaths_a_turn_away(reader: Reader, receipt: Receipt) -> list[str]:
    """A rest until healed stops a turn before a death by itself, which is too late to help."""
    voice = reader.voice()
    return [
        f"{voice.moment(it.at)}: {voice.sentence(it)}" for it in receipt.events if isinstance(it, events.ClockStopped)
    ]
