"""`/chatref`. Discord wants a command's subcommands in one group, so they are gathered here."""

from discord import app_commands
from discord.ext import commands

from chatref.bot.cogs.casework import CaseworkCommands
from chatref.bot.cogs.model import ModelCommands
from chatref.bot.cogs.policy import PolicyCommands
from chatref.bot.cogs.setup import SetupCommands


@app_commands.guild_only()
class ChatrefCog(
    SetupCommands,
    PolicyCommands,
    CaseworkCommands,
    ModelCommands,
    commands.GroupCog,
    name="Chatref",
    group_name="chatref",
    group_description="Set up Chatref and work through its cases",
):
    pass
