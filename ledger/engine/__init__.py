"""The engine that runs a game's rules. It depends on no particular game: each world holds its own `Game`."""
