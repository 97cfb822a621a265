"""The names that a game's file cannot use, since Wound Ledger has commands, options or keys of those names."""

_ON_EVERY_COMMAND = "name command note dry-run json as-json verbose help time example from-file from-plugin"
COMMANDS = frozenset(
    """init add edit rename reveal retire house-rules session games activity turn wait rest afflict heal cure kill
    miracle note run undo redo amend insert retract fork status advice outlook history states log replay autopsy rules
    export import verify serve demo completion help act plug-in""".split()  # noqa: SIM905
)
OPTIONS = frozenset(f"{_ON_EVERY_COMMAND} new location location-roll damage by weapon ignore-armor medic wound".split())
_STATES = frozenset(["state", "life", "condition", "none"])
BY_TABLE = {
    "actions": COMMANDS,
    "stats": frozenset(f"{_ON_EVERY_COMMAND} new npc count first mook hidden body from row only by newcomers".split()),
    "settings": frozenset(["dice", "start", "turn", "rest-grace", "afflictions", "preset"]),
    "states": _STATES,
    "levels": _STATES,
    "deaths": frozenset(["referee", "unknown"]),
}
