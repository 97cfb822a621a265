"""Makes a `Game` of a file's text."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

from ledger.engine.rulebook import Cause
from ledger.games.common import rest
from ledger.games.language import (
    actions,
    bestiary,
    care,
    changing,
    clauses,
    giving,
    lint,
    machines,
    referee,
    rests,
    scores,
    sheets,
    timers,
    words,
)
from ledger.games.language.compiling.definition import book_of
from ledger.games.language.compiling.faults import Faults
from ledger.games.language.compiling.reading import read_definition
from ledger.games.language.describing import FileDisplay
from ledger.games.language.examples import examples
from ledger.games.language.extending import in_full
from ledger.games.language.play import Book, Game
from ledger.games.language.play.events import base


def linted(text: str, played: str | None, text_of: Callable[[str], str]) -> Game:
    """Compile a new file, and refuse it for all its faults at once. One that the `played` text has already is allowed.

    `text_of` gives the text of a game that a file can extend.
    """
    faults = Faults()
    text = in_full(text.removeprefix("\ufeff").replace("\r\n", "\n"), text_of, faults)
    allowed = set(lint.faults(load(played)[1])) if played else set()
    for found in lint.faults(book_of(read_definition(text, faults), faults)):
        if found not in allowed:
            faults.note(*found)
    faults.raise_any()
    game, book = load(text)
    bestiary.check(game, book.definition, faults)
    scores.check(book.definition, faults)
    faults.raise_any()
    return game


@lru_cache(32)
def load(text: str) -> tuple[Game, Book]:
    """Compile a file's text. Raises `Invalid`, naming each key at fault."""
    faults = Faults()
    book = book_of(written := read_definition(text, faults), faults)
    faults.raise_any()
    it = book.definition
    setup = base.setup._replace(
        usual_rules=book.usual_rules,
        locations=tuple(name for body in it.bodies.values() for name in body.locations),
        measures=sheets.measures(book),
        examples=partial(examples, book),
        warnings=lambda: [f"{key}: {text}" for key, text in lint.warnings(written, book)],
        rests=rests.named_rests(book),
        creatures=cache(partial(bestiary.creatures, it)),
        follows=bestiary.follows(it),
        predates_its_bestiary=partial(bestiary.predates_its_bestiary, it),
    )
    game = base.extended(it.name, setup, it.title, text)
    game.display, rulebook = FileDisplay(book), game.rulebook
    rulebook.sources = " ".join(f"{it.title}. {it.source or ''} The G rules are those of every game.".split())
    rulebook.chapters = "".join(dict.fromkeys([*(id[0] for id in it.rules), "G"]))
    rulebook.order_of_causes = tuple(it.deaths)
    rulebook.causes |= {name: Cause(name, in_words) for name, in_words in it.deaths.items()}
    for id, rule in it.rules.items():
        rulebook.rule(id, rule.title, rule.text, rulings=rule.rulings, leads_to=tuple(it.deaths))
    rulebook.leaves_out = tuple(it.leaves_out)
    rulebook.secret = book.secret_rules
    if not it.blows_break_rest:
        rest.describe(rulebook, damage_breaks_it=False)
    for module in (machines, timers, rests, giving, sheets, care, referee, words, clauses):
        module.register(game, book)
    changing.register(game, book, load)
    actions.register(game, book)  # last, so that an action wins over a later release's command of the same name
    return game, book
