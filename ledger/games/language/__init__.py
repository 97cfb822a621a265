"""Games as data: the language of a game's TOML file. docs/writing/language.md is its manual.

`compiling` turns the text into a `Book` of functions, `play` holds the state and what steps do to it, and the modules
here make a `Game` of the book. `lint` has further checks, which only a new file must pass.
"""
