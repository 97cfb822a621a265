"""One step that is being compiled, with what each verb needs to compile it."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from ledger.games.language.compiling.faults import fault, known
from ledger.games.language.compiling.formulas import given, whole
from ledger.games.language.compiling.scope import Scope
from ledger.games.language.compiling.terms import Term, Type, type_of
from ledger.games.language.play import Frame, Run, book
from ledger.games.language.schema import Formula, StepSpec

Perform: TypeAlias = book.Perform[Run]
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
PEOPLE_AND_PLACES = ("who", "part", "location", "medic")
_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")


class StepContext(NamedTuple):
    """`nested` compiles a list of steps within this one, given its key and its scope."""

    key: str
    spec: StepSpec
    scope: Scope
    nested: Callable[[str, list[StepSpec], Scope], Perform]

    def whole(self, name: str) -> Callable[[Frame], int]:
        """Compile one of the step's keys as a whole number. It is 0 if it is left out."""
        return whole(f"{self.key}.{name}", getattr(self.spec, name) or 0, self.scope)

    def inside(self, table: str, name: str) -> Scope:
        """Mark a routine or a table as used, and return the scope for its steps. Refuses one that leads to itself."""
        if (table, name) in self.scope.within:
            how = "does" if table == "routines" else "draws from"
            raise fault(self.key, f"the {table.removesuffix('s')} {name} would never end, since it {how} itself")
        self.scope.glossary.book.used.add((table, name))
        return replace(self.scope, within=(*self.scope.within, (table, name)))

    def define(self, key: str, name: str, type: Type, choices: Collection[str] = (), stands_for: str = "") -> None:
        """Define the variable that one of the step's keys names."""
        if not _LABEL.fullmatch(name):
            raise fault(f"{self.key}.{key}", "a name has letters, digits and underscores, and begins with a letter")
        self.scope.define(name, type, choices, stands_for)


def values_given(
    key: str, values: Mapping[str, Formula], declared: Mapping[str, Any], of: str, scope: Scope
) -> dict[str, Term]:
    """Compile a `with`, given the type of each value that is wanted, and the words for whatever wants them."""
    names = {name: known(f"{key}.{name}", name.replace("_", "-"), declared, f"something that {of}") for name in values}
    return {it: given(f"{key}.{name}", values[name], scope, type_of(declared[it])) for name, it in names.items()}


def check_sentence(key: str, text: str | None, placeholders: Collection[str] = PEOPLE_AND_PLACES) -> None:
    """Raise a fault if a sentence has a name in braces that is not one of the `placeholders`."""
    for name in PLACEHOLDER.findall(text or ""):
        known(key, name, placeholders, "a placeholder here")
