"""Compiles what the referee types: a game's stats, and its actions' options."""

import re
from collections.abc import Iterable, Mapping

from ledger.games.language import schema
from ledger.games.language.compiling.faults import Faults, fault, known, well_named
from ledger.games.language.compiling.formulas import formula, whole
from ledger.games.language.compiling.scope import Scope
from ledger.games.language.play.frame import Evaluate
from ledger.games.language.schema import in_formulas

SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


def options(key: str, listed: dict[str, schema.OptionSpec], scope: Scope) -> dict[str, Evaluate]:
    """Define each option as a variable of the scope, and return the options' defaults."""
    defaults, faults = {}, scope.glossary.faults
    for name, option in listed.items():
        with faults.noting(at := f"{key}.{name}"):
            if option.says and option.type not in ("flag", "word"):
                raise fault(f"{at}.says", "only a flag or a word has words of its own")
            if option.argument and option.type in ("flag", "words", "targets"):
                raise fault(f"{at}.argument", "an argument is a number, an amount, dice, a word or a text")
            if usual := default(at, option, scope):
                defaults[name] = usual
        with faults.noting(at):
            scope.define(in_formulas(well_named(at, name)), option.formula_type, option.choices)
    return defaults


def default(key: str, it: schema.InputSpec, scope: Scope) -> Evaluate | None:
    """Check an input, and compile its default."""
    if it.least > it.most:
        raise fault(f"{key}.least", "it is above `most`")
    if bool(it.choices) != (it.type in ("word", "words")):
        raise fault(key, '`choices` go with the type "word" or "words", which needs them')
    for choice in it.choices:
        if not SLUG.fullmatch(choice) or choice == "none":
            raise fault(f"{key}.choices", f"{choice[:40]!r} cannot be one: use small letters, digits and dashes")
    if it.type in ("text", "amount", "targets"):
        scope.require_version_2("a text" if it.type == "text" else f"the type {it.type}")
    if it.default is None:
        return None
    if it.required:
        raise fault(key, "it is `required`, so it takes no `default`")
    if it.choices:
        chosen = [known(f"{key}.default", each.strip(), it.choices, "a choice") for each in str(it.default).split(",")]
        return lambda frame: chosen if it.type == "words" else chosen[0]
    if it.type == "text":
        return lambda frame: str(it.default)
    if it.type != "number":
        return formula(f"{key}.default", it.default, scope, it.formula_type)
    if isinstance(it.default, float):
        raise fault(f"{key}.default", 'a number is whole: an option that is not needs type = "decimal"')
    return whole(f"{key}.default", it.default, scope)


def check_flags(key: str, inputs: Mapping[str, schema.InputSpec], faults: Faults, taken: Iterable[str] = ()) -> None:
    """Note a fault if two inputs of one command share a spelling, or if a spelling is `taken`."""
    own, seen = set(taken), set[str]()
    for name, it in inputs.items():
        for flag in (name, *it.also):
            with faults.noting(at := f"{key}.{name}"):
                if well_named(at, flag) in own or flag.startswith("no-"):
                    raise fault(at, f"--{flag} clashes with an option of Wound Ledger's own: choose another")
                if flag in seen:
                    raise fault(at, f"--{flag} is the option of another already")
            seen.add(flag)
