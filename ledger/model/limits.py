"""Limits on input, set far above real use. Their docstrings make docs/reference/limits.md."""

CHARACTERS_IN_PLAY = 1_000
"""Characters in play, or added by one roster. A roster may hold twice as many stat blocks and records."""
LOCATIONS = 100
"""Locations of a body."""
WEAPONS = 1_000
"""Weapons in the house rules."""
NUMBER = 10_000
"""Damage, or a number on a character's sheet."""
SIZE = 100
"""A creature's `--size`."""
DICE = 100
"""Dice in one roll, or a step's `times` in a game's file."""
LOCATION_FACES = 100
"""Faces of the hit location die."""
SPAN_DAYS = 3_650
"""Days that one command passes."""
NAME_LENGTH = 80
"""Characters of a name, or of a house rule's key."""
TITLE_LENGTH = 200
"""Characters of a session's title."""
TEXT_LENGTH = 10_000
"""Characters of a note."""
RENAMINGS = 100
"""Times that one character is renamed."""
EFFECTS = 100
"""Effects on one character."""
AFFLICTIONS = 100
"""Afflictions in the house rules."""
AFFLICTION_NAME_LENGTH = 40
"""Characters of an affliction's name, or of a name in a game's file."""
SETTING_LENGTH = 500
"""Characters of a house rule's value."""
KEY_PARTS = 20
"""Parts between dots of a key in a file of house rules."""
SEED = 2**53 - 1
"""The seed of the dice. This is the largest whole number that JavaScript reads exactly."""
ENTRY = 2**53 - 1
"""An entry's number."""

COMMAND_EVENTS = 100_000
"""Events that one command produces. If it is refused for this, pass the time in shorter spans."""
CORRECTION_ENTRIES = 50_000
"""Entries that an undo or a correction reaches back, or that a merged copy is ahead. `fork --at` goes further."""
CORRECTION_EVENTS = 200_000
"""Events that one correction works out again."""
ROW_BYTES = 64 * 2**20
"""An entry, or its line in a jsonl export. Any entry that can be written can be imported."""
FORECAST_STEPS = 20_000
"""Game seconds in which something happens, in the forecast of one doom. Beyond them its cause is `unknown`."""
LOOKAHEAD_WORK = 1_000_000
"""Units of work that one command spends on looking ahead. Replaying an event costs one."""

INPUT_FILE_BYTES = 2**20
"""A file of house rules or of commands."""
ROSTER_BYTES = 10 * 2**20
"""A roster."""
ROSTER_LINES = 500_000
"""Lines of a roster."""
BLOCK_LABELS = 1_000
"""Labels in one stat block."""
LISTED_RECORDS = 50_000
"""Records in one list or table of JSON or YAML."""
YAML_VALUES = 2_000_000
"""Values in a roster's YAML, counting what each alias repeats."""
UNPACKED_WORKBOOK_BYTES = 10 * 2**20
"""A workbook, uncompressed."""
SHEET_ROWS = 10_000
"""Rows of a workbook's sheet, or of a roster's Markdown tables."""
SHEET_COLUMNS = 256
"""Columns of a workbook's sheet."""

GAME_LENGTH = 100_000
"""Characters of a game's file."""
GAME_NAMES = 100
"""Items in one table or list of a game's file."""
FORMULA_LENGTH = 500
"""Characters of a formula."""
NESTING = 40
"""Levels of nesting in YAML, or of a game's steps, routines and brackets."""
GAME_TERMS = 20_000
"""Terms and steps of a game, counting each use of a routine or a derived value."""
REPEATS = 20
"""A step's `times` in version 1 of the game language."""
INSTANCES = 100
"""Instances of one state, in one character or location."""
STEPS_AT_ONCE = 10_000
"""Steps that one action or timer takes."""
