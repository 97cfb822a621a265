"""Limits on input, set far above real use. docs/limits.md lists them."""

NUMBER = 10_000
SPAN_DAYS = 3_650
DICE = 100
NAME_LENGTH = 80
TEXT_LENGTH = 10_000
LOCATIONS = 100
CHARACTERS_IN_PLAY = 1_000
WEAPONS = 1_000
COMMAND_EVENTS = 100_000
CORRECTION_ENTRIES = 50_000
CORRECTION_EVENTS = 200_000
ROW_BYTES = 64 * 2**20
INPUT_FILE_BYTES = 2**20
SEED = 2**53 - 1  # the largest whole number that JavaScript reads exactly
ENTRY = 2**53 - 1
