"""The store, on SQLite and on PostgreSQL, and copies of it."""

import asyncio
import json
import sqlite3
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, make_url, select, text
from typer.testing import CliRunner

from chatref.bot.store import Store
from chatref.bot.store import database as databases
from chatref.bot.store.schema import metadata
from chatref.cli.main import app
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from tests.bot.harness import HATE, INSULT, THREAT, UNSURE, buttons
from tests.support.databases import empty_postgresql, on_both


@pytest.fixture
def db(database_url, tmp_path, monkeypatch):
    (tmp_path / "mine.yml").write_text(json.dumps({"bot": {"database_url": database_url}}))
    monkeypatch.setenv("CHATREF_CONFIG", str(tmp_path / "mine.yml"))
    return lambda *arguments: asyncio.to_thread(
        CliRunner().invoke, app, ["db", *map(str, arguments)], catch_exceptions=False
    )


async def fill(server):
    """Something in every table."""
    await server.admin.slash(server.chat, "lexicon add", term="Grimjaw")
    await server.say(f"{THREAT} ☠ привет")
    await server.say(f"{server.mod.mention} {INSULT}", server.other)
    await server.press("Confirm")
    await server.sweep()


async def contents(url, tmp_path):
    database = await databases.Database.open(databases.database_url(url, tmp_path))
    try:
        return {
            name: sorted(repr(tuple(row)) for row in await database.rows(select(t)))
            for name, t in metadata.tables.items()
        }
    finally:
        await database.close()


@on_both
async def test_the_migrations_build_the_schema(server):
    async with server.referee.core.store.database.engine.connect() as connection:
        assert (
            await connection.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), metadata))
            == []
        )


@on_both
async def test_a_case_is_stored_decided_counted_and_erased(server, database_url, tmp_path):
    store, guild = server.referee.core.store, server.guild.id
    await fill(server)
    await server.say(UNSURE, server.other)
    await server.member.user.slash("appeal", statement="It was a quote.")
    assert {case.number for case in (await store.cases.queue(guild, 10))[0]} == {1, 2}
    await server.press("Overturn", reason="So it was.")
    assert [(label.label, label.source) for label in await store.labels.all()] == [
        (Label.NON_TOXIC, "appeal")
    ]
    figures = await store.statistics.figures(guild, datetime(2000, 1, 1, tzinfo=UTC))
    assert (figures.flagged, figures.appeals) == ({Label.THREAT: 2}, {"overturned": 1})
    assert await store.labels.remove_precedents(guild, 1)
    assert (await store.labels.precedents(guild), await store.cases.get(guild, 2**40)) == ({}, None)

    await server.configure("forget", member=server.member)
    left = repr(await contents(database_url, tmp_path))
    assert (THREAT in left, UNSURE in left) == (False, True)
    server.wait(days=100)
    await server.sweep()
    assert UNSURE not in repr(await contents(database_url, tmp_path))
    await store.erasure.guild(guild)
    assert [name for name, rows in (await contents(database_url, tmp_path)).items() if rows] == ["jobs"]


@on_both
async def test_two_processes_neither_share_a_case_number_nor_lose_an_edit(server, database_url, tmp_path):
    await server.say(HATE)
    first = await server.case()
    other = Store(await databases.Database.open(databases.database_url(database_url, tmp_path)))

    async def work(store):
        async with store.cases.ledger(first.guild_id) as ledger:
            await ledger.save(case := first.model_copy(update={"number": 0}))
        async with store.cases.edit(first.guild_id, 1) as edited:
            edited.decisions += 1
        return case.number

    numbers = await asyncio.gather(*map(work, [server.referee.core.store, other] * 10))
    await other.database.close()
    assert (sorted(numbers), (await server.case()).decisions) == (list(range(2, 22)), first.decisions + 20)


async def test_a_database_that_postgresql_lacks_is_named_without_the_password(tmp_path):
    async with empty_postgresql() as url:
        wrong = make_url(url).set(database="absent", password=make_url(url).password or "hunter2")
        with pytest.raises(ChatrefError, match='"absent" does not exist') as refusal:
            await contents(wrong.render_as_string(hide_password=False), tmp_path)
    assert ":***@" in str(refusal.value)


async def test_a_running_bots_database_is_backed_up_whole(server, db, database_url, tmp_path):
    await fill(server)
    backup = tmp_path / "backups" / "monday.db"
    await db("backup", backup)
    assert (list(backup.parent.iterdir()), backup.stat().st_mode & 0o077) == ([backup], 0)
    assert await contents(f"sqlite:///{backup}", tmp_path) == await contents(database_url, tmp_path)
    with pytest.raises(ChatrefError, match="already exists"):
        await db("backup", backup)


async def test_what_is_no_database_is_not_copied(db, tmp_path):
    with pytest.raises(ChatrefError, match="There is no database"):
        await db("backup", tmp_path / "copy.db")
    (tmp_path / "bot.db").write_text("not a database, though long enough to be read as one" * 9)
    with pytest.raises(ChatrefError, match="not a database"):
        await db("backup", tmp_path / "copy.db")
    with pytest.raises(ChatrefError, match="postgresql://"):
        await db("copy", "copy.db")
    assert not (tmp_path / "copy.db").exists()


async def test_the_bot_carries_on_from_a_copy_in_postgresql(server, db, database_url, tmp_path):
    await fill(server)
    async with empty_postgresql() as url:
        assert "1 cases" in (await db("copy", url)).stdout
        copied = await contents(url, tmp_path)
        assert all(copied.values())
        assert copied == await contents(database_url, tmp_path)
        with pytest.raises(ChatrefError, match="already has rows"):
            await db("copy", url)

        server.env.bot.config = server.env.bot.config.override({"bot": {"database_url": url}})
        await server.restart()
        await server.say(HATE, server.other)
        assert "Undo" in buttons(server.card(2))
        await server.env.bot.close()


async def test_every_query_on_cases_uses_a_narrow_index(server, tmp_path):
    """A million cases stay cheap only while no query reads a whole table, or all of a guild's cases."""
    queries = {}
    engine = server.referee.core.store.database.engine.sync_engine

    @event.listens_for(engine, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, context, many):
        if statement.startswith(("SELECT", "UPDATE", "DELETE")):
            queries[statement] = parameters

    await server.say(THREAT)
    await server.say(f"{server.mod.mention} {INSULT}", server.other)
    await server.say(UNSURE, server.other)
    await server.press("Undo")
    await server.member.user.slash("appeal")
    for command in ("queue", "stats"):
        await server.configure(command)
    await server.configure("forget", member=server.member)
    server.wait(days=100)
    await server.sweep()

    connection = sqlite3.connect(tmp_path / "bot.db")
    steps = {
        (step, statement)
        for statement, parameters in queries.items()
        for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {statement}", parameters)
        if " cases " in f"{step} " or " quotes " in f"{step} "
    }
    connection.close()
    assert len(steps) > 10
    assert [
        found for found in steps if found[0].startswith("SCAN") or found[0].endswith("(guild_id=?)")
    ] == []


async def test_a_new_file_opens_while_another_process_is_writing_to_it(tmp_path):
    url = databases.database_url("", tmp_path)
    other = sqlite3.connect(url.database)
    other.execute("BEGIN IMMEDIATE")
    asyncio.get_running_loop().call_later(0.3, other.close)
    database = await databases.Database.open(url)
    assert await database.rows(text("PRAGMA journal_mode")) == [("wal",)]
    await database.close()
