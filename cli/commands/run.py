"""`chatref run`."""

import logging
import os
from importlib.util import find_spec
from typing import Annotated

import typer

from chatref.engine.errors import ChatrefError

app = typer.Typer()

_NO_TOKEN = """\
DISCORD_TOKEN is not set. To run Chatref in your own server:
  1. At https://discord.com/developers/applications, choose New Application, then Bot.
  2. Switch on Message Content Intent, and press Reset Token.
  3. export DISCORD_TOKEN=<that token>, and start again. Chatref then prints its invite link.
"""


@app.command()
def run(
    practice: Annotated[
        bool, typer.Option("--practice", help="Open the practice server even if DISCORD_TOKEN is set.")
    ] = False,
) -> None:
    """Run the bot. With no DISCORD_TOKEN, open a practice server in the terminal."""
    import asyncio

    import discord

    from chatref.bot.host import Host, serve
    from chatref.bot.referee import read_config
    from chatref.engine.config import Config

    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Chatref joins no voice channel.
    config = Config.load()
    read_config(config)
    token = os.environ.get("DISCORD_TOKEN", "").strip()
    if token and not practice:
        asyncio.run(serve(Host(config), token))
        return
    if not token:
        typer.echo(_NO_TOKEN)
    if find_spec("simcord") is None:
        raise ChatrefError(
            "To try it without Discord, install the practice server: pip install simcord==3.2.1"
        )
    logging.getLogger("discord.state").setLevel(logging.ERROR)  # Importing simcord draws a false warning.
    from chatref.cli.practice import open_practice_server

    open_practice_server(config)
