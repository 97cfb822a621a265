"""The campaign file: an append-only log, and the caches that make it quick to read."""
