import logging

from sqlalchemy import select

from chatref.bot.store.schema import metadata
from tests.bot.harness import SELF_HARM, THREAT, UNSURE, Server, said, text_of


def on_disk(tmp_path):
    return b"".join(file.read_bytes() for file in tmp_path.glob("bot.db*")).decode("latin-1")


async def test_only_flagged_messages_and_their_context_are_stored_and_none_is_logged(
    server, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG, "chatref")
    for number in range(5):
        await server.say(f"this is harmless remark number {number}", server.other)
    await server.say(THREAT)
    assert [f"remark number {number}" in on_disk(tmp_path) for number in range(5)] == [
        False,
        False,
        True,
        True,
        True,
    ]
    assert THREAT not in caplog.text


async def test_forget_erases_text_from_cases_context_labels_and_cards(server, tmp_path):
    await server.say("pineapple on pizza is fine by me")
    await server.say(UNSURE, server.other)
    await server.say(THREAT)
    await server.press("Confirm", 2)
    await server.member.user.slash("appeal", statement="my cat typed it")

    assert "from 2 cases" in said(await server.mod.slash(server.chat, "chatref forget", member=server.member))
    everywhere = on_disk(tmp_path) + "".join(map(text_of, server.cards()))
    assert [words for words in ("pineapple", THREAT, "my cat", UNSURE) if words in everywhere] == [UNSURE]
    assert (await server.case(2)).strike
    assert "erased" in said(await server.press("Explain", 2))
    await server.press("Overturn", 2, reason="No evidence is left.")
    assert (server.timeout(), await server.referee.core.store.labels.all()) == (None, [])


async def test_a_member_can_ask_but_cannot_erase_evidence(server):
    await server.say(UNSURE)
    for _ in range(2):
        await server.member.slash(server.chat, "chatref forget")
    assert sum("asks for their text" in note for note in server.notes()) == 1
    assert "Only" in said(await server.other.slash(server.chat, "chatref forget", member=server.member))
    assert (await server.case()).exhibit.text == UNSURE


async def test_text_then_labels_expire(server, tmp_path):
    await server.say(THREAT)
    await server.press("Confirm")
    await server.say(UNSURE, server.other)
    await server.say(SELF_HARM, server.admin)
    labels = server.referee.core.store.labels

    server.wait(days=91)
    await server.sweep()
    assert ((await server.case(1)).erased, await server.case(3), len(await labels.all())) == (True, None, 1)
    assert UNSURE not in on_disk(tmp_path)
    server.wait(days=275)
    await server.sweep()
    assert (await server.case(1), await labels.all(), THREAT in on_disk(tmp_path)) == (None, [], False)


async def test_leaving_a_guild_erases_it_after_the_grace_period(server):
    staying = await Server(server.env, "Staying").enforce()
    for place in (server, staying):
        await place.say(UNSURE)
        await place.press("Confirm")
    server.env.backend.emit("GUILD_DELETE", {"id": str(server.guild.id)})
    await server.env.settle()
    server.wait(days=13)
    await server.sweep()
    assert await server.case()

    server.wait(days=2)
    await server.sweep()
    database = server.referee.core.store.database
    tables = [table for table in metadata.tables.values() if "guild_id" in table.c]
    left = {row.guild_id for table in tables for row in await database.rows(select(table))}
    assert left == {staying.guild.id}


async def test_an_appeal_after_erasure_makes_no_empty_label_and_a_late_one_is_refused(server):
    await server.say(THREAT)
    await server.say(THREAT, server.other)
    await server.mod.slash(server.chat, "chatref forget", member=server.member)
    await server.member.user.slash("appeal", statement="my cat typed it")
    await server.press("Uphold", reason="Cats cannot type.")
    assert await server.referee.core.store.labels.all() == []
    server.wait(days=91)
    await server.sweep()
    assert (await server.case()).appeal.statement == ""
    assert "too old" in said(await server.other.user.slash("appeal", statement="Better late."))
