"""The files that referees bring: rosters, house rules and lists of commands."""
