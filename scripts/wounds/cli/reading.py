"""The commands that only read."""

import os

import click

import projections
from ledger.games.catalog import DEFAULT
from projections import rulebook
from wounds.cli.caller import DEFAULT_FILE, caller
from wounds.cli.completion import characters, locations, rule_ids
from wounds.cli.context import (
    EntryNumber,
    example,
    fight_option,
    for_players_option,
    json_option,
    session_option,
    verbose_parameter,
)
from wounds.cli.screens import records, triage
from wounds.cli.screens import rules as rules_screen
from wounds.cli.screens.stats import show_stats
from wounds.cli.screens.stepping import step_through
from wounds.cli.terminal import say, say_json, say_json_list, say_table


@click.command(epilog=example("status", 'status Feldman --time "Day 1 00:00"'))
@click.argument("name", required=False, shell_complete=characters)
@click.option("--at", type=EntryNumber(), metavar="ENTRY", help="As things stood just after this entry.")
@click.option("--time", metavar="MOMENT", help='As things stood at a moment, such as "Day 2 14:00".')
@click.option("--full", is_flag=True, help="Everyone in full, NPCs too, with every location and its armour.")
@for_players_option
@json_option
def status(name: str | None, at: int | None, time: str | None, full: bool, for_players: bool, as_json: bool) -> None:
    """Show any fight's order, who dies next, what would stop it, and every wound. NAME shows one in full."""
    with caller().campaign() as campaign:
        shown = projections.status(campaign, name, at=at, time=time, for_players=for_players, player=caller().player)
        voice = campaign.voice()
    if as_json:
        say_json(shown)
    else:
        past, in_full = at is not None or time is not None, full or name is not None
        triage.show_status(shown, voice, past=past, in_full=in_full, every_location=full)


@click.command(params=[verbose_parameter()], epilog=example("history Peter left-arm"))
@click.argument("name", shell_complete=characters)
@click.argument("location", required=False, shell_complete=locations)
@for_players_option
@json_option
def history(name: str, location: str | None, for_players: bool, as_json: bool) -> None:
    """Show a character's full medical record, or one location's."""
    with caller().campaign() as campaign:
        record = projections.history(campaign, name, location, for_players=for_players)
    (say_json if as_json else records.show_history)(record)


@click.command(epilog=example("states Feldman left-arm"))
@click.argument("name", shell_complete=characters)
@click.argument("location", required=False, shell_complete=locations)
@for_players_option
@json_option
def states(name: str, location: str | None, for_players: bool, as_json: bool) -> None:
    """Show the path of each of a character's state machines, or of one location's."""
    with caller().campaign() as campaign, campaign.reading():
        name, voice = campaign.character(name, for_players=for_players).name, campaign.voice()
        found = projections.states(campaign, name, location, for_players=for_players)
    if as_json:
        say_json(found)
    else:
        records.show_states(name, found.moves, voice)


@click.command(epilog=example("log --all"))
@session_option
@fight_option
@click.option("--all", "everything", is_flag=True, help="Every entry as written, with what was undone or corrected.")
@click.option("--author", metavar="NAME", help="Only what this player wrote, or `referee`.")
@json_option
def log(session: str | None, fight: str | None, everything: bool, author: str | None, as_json: bool) -> None:
    """List the entries that stand, in the order of the story."""
    with caller().reading() as campaign:
        lines = projections.log(campaign, session=session, fight=fight, everything=everything, author=author)
        if as_json:
            say_json_list("entries", lines)
        else:
            records.show_log(lines, campaign.voice())


@click.command(params=[verbose_parameter()], epilog=example("replay --session 1", "replay --fight last"))
@session_option
@fight_option
@click.option("--character", metavar="NAME", shell_complete=characters, help="Only this character.")
@click.option("--step", is_flag=True, help="Wait after each action: b goes back, s shows the status, q stops.")
@for_players_option
@json_option
def replay(
    session: str | None, fight: str | None, character: str | None, step: bool, for_players: bool, as_json: bool
) -> None:
    """Tell the story again, action by action."""
    if step:
        caller().require_terminal("--step")
    with caller().reading() as campaign:
        steps = projections.replay(campaign, session=session, fight=fight, character=character, for_players=for_players)
        if as_json:
            say_json_list("entries", steps)
        elif step:
            step_through(campaign, records.shown_together(steps), for_players=for_players)
        else:
            for told in records.shown_together(steps):
                records.show_action(told, campaign.calendar())


@click.command(epilog=example("stats", "stats Peter --session last"))
@click.argument("name", required=False, shell_complete=characters)
@session_option
@fight_option
@for_players_option
@json_option
def stats(name: str | None, session: str | None, fight: str | None, for_players: bool, as_json: bool) -> None:
    """Count blows, damage, kills, healing, close calls and luck, by character and by session."""
    with caller().campaign() as campaign:
        found = projections.stats(campaign, name, session=session, fight=fight, for_players=for_players)
    (say_json if as_json else show_stats)(found)


@click.command(epilog=example("rules", "rules T9"))
@click.argument("id", required=False, shell_complete=rule_ids)
@for_players_option
@json_option
def rules(id: str | None, for_players: bool, as_json: bool) -> None:
    """List the rules, the weapons and the house rules in force, or explain one rule, by ID or by title."""
    path, game = caller().path(), DEFAULT
    in_force = game.setup.usual_rules
    if str(path) != DEFAULT_FILE or os.path.lexists(path):  # the rulebook can be read before there is any campaign
        with caller().campaign() as campaign:
            game, in_force = campaign.game, rulebook.in_force(campaign, for_players=for_players)
    if id is not None:
        (say_json if as_json else rules_screen.show_rule)(rulebook.paragraph(game, id, in_force))
        return
    paragraphs, house_rules = rulebook.paragraphs(game, in_force), rulebook.house_rules(in_force)
    if as_json:
        say_json(
            {
                "rules": paragraphs,
                "weapons": in_force.known_weapons(),
                "house_rules": house_rules,
                "toml": in_force.as_toml(),
            }
        )
    else:
        rules_screen.show_contents(game.rulebook, paragraphs)
        rules_screen.show_house_rules(house_rules, in_force.weapons_by_type())


@click.command(epilog=example("creatures", "creatures giant rat"))
@click.argument("text", nargs=-1)
@json_option
def creatures(text: tuple[str, ...], as_json: bool) -> None:
    """List the creatures that `add --creature` can add, or search them by name."""
    with caller().campaign() as campaign:
        game, found = campaign.game, projections.creatures(campaign, " ".join(text))
    if not game.setup.creatures():
        raise game.no_creatures()
    if as_json:
        say_json({"creatures": found})
    elif found:
        rows = [(it.name, ". ".join(filter(None, [it.summary, it.note]))) for it in found]
        say_table([("creature", "sheet"), *rows])
    else:
        say(f"No creature of {game.name} has a name like that: `creatures` alone lists them all.")


@click.command("list", epilog=example("session list"))
@for_players_option
@json_option
def session_list(for_players: bool, as_json: bool) -> None:
    """List the sessions, with their real and game times, wounds and deaths."""
    with caller().campaign() as campaign:
        found, calendar = projections.sessions(campaign, for_players=for_players), campaign.calendar()
    if as_json:
        say_json({"sessions": found})
    else:
        records.show_sessions(found, calendar)


COMMANDS = {str(each.name): each for each in (status, history, states, log, replay, stats, rules, creatures)} | {
    "session list": session_list
}
