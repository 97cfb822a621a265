"""Writes what came of a deed: the part of a sentence that follows its colon."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ledger.engine.clauses import Clause, Role
from ledger.model import grammar, names
from projections.narration.folding import Piece
from projections.narration.phrases import named_together


class _Subject(NamedTuple):
    """A character, or one of their locations, with all that is said of them. An `OTHER` clause has no `who`."""

    who: str
    place: str | None
    clauses: list[Clause]

    def called(self, patient: str | None) -> str:
        is_own = self.place and self.who == patient
        return f"the {names.plain(self.place or '')}" if is_own else names.part(self.who, self.place)

    def numbers(self) -> str:
        return ", ".join(it.text for it in self.clauses if it.role == Role.NUMBER)


def outcomes(results: list[Piece], deeds: list[Piece], head: str) -> Iterator[str]:
    """Yield a phrase for each subject, or for several of which the same is said. `head` is the deeds' own words."""
    patient = deeds[0].who if deeds and deeds[0].who == deeds[-1].who else None
    targets = [(it.who, it.clause.place) for it in deeds]
    for number, (first, *others) in enumerate(_alike(_subjects(results, targets, head), targets, patient)):
        if not first.who:
            yield grammar.inside_a_sentence(first.clauses[0].text.replace(": ", ", "))
        elif others:
            yield _of_several([first, *others], targets, patient, head)
        elif number or first.who != patient:
            yield f"{first.called(patient)} {_predicates(first.clauses)}"
        elif first.place:
            yield f"{'it' if targets == [first[:2]] else first.called(patient)} {_predicates(first.clauses)}"
        else:
            yield from _of_the_patient(first)


def _subjects(results: list[Piece], targets: list[tuple[str, str | None]], head: str) -> list[_Subject]:
    """Gather the clauses by their subject. The location that was struck comes first, if its state has changed."""
    found: dict[object, _Subject] = {}
    for clause, who, *_ in results:
        if clause.role == Role.OTHER:
            found[clause.text] = _Subject("", None, [clause])
        elif clause.role != Role.MANNER:
            found.setdefault((who, clause.place), _Subject(who, clause.place, [])).clauses.append(_brief(clause, head))
    for subject in found.values():
        _gather_numbers(subject.clauses)
    struck = found.get(targets[0]) if len(targets) == 1 and targets[0][1] else None
    if struck and any(it.role == Role.STATE for it in struck.clauses):
        return [struck, *(it for it in found.values() if it is not struck)]
    return list(found.values())


def _brief(clause: Clause, head: str) -> Clause:
    """Take out of a clause what the deed has said already: a number's unit, or a cause of death."""
    if clause.role == Role.DEATH and head:
        cause = " ".join(clause.text.removesuffix("s").split()[2:][-2:])
        return clause._replace(text="dies") if cause.endswith("wound") or (" " in cause and cause in head) else clause
    if clause.unit and clause.unit in head:
        return clause._replace(text=clause.text.replace(f" {clause.unit}", ""))
    return clause


def _gather_numbers(clauses: list[Clause]) -> None:
    """Move all the numbers to where the first is, with health before the others."""
    if len(numbers := [it for it in clauses if it.role == Role.NUMBER]) > 1:
        at = clauses.index(numbers[0])
        clauses[at:] = [*sorted(numbers, key=lambda it: it.rank), *(it for it in clauses[at:] if it not in numbers)]


def _alike(
    subjects: list[_Subject], targets: list[tuple[str, str | None]], patient: str | None
) -> Iterable[list[_Subject]]:
    """Group the subjects of which the same is said, apart from their numbers. A deed's one target stands alone."""
    groups: dict[object, list[_Subject]] = {}
    for it in subjects:
        is_alone = not it.who or targets == [it[:2]] or it[:2] == (patient, None)
        said = tuple(each.text for each in it.clauses if each.role != Role.NUMBER) or it.numbers()
        groups.setdefault(id(it) if is_alone else (said, bool(it.place)), []).append(it)
    return groups.values()


def _of_the_patient(patient: _Subject) -> Iterator[str]:
    """Straight after the deed, a number needs no subject or verb: `0 of 38 left, dying and unconscious`."""
    clauses = patient.clauses
    if clauses[0].role == Role.NUMBER:
        brief = list(takewhile(lambda it: it.role == Role.NUMBER or _is_an_adjective(it), clauses))
        states = grammar.all_of([it.text.removeprefix("is ") for it in brief if it.role == Role.STATE])
        yield ", ".join(filter(None, [patient._replace(clauses=brief).numbers(), states]))
        clauses = clauses[len(brief) :]
    if clauses:
        yield f"{patient.who} {_predicates(clauses)}"


def _is_an_adjective(clause: Clause) -> bool:
    return clause.role == Role.STATE and clause.text.startswith("is ")


def _of_several(group: list[_Subject], targets: list[tuple[str, str | None]], patient: str | None, head: str) -> str:
    """Say the same of several subjects. If their numbers differ, each one's follow their name."""
    called, clauses = [it.called(patient) for it in group], group[0].clauses
    if len({it.numbers() for it in group}) > 1:
        called = [f"{name} ({it.numbers()})" if it.numbers() else name for name, it in zip(called, group, strict=True)]
        clauses = [it for it in clauses if it.role != Role.NUMBER]
    elif _are_the_targets(group, targets) and group[0].who in head and (group[1].who in head or group[-1].who in head):
        called = ["all" if group[2:] else "both"]
    elif len(called) == 2 and called[0].startswith("the left ") and called[1] == called[0].replace("left", "right", 1):
        called = [f"both {called[0].removeprefix('the left ')}s"]
    return f"{named_together(called)} {_predicates(clauses, several=True)}"


def _are_the_targets(group: list[_Subject], targets: list[tuple[str, str | None]]) -> bool:
    pairs = zip(group, targets, strict=False)
    return len(group) == len(targets) and all(it.who == who and it.place in (None, at) for it, (who, at) in pairs)


def _predicates(clauses: Sequence[Clause], *, several: bool = False) -> str:
    """Join what is said of one subject, with each run of `is` or `has` said once."""
    texts = (f"has {it.text}" if it.role == Role.NUMBER else it.text for it in clauses)
    joined: list[str] = []
    for verb, run in groupby(texts, key=lambda text: text.partition(" ")[0]):
        own = sorted(run, key=lambda text: " no longer " in text)  # or `no longer` would seem to cover the rest
        joined += [f"{verb} {grammar.all_of([it[len(verb) + 1 :] for it in own])}"] if verb in ("is", "has") else own
    return grammar.all_of([grammar.plural(it) for it in joined] if several else joined)
