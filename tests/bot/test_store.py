"""A million cases stay cheap only while no query reads a whole table, or all of a guild's cases."""

import sqlite3

from sqlalchemy import event

from tests.bot.harness import INSULT, THREAT, UNSURE


async def test_every_query_on_cases_uses_a_narrow_index(server, tmp_path):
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
