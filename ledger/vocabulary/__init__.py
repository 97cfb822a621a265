"""Every command and event as one union each, and their encoding as entries."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, TypeAlias

from ledger import corrections, events
from ledger.commands import Command, Init, PluginCommand
from ledger.engine.installed import is_built_in
from ledger.engine.registry import COMMANDS, HANDLERS, add_command

__all__ = ["COMMANDS", "EVENTS", "AnyCommand", "AnyEvent", "story_commands"]

for _name in corrections.__all__:
    add_command(getattr(corrections, _name))

EVENTS: tuple[type[events.Event], ...] = tuple(
    kind for name in events.__all__ if not (kind := getattr(events, name)).__subclasses__()
)

# As the log keeps them. These are the same whatever plug-ins are installed.
if TYPE_CHECKING:
    AnyCommand: TypeAlias = Command
    AnyEvent: TypeAlias = events.Event
else:
    AnyCommand = reduce(operator.or_, filter(is_built_in, COMMANDS.values()), PluginCommand)
    AnyEvent = reduce(operator.or_, EVENTS)


def story_commands() -> dict[str, type[Command]]:
    """Those that can stand anywhere in the story, and so be put into its past."""
    return {name: kind for name, kind in COMMANDS.items() if kind in HANDLERS and kind is not Init}
