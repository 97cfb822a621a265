"""Compiling a game's file: its keys, its formulas and its steps, each checked and made into a function once.

Opening a campaign runs this on the text that it has stored. So for each version of the language it is frozen: whatever
it once accepted, it accepts with the same meaning. A new check belongs in `lint`.
"""
