"""Reading a game's file: its keys, its formulas and its steps, each checked and compiled once."""
