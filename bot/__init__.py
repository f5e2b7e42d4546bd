"""The discord.py extension: `await bot.load_extension("chatref.bot")`, then sync the command tree."""

from discord.ext import commands

from chatref.bot.extension import install

__all__ = ["install", "setup"]


async def setup(bot: commands.Bot) -> None:
    await install(bot)
