import pytest

from tests.bot.harness import HATE, SELF_HARM, THREAT, UNSURE, ScriptedJudge, Server, said


async def explain(member, server, what):
    return said(await member.slash(server.chat, "explain", what=what))


async def test_a_case_shows_the_trace_that_was_stored_then(server):
    message = await server.say(THREAT)
    server.referee.core.judges.swap(ScriptedJudge(version="newer"))
    for what in ("1", "#1", "case 1", message.jump_url):
        shown = await explain(server.mod, server, what)
        for part in (
            "Model scripted",
            "Scripted model",
            "Scripted rule",
            "0 earlier live strikes",
            "timeout 1h",
        ):
            assert part in shown
    assert "Model newer" in await explain(server.mod, server, THREAT)


async def test_free_text_runs_every_stage_and_opens_no_case(server, judge):
    shown = await explain(server.mod, server, f"grimjaw {HATE}")
    assert "delete, warn" in shown
    assert "Game character: grimjaw" in shown
    assert (judge.batches[-1][0].thorough, await server.case()) == (True, None)


async def test_a_message_with_no_case_by_link_or_menu(server):
    message = await server.say("good game")
    assert "has no case" in await explain(server.mod, server, message.jump_url)
    assert "Non-toxic" in said(await server.mod.context_menu(server.chat, "Explain", message))


async def test_a_member_sees_their_own_case_in_the_server_and_from_the_notice(server):
    await server.say("somebody else's words, said before", server.other)
    await server.say(HATE)
    from_notice = said(await server.member.user.click(server.dms()[0], label="Explain"))
    assert from_notice == await explain(server.member, server, "1")
    assert "Scripted rule" in from_notice
    assert "somebody else" not in from_notice


async def test_a_member_cannot_probe_the_filter(server):
    await server.say(THREAT, server.other)
    messages = [await server.say(text) for text in (UNSURE, SELF_HARM, "good game")]
    asked = ["1", "2", "3", "99", THREAT, "good game", *(message.jump_url for message in messages)]
    replies = {await explain(server.member, server, what) for what in asked}
    replies |= {
        said(await server.member.context_menu(server.chat, "Explain", message)) for message in messages
    }
    (refusal,) = replies
    assert "case of your own" in refusal


@pytest.mark.parametrize("place", ["channel", "private thread"])
async def test_a_link_does_not_open_what_is_closed_to_the_moderator(server, place):
    if place == "channel":
        closed = server.private_channel("owners", server.admin)
    else:
        closed = server.env.backend.create_thread(server.chat.id, "owners", server.admin.id, type=12)
    secret = server.env.backend.create_message(closed.id, server.admin.id, "the secret")
    link = f"https://discord.com/channels/{server.guild.id}/{closed.id}/{secret.id}"
    assert "cannot read" in await explain(server.mod, server, link)
    assert "the secret" in await explain(server.admin, server, link)


async def test_one_guild_cannot_read_anothers_cases(server):
    elsewhere = await Server(server.env, "Elsewhere").enforce()
    message = await server.say(UNSURE)
    forged = message.jump_url.replace(str(server.guild.id), str(elsewhere.guild.id))
    for what in ("1", message.jump_url, forged):
        assert UNSURE not in await explain(elsewhere.mod, elsewhere, what)
    assert "Nothing is waiting" in said(await elsewhere.mod.slash(elsewhere.chat, "chatref queue"))

    backend = server.env.backend
    components = backend.get_message(server.review.id, server.card().id).components
    backend.create_message(elsewhere.review.id, backend.bot_user.id, "a copy", components=components)
    await elsewhere.say(UNSURE)
    copy = next(message for message in elsewhere.review.history() if message.content == "a copy")
    assert "no case 1" in said(await elsewhere.mod.click(copy, label="Confirm"))
