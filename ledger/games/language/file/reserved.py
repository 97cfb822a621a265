"""The names that a game's file cannot use, since Wound Ledger has commands, options or keys of those names."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMANDS = _words(
    """init add edit rename reveal hide retire return house-rules session games activity turn wait rest afflict heal
    cure kill miracle note run undo redo amend insert retract fork diff merge status advice outlook history states log
    replay autopsy stats rules export import verify serve demo completion help act plug-in"""
)
_EVERYWHERE = _words("name command note dry-run json as-json verbose help time example from-file from-plugin new by")
OPTIONS = _EVERYWHERE | _words("location location-roll damage weapon ignore-armor medic wound with-care")
_OF_ADD = _words("npc count first mook hidden body from row rows only column sheet side ally player alias newcomers")
_STATES = _words("state life condition none")
BY_TABLE = {
    "actions": COMMANDS,
    "stats": _EVERYWHERE | _OF_ADD,
    "settings": _words("dice start turn rest-grace afflictions preset players-roll calendar"),
    "states": _STATES,
    "levels": _STATES,
    "deaths": _words("referee unknown"),
}
