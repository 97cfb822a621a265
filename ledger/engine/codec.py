"""JSON decoding for one game, whose commands, events, sheet and house rules fill the slots (see `model.slots`)."""

import operator
from collections.abc import Callable, Iterable
from functools import cache, reduce
from types import GenericAlias
from typing import Any, TypeVar

import msgspec

from ledger.model.commands.base import AnyCommand, Command
from ledger.model.commands.corrections import PartialCommand
from ledger.model.commands.wrapped import PluginCommand
from ledger.model.events.base import AnyEvent, Event
from ledger.model.facts import AnyCondition, Condition
from ledger.model.house_rules import AnyHouseRules, HouseRules
from ledger.model.sheet import AnySheet, Sheet

_Struct = TypeVar("_Struct", bound=msgspec.Struct)


def as_read_back(value: msgspec.Struct) -> dict[str, Any]:
    """Return a struct's fields as they are read back from the log, with lists in place of tuples."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])


class Codec:
    def __init__(
        self,
        commands: Iterable[type[Command]],
        events: Iterable[type[Event]],
        sheet: type[Sheet],
        condition: type[Condition],
        rules: type[HouseRules],
    ) -> None:
        events = list(events)
        self.types: dict[Any, Any] = {
            AnyCommand: reduce(operator.or_, commands, PluginCommand | PartialCommand),
            AnyEvent: reduce(operator.or_, events),
            AnySheet: sheet,
            AnyCondition: condition,
            AnyHouseRules: rules,
        }
        self.any_event: Any = reduce(operator.or_, map(self._specialised, events))
        decoded_as = self.types | {AnyEvent: self.any_event}
        # Decoders are built on first use: `status` decodes no commands, and so starts faster.
        self.decoder = cache(lambda kind: msgspec.json.Decoder(decoded_as.get(kind, kind), dec_hook=self.fill))
        self.events: Callable[[bytes | str], tuple[Event, ...]] = self.decoder(
            GenericAlias(tuple, (self.any_event, ...))
        ).decode

    def _specialised(self, kind: Any) -> Any:
        """Give a struct that is generic in its slots this game's types. It then decodes in one go, without `fill`."""
        slots = getattr(kind, "__parameters__", ())
        return kind[tuple(self.types[slot.__bound__] for slot in slots)] if slots else kind

    def decode(self, text: bytes | str, kind: object) -> Any:
        """Decode JSON as the type `kind`, which may be a slot or contain slots."""
        return self.decoder(kind).decode(text)

    def copy(self, value: _Struct) -> _Struct:
        """Return a deep copy. Even a frozen struct needs one, since a dict inside it is mutable."""
        twin: _Struct = self.decode(msgspec.json.encode(value), type(value))
        return twin

    def convert(self, data: object, kind: type[_Struct]) -> _Struct:
        """Make a struct from decoded JSON."""
        return msgspec.convert(data, kind, str_keys=True, dec_hook=self.fill)

    def fill(self, slot: type, data: object) -> Any:
        """Decode a slot's data as this game's type for that slot. This is msgspec's `dec_hook`."""
        return self.decode(msgspec.json.encode(data), slot)  # `convert` would analyse a union anew each time
