"""The refusal of an option that is given twice. Click would keep the last, and drop the other without a word."""

from collections import Counter

import click

from ledger.engine.ambiguity import several_in_one, twice


def refuse_repeats(command: click.Command, words: list[str], parent: click.Context | None) -> None:
    """Raise `UsageError` if the words give one option twice, under any of its names, and it is not meant to repeat."""
    if parent and parent.resilient_parsing:  # a line that is only being completed
        return
    # Other faults are left for the real parsing to report.
    ctx = click.Context(command, parent, command.name, resilient_parsing=True, ignore_unknown_options=True)
    times = Counter(command.make_parser(ctx).parse_args(words.copy())[2])
    for option in command.params:
        if times[option] > 1 and not option.multiple:
            several = next(
                (several_in_one(it) for it in getattr(command, "fields", ()) if it.name == option.name), None
            )
            flag = next((it for it in option.opts if it.startswith("--")), option.opts[0])
            ctx.fail(f"{twice(flag, several)}.")
