"""The settings in which one table's rules may differ from another's. A game adds its own in a subclass."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar, Literal, Self, TypeAlias

from msgspec import Struct, field, structs

from ledger.errors import Invalid
from ledger.model import limits, names
from ledger.model.calendar import Calendar
from ledger.model.gametime import HOUR, TURN, Seconds, with_dice_marked
from ledger.model.house_rules import afflictions, readers, toml
from ledger.model.house_rules.afflictions import Affliction
from ledger.model.house_rules.readers import NONE
from ledger.model.house_rules.readers import Value as Value
from ledger.model.house_rules.settings import SHARED_SETTINGS, Setting
from ledger.model.slots import PerGame

_QUOTED_KEY = re.compile(r"\{(\w+)(?::(each|key))?\}")


class HouseRules(Struct, frozen=True, gc=False):
    """Every house rule in force. Times are in seconds."""

    settings: ClassVar[Mapping[str, Setting]] = SHARED_SETTINGS  # those that have one value each
    tables: ClassVar[tuple[str, ...]] = ()  # those that have a value for each row, as in `weapons.NAME`
    affliction_type: ClassVar[type[Affliction]] = Affliction

    dice: Literal["random", "low", "high"] = "random"
    players_roll: Literal["ledger", "table", "ask"] = "ledger"
    players_may: Literal["tend", "play"] = "tend"
    rest_grace: Seconds = HOUR
    start: str | None = None
    turn: Seconds = TURN
    afflictions: Mapping[str, Affliction] = field(default_factory=dict)
    months: str | None = field(default=None, name="calendar")

    @property
    def calendar(self) -> Calendar:
        return Calendar.starting(self.start, self.months)

    def changed(self, changes: Mapping[str, Value]) -> Self:
        """Return these rules, with settings changed as a referee would type them."""
        plain: dict[str, Value] = {}
        rows: dict[str, Value] = {}
        defined = dict(self.afflictions)
        for typed, value in changes.items():
            if len(typed) > limits.NAME_LENGTH:
                raise Invalid(f"a house rule's key can have {limits.NAME_LENGTH} characters at the most")
            first, _, rest = typed.partition(".")
            key = names.slug(first).replace("-", "_")
            if key == "afflictions" and rest:
                afflictions.change(defined, typed, value, self.affliction_type)
            elif names.slug(rest) and any(table.startswith(f"{key}.") for table in self.tables):
                rows[typed] = value
            elif key in self.settings and not rest:
                plain[key] = value
            else:
                known = [*self.keys(), "afflictions.NAME.FIELD"]
                raise Invalid(f"{typed!r} is not a house rule{names.hint(typed, known)}")
        afflictions.check(defined)
        return structs.replace(self._with(plain).with_rows(rows), afflictions=defined)

    def keys(self) -> list[str]:
        return [*self.settings, *self.tables]

    def _with(self, plain: dict[str, Value]) -> Self:
        """Return these rules with single-valued settings changed. `turn` goes first, since other times may use it."""
        rules = self
        for key in sorted(plain, key=lambda key: key != "turn"):
            setting = self.settings[key]
            reader = partial(setting.read, turn=rules.turn) if setting.is_time else setting.read
            value = readers.read(key, plain[key], reader, keep_case=setting.keeps_case)
            rules = structs.replace(rules, **{setting.field or key: value})
        if rules.start and plain.keys() & {"start", "calendar"}:  # a date can be read only once its months are known
            first = readers.read(
                "start", rules.start, lambda text: Calendar.starting(text, rules.months), keep_case=True
            )
            rules = structs.replace(rules, start=first.format(0).removesuffix(":00"))
        return rules

    def with_rows(self, changes: Mapping[str, Value]) -> Self:
        """Return these rules with rows of their `tables` changed."""
        return self

    def spelled(self) -> dict[str, str]:
        """Return every setting as text, in the form that `changed` accepts."""
        settings = {key: setting.spell(getattr(self, setting.field or key)) for key, setting in self.settings.items()}
        settings |= self.spelled_rows()
        for name, affliction in self.afflictions.items():
            settings |= affliction.spelled(name)
        return settings

    def spelled_rows(self) -> dict[str, str]:
        return {}

    def describe(self, key: str) -> tuple[str, str]:
        """Return the rule id and the meaning of a key from `spelled`."""
        family, *parts = key.split(".")
        if family == "afflictions":
            fields = self.affliction_type.fields
            return afflictions.RULE, fields[parts[1]].meaning if parts[1:] else "an affliction that does nothing"
        return self.settings[key].rule, self.settings[key].meaning

    def differences(self, other: "HouseRules") -> dict[str, str]:
        """Return the changes that would turn the `other` rules into these."""
        now, before = self.spelled(), other.spelled()
        gone = {
            key: NONE
            for key in before
            if key not in now and key.count(".") == 2 and key.split(".")[1] in self.afflictions
        }
        gone |= {f"afflictions.{name}": NONE for name in other.afflictions if name not in self.afflictions}
        gone |= {key: NONE for key in before if key not in now and not key.startswith("afflictions.")}
        return gone | {key: value for key, value in now.items() if value != before.get(key)}

    def as_toml(self) -> str:
        """Return a TOML document of the settings that differ from a new campaign's. Loading it gives these rules."""
        return toml.document(self.differences(self.defaults())) or "# Every house rule is at its default.\n"

    @classmethod
    def usual(cls) -> Self:
        """Return the house rules that a new campaign starts with."""
        return cls()

    def defaults(self) -> Self:
        """Return these rules with every setting as it is in a new campaign."""
        return self.usual()

    def quoted(self, text: str) -> str:
        """Fill in the placeholders of a rule's text with these house rules' values.

        `{key}` gives the value, `{key:each}` the value without "a" or "an" (to follow "every"), and `{key:key}` the
        key.
        """

        def value(found: re.Match[str]) -> str:
            key, form = found.groups()
            if form == "key" or key not in self.settings:
                return key if form else found[0]
            words = self.settings[key].say(getattr(self, key))
            return re.sub(r"^an? ", "", words) if form == "each" else words

        return _QUOTED_KEY.sub(value, text)

    def seconds(self, time: Seconds | str) -> Seconds:
        """Return a duration in seconds, given either the seconds or the name of a house rule."""
        return int(getattr(self, time)) if isinstance(time, str) else time

    def known_weapons(self) -> dict[str, str]:
        """Return the type of each weapon, in a game where weapons have types."""
        return {}

    def without_weapons(self, unwanted: Callable[[str], bool]) -> Self:
        """Return these rules without the custom weapons for which `unwanted` is true."""
        return self

    def weapons_by_type(self) -> dict[str, list[str]]:
        by_type: dict[str, list[str]] = {}
        for weapon, kind in self.known_weapons().items():
            by_type.setdefault(kind, []).append(weapon)
        return by_type


AnyHouseRules: TypeAlias = PerGame[HouseRules]


def stored_settings(changes: Mapping[str, Value]) -> dict[str, Value]:
    """Normalise typed settings for the log, so that they mean the same whenever they are read again."""
    return {
        key: with_dice_marked(value) if isinstance(value, str) and not names.slug(key).endswith(".signs") else value
        for key, value in changes.items()
    }


def keys_in(text: str) -> list[str]:
    """Return the keys of the house rules that a rule's text has placeholders for."""
    return [key for key, _ in _QUOTED_KEY.findall(text)]
