"""Parsers for the files that a referee supplies: rosters, house rules and lists of commands."""
