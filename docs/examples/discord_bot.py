"""A Discord bot with a campaign for each channel: `/campaign GAME` starts it, and `/wounds LINE` plays it.

DISCORD_TOKEN=... python discord_bot.py FOLDER
"""

import asyncio
import logging
import os
import sys
from pathlib import Path

import discord
from discord import app_commands

from ledger import Campaign, LedgerError, game_names, read_game
from wounds import chat

REFEREE_ROLE = "referee"
MOST_CHARACTERS = 2000  # in one of Discord's messages


class Bot(discord.Client):
    def __init__(self, folder: Path) -> None:
        super().__init__(intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
        self.folder = folder
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(campaign)
        self.tree.add_command(wounds)
        self.tree.error(failed)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    def begin(self, channel: int | None, name: str, game: str, file: bytes | None) -> str:
        """Start a channel's campaign in a game that ships, or in that of a file, and return what to say of it."""
        path = self.folder / f"{channel}.db"
        if path.exists():
            return "This channel has a campaign already."
        try:
            played = game if file is None else read_game(file.decode("utf-8-sig"))
            with Campaign.create(path, name=name, game=played) as started:
                return f"The campaign has begun, in {started.game.name}. Try `/wounds help add`."
        except (LedgerError, UnicodeDecodeError) as error:
            return str(error)[:MOST_CHARACTERS]

    def answer(self, channel: int | None, line: str, key: str, player: str | None) -> tuple[list[str], list[str]]:
        """The messages for whoever asked, and those for the channel. `player` is None for the referee."""
        path = self.folder / f"{channel}.db"
        if not path.exists():
            return [f"This channel has no campaign yet. Anyone with the role {REFEREE_ROLE} can give `/campaign`."], []
        answer = chat.answer(path, line, player=player, key=key)
        return answer.messages, [] if player else answer.announcement  # a player's answer is public already


def is_referee(interaction: discord.Interaction[Bot]) -> bool:
    roles = interaction.user.roles if isinstance(interaction.user, discord.Member) else []
    return any(role.name.lower() == REFEREE_ROLE for role in roles)


@app_commands.command(description="Start this channel's campaign.")
@app_commands.describe(game="The rules to play by", file="A game file of your own, in place of a game")
@app_commands.choices(game=[app_commands.Choice(name=name, value=name) for name in game_names()])
@app_commands.guild_only()
async def campaign(
    interaction: discord.Interaction[Bot],
    game: str = "",
    file: discord.Attachment | None = None,
    name: str = "The campaign",
) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    if not is_referee(interaction):
        message = f"Only someone with the role {REFEREE_ROLE} can start a campaign."
    elif bool(game) == bool(file):
        message = "Choose a game, or else attach a game file."
    else:
        text = await file.read() if file else None
        message = await asyncio.to_thread(interaction.client.begin, interaction.channel_id, name, game, text)
    await say(interaction, message, private=True)


@app_commands.command(description="Play or read this channel's campaign. Try: help")
@app_commands.describe(line="As typed after `wounds`, such as: hit Ann left-arm 6 --weapon sword")
@app_commands.guild_only()
async def wounds(interaction: discord.Interaction[Bot], line: str) -> None:
    referee = is_referee(interaction)
    # Discord waits three seconds, and an autopsy can take longer. Only the referee sees the referee's answers.
    await interaction.response.defer(ephemeral=referee, thinking=True)
    player = None if referee else interaction.user.name  # unique, which a nickname is not
    messages, announcement = await asyncio.to_thread(
        interaction.client.answer, interaction.channel_id, line, str(interaction.id), player
    )
    for message in messages:
        await say(interaction, message, private=referee)
    for message in announcement:
        await interaction.followup.send(message)


async def failed(interaction: discord.Interaction[Bot], error: app_commands.AppCommandError) -> None:
    logging.getLogger("discord").error("A line failed", exc_info=error)
    await say(interaction, "That failed, and the bot's log says why. `log` shows whether it was written.", private=True)


async def say(interaction: discord.Interaction[Bot], message: str, *, private: bool) -> None:
    """Send a message to whoever asked. The first fills the deferred answer, and is as private as that was made."""
    if interaction.extras.get("answered"):
        await interaction.followup.send(message, ephemeral=private)
    else:
        await interaction.edit_original_response(content=message)
        interaction.extras["answered"] = True


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    Bot(Path(sys.argv[1])).run(os.environ["DISCORD_TOKEN"])
