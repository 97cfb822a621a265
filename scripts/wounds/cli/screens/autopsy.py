"""The terminal output of `autopsy`."""

from ledger.engine.telling import Voice
from ledger.model.commands.spelling import quoted
from ledger.model.description import Plot, Sample
from projections.autopsy import Autopsy
from projections.vitals import shown_at
from wounds.cli.caller import caller
from wounds.cli.context import verbose
from wounds.cli.screens.records import show_dated
from wounds.cli.terminal import say, say_wrapped

_COLUMNS = 40
_BLOCKS = "▁▂▃▄▅▆▇█"


def show_autopsy(report: Autopsy, voice: Voice, *, for_players: bool = False) -> None:
    say((f"Autopsy of {report.character}", "title"))
    say_wrapped([], report.summary, "danger")
    if report.revived:
        say("A miracle has since undone this death.")
    for number, death in enumerate(report.earlier_deaths, 1):
        told = f"Died before, {voice.dying(death.cause)} at {voice.moment(death.at)}; a miracle undid it"
        say_wrapped([], f"{told} (see --death {number}).")

    _heading("The chain of events")
    show_dated(report.chain if verbose() else report.outline)
    if report.authors:
        say_wrapped(["  "], report.entered_by, "faint")
    _show_chart(report.plots, report.chart, voice)
    if report.rolls or (report.chart and not for_players):  # there may be rolls that players cannot see
        rolls = report.rolls if verbose() else report.rolls_in_short()
        _section("The dice", [(f"#{it.entry}", it.text) for it in rolls] or [("", "No roll had a part in it.")])
    rules = [(it.rule, f"Ruling: {it.text}") for it in report.rulings]
    for it in report.house_rules:
        usual = "the default" if it.value == it.default else f"changed from {it.default}"
        aside = "" if it.default == "none" else f" ({usual})"
        rules.append((it.rule, f"House rule: {it.key} = {it.value}{aside}."))
    _section("Rulings and house rules that mattered", rules)
    _section("The referee's hand", [(f"#{it.entry}", it.text) for it in report.interventions])

    if report.luck:
        _section("The odds", [("", report.luck.text)])
    if report.verdict:
        _heading("Missed chances")
        for number, chance in enumerate(report.chances, 1):
            say_wrapped([f"  {number}. "], chance.text, "care" if chance.outcome == "survives" else "")
            for command in chance.commands if verbose() else ():
                say((f"       {caller().to_paste(command)}", "command"))
        say_wrapped(["  "], report.verdict, "faint" if report.chances else "")
    if report.chances:
        say(
            ("  To take one, as one action: ", "faint"),
            (caller().to_paste(f"autopsy {quoted(report.character)} --apply N"), "command"),
        )
    if any(chance.percent < 100 and chance.deadline is not None for chance in report.chances):
        say(("  The ledger then rolls for the care, unless you add the table's throw with --roll.", "faint"))


def _heading(title: str) -> None:
    say()
    say((title, "title"))


def _section(title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        _heading(title)
    for label, text in rows:
        say_wrapped([(f"  {label:<5}" if label else "  ", "faint")], text)


def _show_chart(plots: list[Plot], samples: list[Sample], voice: Voice) -> None:
    if not (samples and plots):
        return
    first, last = samples[0], samples[-1]
    _heading("The last stretch")
    moments = [first.at + (last.at - first.at) * column // (_COLUMNS - 2) for column in range(_COLUMNS - 1)]
    width = max(6, *(len(plot.label) for plot in plots)) + 1
    for plot in plots:
        values = [plot.shown(sample) for sample in samples[-_COLUMNS:]]
        if last.at > first.at:
            values = [plot.shown(first), *(shown_at(plot, samples, at) for at in moments)]
        low, high = min(plot.low, *values), max(plot.high, *values)
        blocks = "".join(_BLOCKS[round((each - low) / ((high - low) or 1) * (len(_BLOCKS) - 1))] for each in values)
        change = f"  {round(values[0], 1):g}{plot.unit} to {round(values[-1], 1):g}{plot.unit}"
        say(f"  {plot.label:<{width}}", (blocks, "harm"), change)
    if last.at > first.at:
        start, end = voice.moment(first.at), voice.moment(last.at)
        say((f"  {'':<{width}}{start}{end:>{_COLUMNS - len(start)}}", "faint"))
