"""Writes a happening as one sentence: the deed, a colon, and what came of it."""

from ledger.engine.clauses import Role
from ledger.model import grammar, names
from ledger.model.words import opening
from projections.narration.folding import Happening, Piece
from projections.narration.outcomes import outcomes


def sentence(happening: Happening) -> str:
    deeds, results = happening.deeds, happening.results
    if not deeds and results[0].clause.role == Role.APART:
        return results[0].clause.text
    head, detail = _on_one(deeds[0], results) if len(deeds) == 1 else (_on_several(deeds, results) if deeds else "", "")
    told = list(dict.fromkeys(filter(None, [detail, *outcomes(results, deeds, head)]))) if results else [detail]
    subject = f"{happening.first.who} "
    if head.startswith(opening(subject)) and len(deeds) == 1 and told and told[0].startswith(subject):
        first = told.pop(0).removeprefix(subject)  # the deed's own subject need not be named again
        head += f", {first}" if " and " in first else f", and {first}"
        return opening("; ".join([head, *told]) + ".")
    body = "; ".join(told)
    return opening(f"{head}: {body}." if head and body else f"{head or body}.")


def _manners(deed: Piece, results: list[Piece]) -> list[str]:
    """Return how a deed was done. What is said of another location, such as its armour, is left to the record."""
    own = (it.clause for it in results if it.clause.role == Role.MANNER and it.who == deed.who)
    found = [it for it in own if it.place in (None, deed.clause.place) or deed.clause.place is None]
    rolls = [it.unit for it in found if it.unit]
    return [it.text for it in found if not it.unit] + ([f"rolling {grammar.all_of(rolls)}"] if rolls else [])


def _on_one(deed: Piece, results: list[Piece]) -> tuple[str, str]:
    """Return a deed with its manner, and any detail that its words have after a colon."""
    text = deed.clause.alone or deed.clause.text
    head, _, detail = text.rpartition(": ") if ": " in text.replace(deed.who, "") else (text, "", "")
    return ", ".join([head, *_manners(deed, results)]), detail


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
        head = before + names.listing(["".join(it) for it in zip(targets, endings, rest, strict=True)])
    elif first.clause.of_all and not any(rest) and all(_came_to_something(own.get(it.who, [])) for it in deeds):
        head = first.clause.of_all
    else:
        ending = endings[0] if before else " " + grammar.plural(endings[0].lstrip())
        head = before + names.listing([target + each for target, each in zip(targets, rest, strict=True)]) + ending
    return head + "".join(it if it.startswith(":") else f", {it}" for it in shared)


def _came_to_something(results: list[Piece]) -> bool:
    return any(it.clause.role != Role.MANNER for it in results)
