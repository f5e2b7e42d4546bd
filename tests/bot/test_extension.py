"""Loading into someone else's bot, the standalone host, and the database."""

import asyncio
import signal
import sqlite3
import sys

import discord
import pytest
import simcord
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from discord.ext import commands

from chatref.bot import install
from chatref.bot.host import Host, serve
from chatref.bot.posts import read_message
from chatref.bot.store.database import Database, database_url
from chatref.bot.store.schema import metadata
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from tests.bot.harness import THREAT, ScriptedJudge, Server

INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True)


def listeners(bot):
    return [f for event in bot.extra_events.values() for f in event if f.__module__.startswith("chatref")]


@pytest.fixture
def own_modules():
    """discord.py forgets an extension's modules when it unloads it. Other tests keep using theirs."""
    kept = {name: module for name, module in sys.modules.items() if name.startswith("chatref.bot")}
    yield
    sys.modules.update(kept)
    sys.modules["chatref"].bot = kept["chatref.bot"]


async def test_it_loads_reloads_and_unloads_cleanly(tmp_path, monkeypatch, own_modules, errors):
    (tmp_path / "mine.yml").write_text("engine: {profile: lite}")
    monkeypatch.setenv("CHATREF_CONFIG", str(tmp_path / "mine.yml"))
    monkeypatch.setenv("CHATREF_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(Engine, "load", lambda **_: ScriptedJudge())
    bot = commands.Bot("!", intents=INTENTS)
    async with simcord.run(bot, settle_timeout=60) as env:
        await bot.load_extension("chatref.bot")
        await bot.tree.sync()
        server = await Server(env).enforce()
        await bot.reload_extension("chatref.bot")
        await server.say(THREAT)
        assert (server.visible(), len(server.cards())) == ([], 1)

        await bot.unload_extension("chatref.bot")
        assert (dict(bot.cogs), bot.tree.get_commands(), listeners(bot)) == ({}, [], [])
        await server.say(THREAT, server.other)
        assert server.visible() == [THREAT]


async def test_closing_drains_the_queue(server):
    stored = server.env.backend.create_message(server.chat.id, server.member.id, THREAT, broadcast=False)
    with server.env.time_context():
        (post,) = read_message(server.chat.last_message, server.env.now())
        server.referee.pipeline.submit(post)
        await server.referee.close()
    assert (post.message_ids, server.visible(), len(server.cards())) == ((stored.id,), [], 1)


async def test_a_clash_with_the_hosts_commands_leaves_nothing_behind(config, judges):
    bot = commands.Bot("!", intents=INTENTS)

    @bot.tree.command()
    async def appeal(interaction: discord.Interaction):
        """The host's own."""

    with pytest.raises(ChatrefError, match="command name 'appeal'"):
        await install(bot, config, judges=judges)
    assert (dict(bot.cogs), bot.tree.get_commands(), listeners(bot)) == ({}, [appeal], [])


async def test_a_host_without_the_intent_is_told_what_to_do(config, judges):
    with pytest.raises(ChatrefError, match="message_content"):
        await install(commands.Bot("!", intents=discord.Intents.default()), config, judges=judges)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"bot": {"retention_days": 0}}, r"config.yml: bot.retention_days: .*greater than 0"),
        ({"bot": {"retension": 1}}, "bot.retension: unknown key"),
        ({"bot": {"database_url": "mysql://host/db"}}, "bot.database_url"),
        ({"ladder": {"hate": {"sure": ["mute"]}}}, "ladder.hate.sure.0"),
    ],
)
async def test_a_bad_configuration_is_refused_at_the_start(config, judges, overrides, message):
    with pytest.raises(ChatrefError, match=message):
        await install(commands.Bot("!", intents=INTENTS), config.override(overrides), judges=judges)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (discord.LoginFailure(), "Reset Token"),
        (discord.PrivilegedIntentsRequired(0), "Message Content.*oauth2/authorize"),
    ],
)
async def test_the_standalone_host_explains_a_refused_login(config, judges, monkeypatch, error, advice):
    async def refuse(token):
        raise error

    host = Host(config, judges)
    monkeypatch.setattr(host, "login", refuse)
    with pytest.raises(ChatrefError, match=advice):
        await serve(host, "not a token")
    assert (host.intents.members, host.intents.presences) == (False, False)


async def test_sigterm_closes_the_standalone_host(config, judges, monkeypatch):
    async def login(token):
        await install(host, config, judges=judges)
        signal.raise_signal(signal.SIGTERM)
        await asyncio.Event().wait()

    host = Host(config, judges)
    monkeypatch.setattr(host, "login", login)
    await serve(host, "not a token")
    assert (host.is_closed(), dict(host.cogs)) == (True, {})


async def test_the_migrations_build_the_schema(tmp_path):
    database = await Database.open(database_url("", tmp_path / "new folder?"))
    async with database.engine.connect() as connection:
        differences = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c), metadata)
        )
    await database.close()
    assert differences == []


async def test_a_database_from_a_newer_release_or_a_damaged_one_is_refused(tmp_path):
    url = database_url("", tmp_path)
    await (await Database.open(url)).close()
    connection = sqlite3.connect(url.database, isolation_level=None)
    connection.execute("UPDATE alembic_version SET version_num = '999'")
    connection.close()
    with pytest.raises(ChatrefError, match="a newer Chatref"):
        await Database.open(url)
    (tmp_path / "chatref.db").write_text("not a database, though long enough to be read as one" * 9)
    with pytest.raises(ChatrefError, match="not a database"):
        await Database.open(url)
