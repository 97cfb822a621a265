"""Games as data: the language of a game's TOML file. docs/game-reference.md is its manual.

`file` reads and checks the text, `play` holds the state and what steps do to it, and the modules here make a `Game`.
"""

from ledger.games.language.compiler import compiled as compiled
