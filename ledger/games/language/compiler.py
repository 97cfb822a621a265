"""Makes a `Game` of a file's text."""

from functools import lru_cache, partial

from ledger.engine.declarations import Cause
from ledger.engine.game import Game
from ledger.games.language import actions, care, changing, describing, examples, machines, referee, sheets, words
from ledger.games.language.file.checking import checked_book
from ledger.games.language.file.reading import read_definition
from ledger.games.language.play.book import Book
from ledger.games.language.play.events import base
from ledger.model.bodies import WHOLE_BODY


def compiled(text: str) -> Game:
    """Return the game that a file's text defines. Raises `Invalid`, naming the key at fault."""
    return _load(text.removeprefix("\ufeff").replace("\r\n", "\n"))[0]


@lru_cache(32)
def _load(text: str) -> tuple[Game, Book]:
    book = checked_book(read_definition(text))
    it = book.definition
    game = base.extended(
        it.name,
        describe=partial(describing.describe, book),
        glimpse=partial(describing.glimpse, book),
        description=describing.Status,
        usual_rules=book.usual_rules,
        definition=text,
        title=it.title,
        locations=tuple(name for body in it.bodies.values() for name in body.locations if name != WHOLE_BODY),
        measures=sheets.measures(book),
        examples=partial(examples.examples, book),
        vitals=describing.PoolVitals(book),
        sources=" ".join(f"{it.title}. {it.source or ''} The G rules are those of every game.".split()),
        chapters="".join(dict.fromkeys([*(id[0] for id in it.rules), "G"])),
        order_of_causes=tuple(it.deaths),
    )
    for id, rule in it.rules.items():
        game.rule(id, rule.title, rule.text, rulings=rule.rulings, leads_to=tuple(it.deaths))
    for name, in_words in it.deaths.items():
        game.can_kill(Cause(name, in_words))
    for module in (machines, sheets, actions, care, referee, words):
        module.register(game, book)
    changing.register(game, book, _load)
    return game, book
