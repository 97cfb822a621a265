"""Compiling a game's file: its keys, its formulas and its steps, each checked and made into a function once.

Opening a campaign runs this on the text that it has stored. So within a version of the language, a text that once
compiled must always compile, with the same meaning. A new check belongs in `lint`.
"""
