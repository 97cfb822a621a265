"""A Discord bot with one command, `/wounds LINE`, and a campaign for each channel.

DISCORD_TOKEN=... python discord_bot.py FOLDER
"""

import asyncio
import logging
import os
import sys
from pathlib import Path
from threading import Lock

import discord
from discord import app_commands

from ledger import Campaign
from wounds import chat

REFEREE_ROLE = "referee"


class Bot(discord.Client):
    def __init__(self, folder: Path) -> None:
        super().__init__(intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
        self.folder = folder
        self.starting = Lock()
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(wounds)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    def answer(self, channel: int | None, line: str, key: str, player: str | None) -> tuple[list[str], list[str]]:
        """The messages for whoever asked, and those for the channel. `player` is None for the referee."""
        path = self.folder / f"{channel}.db"
        with self.starting:
            if not path.exists():
                if player:
                    return [f"This channel has no campaign yet. Anyone with the role {REFEREE_ROLE} can start one."], []
                Campaign.create(path, name="The campaign").close()
        answer = chat.answer(path, line, player=player, key=key)
        return answer.messages, [] if player else answer.announcement  # a player's answer is public already


@app_commands.command(description="Play or read this channel's campaign. Try: help")
@app_commands.describe(line="As typed after `wounds`, such as: hit Ann left-arm 6 --weapon sword")
@app_commands.guild_only()
async def wounds(interaction: discord.Interaction[Bot], line: str) -> None:
    roles = interaction.user.roles if isinstance(interaction.user, discord.Member) else []
    referee = any(role.name.lower() == REFEREE_ROLE for role in roles)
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


@wounds.error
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
