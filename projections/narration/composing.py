"""Writes a happening as one sentence: the deed, a colon, and what came of it."""

from collections.abc import Iterable
from operator import add

from ledger.engine.clauses import Role
from ledger.model import grammar, names
from ledger.model.words import opening
from projections.narration.folding import Happening, Piece
from projections.narration.outcomes import outcomes
from projections.narration.phrases import named_together


def sentence(happening: Happening) -> str:
    deeds, results = happening.deeds, happening.results
    if not deeds:
        first = results[0].clause
        if first.role == Role.APART:
            return first.text
        signs = f": {first.signs}" if first.signs and all(it.clause == first for it in results) else ""
        return opening(f"{'; '.join(outcomes(results, deeds, ''))}{signs}.")
    deed = deeds[0]
    head = _on_several(deeds, results) if deeds[1:] else deed.clause.alone or deed.clause.text
    if results and not deeds[1:]:
        head = ", ".join([head, *_manners(deed, results)])
    told = [it for it in outcomes(results, deeds, head) if not head.endswith(f": {it}")] if results else []
    if not told:
        return opening(f"{head}.")
    has_a_colon, subject = ": " in head.replace(deed.who, ""), f"{deed.who} "
    if not (deeds[1:] or has_a_colon) and head.startswith(opening(subject)) and told[0].startswith(subject):
        more = told.pop(0).removeprefix(subject)  # the deed's own subject need not be named again
        return opening("; ".join([f"{head}, {more}" if " and " in more else f"{head}, and {more}", *told]) + ".")
    return opening(f"{head}{';' if has_a_colon else ':'} {'; '.join(told)}.")


def _manners(deed: Piece, results: list[Piece]) -> list[str]:
    """Return how a deed was done. What is said of another location, such as its armour, is left to the record."""
    own = (it.clause for it in results if it.clause.role == Role.MANNER and it.who == deed.who)
    found = [it for it in own if it.place in (None, deed.clause.place) or deed.clause.place is None]
    rolls, others = [it for it in found if it.unit], [it.text for it in found if not it.unit]
    if others and len(rolls) == 1:  # after a check, a second roll needs its name
        return [*others, rolls[0].text]
    return [*others, f"rolling {grammar.all_of([it.unit for it in rolls])}"] if rolls else others


def _on_several(deeds: list[Piece], results: list[Piece]) -> str:
    """Tell one deed with all its targets. What is not the same for all of them goes after each one."""
    deeds = sorted(deeds, key=lambda it: it.clause.rank)
    first, owner = deeds[0], deeds[0].who
    targets, endings, asides = list[str](), list[str](), list[list[str]]()
    own: dict[str, list[Piece]] = {}
    for result in results:
        own.setdefault(result.who, []).append(result)
    for deed in deeds:
        before, target, after = deed.around_its_target()
        ending, _, detail = after.partition(": ")
        ending, *manners = ending.split(", ")
        targets.append(target.removeprefix(f"{owner}'s ") if targets and deed.who == owner else target)
        endings.append(ending)
        asides.append([*manners, *_manners(deed, own.get(deed.who, [])), *filter(None, [detail and f": {detail}"])])
        owner = deed.who
    shared = [it for it in asides[0] if all(it in each for each in asides)]
    rest = [", ".join(it.removeprefix(": ") for it in each if it not in shared) for each in asides]
    rest = [each and f" ({each})" for each in rest]
    if len(set(endings)) > 1:
        head = before + _each_with_its_ending(targets, map(add, endings, rest), are_subjects=not before)
    elif first.clause.of_all and not any(rest) and all(_came_to_something(own.get(it.who, [])) for it in deeds):
        head = first.clause.of_all
    else:
        ending = endings[0] if before else " " + grammar.plural(endings[0].lstrip())
        head = before + named_together([target + each for target, each in zip(targets, rest, strict=True)]) + ending
    return head + "".join(it if it.startswith(":") else f", {it}" for it in shared)


def _each_with_its_ending(targets: list[str], endings: Iterable[str], *, are_subjects: bool) -> str:
    alike: dict[str, list[str]] = {}
    for target, ending in zip(targets, endings, strict=True):
        alike.setdefault(ending, []).append(target)
    told = []
    # Those with no ending go last, or `hits Orc and Ann for 9` would seem to give the number of both.
    for ending, called in sorted(alike.items(), key=lambda it: not it[0]):
        agreeing = f" {grammar.plural(ending.lstrip())}" if are_subjects and called[1:] else ending
        told.append(named_together(called) + agreeing)
    return names.listing(told) if len(told) == len(targets) else grammar.all_of(told)


def _came_to_something(results: list[Piece]) -> bool:
    return any(it.clause.role != Role.MANNER for it in results)
