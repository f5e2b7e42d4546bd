"""The bot reads what members see."""

from datetime import timedelta

import pytest
from simcord.backend import serializers

from chatref.bot.case import Source
from tests.bot.harness import SELF_HARM, THREAT, UNSURE, text_of

HOUR = timedelta(hours=1)


async def emit(server, **changes):
    """A message that simulated members cannot write."""
    backend = server.env.backend
    stored = backend.create_message(server.chat.id, server.member.id, "placeholder", broadcast=False)
    backend.emit("MESSAGE_CREATE", serializers.message_payload(backend, stored) | changes)
    await server.env.settle()


async def test_an_edit_of_an_uncached_message(server):
    message = await server.say("hello")
    await server.restart()
    await server.member.edit(message, THREAT)
    assert (server.visible(), server.timeout(), (await server.case()).exhibit.source) == (
        [],
        HOUR,
        Source.EDIT,
    )


async def test_a_late_edit_of_a_flagged_message_stays_in_its_case(server):
    message = await server.say(UNSURE)
    server.wait(minutes=5)
    await server.member.edit(message, THREAT)
    assert (len(server.cards()), server.timeout()) == (1, HOUR)


async def test_the_end_of_a_long_message(server):
    await emit(server, content=("well played " * 400)[: 4000 - len(THREAT)] + THREAT)
    assert f"**__{THREAT}__**" in text_of(server.card())


async def test_a_poll(server):
    answers = [{"answer_id": 1, "poll_media": {"text": THREAT}}]
    poll = {"question": {"text": "Tonight?"}, "answers": answers, "expiry": "2026-01-02T00:00:00+00:00"}
    await emit(server, content="", poll=poll | {"allow_multiselect": False, "layout_type": 1})
    assert ((await server.case()).exhibit.text, server.timeout()) == (f"Tonight?\n{THREAT}", HOUR)


async def test_a_forum_title_is_replaced_and_its_author_punished(server):
    forum = server.guild.create_forum_channel("guides")
    server.env.backend.create_thread(forum.id, THREAT, server.member.id)
    await server.env.settle()
    assert (forum.threads[0].name, server.timeout()) == ("Title removed", HOUR)


async def test_a_title_that_someone_else_may_have_written_punishes_nobody(server):
    backend = server.env.backend
    starter = backend.create_message(server.chat.id, server.other.id, f"{THREAT} tonight", broadcast=False)
    backend.create_thread(server.chat.id, THREAT, server.member.id, message_id=starter.id)
    renamed = backend.create_thread(server.chat.id, "tactics", server.member.id)
    await server.env.settle()
    backend.edit_channel(renamed.id, {"name": f"{THREAT}!"})
    await server.env.settle()
    assert [thread.name for thread in server.chat.threads] == ["Title removed"] * 2
    assert (server.timeout(), server.dms()) == (None, [])


async def test_a_forward_is_only_reviewed(server):
    original = await server.other.send(server.guild.create_text_channel("elsewhere"), "placeholder")
    server.env.backend.get_message(original.channel.id, original.id).content = THREAT
    await server.member.forward(original, server.chat)
    assert len(server.visible()) == 1
    assert "may be its victim" in text_of(server.card())
    await server.press("Confirm")
    assert (server.visible(), server.timeout(), server.dms(), (await server.case()).strike) == (
        [],
        None,
        [],
        False,
    )


async def test_a_webhook_post_is_deleted_and_reviewed(server):
    await server.guild.create_webhook(server.chat).send(THREAT, username="Proxy")
    assert server.visible() == []
    assert "Proxy (webhook)" in text_of(server.card())
    assert "needs review" in text_of(server.card())


async def test_a_thought_split_over_messages_is_judged_together(server):
    await server.say("hi all", server.other)
    await server.burst((server.member, word) for word in ("go", "kill", "yourself", "lol"))
    case = await server.case()
    assert (server.visible(), server.timeout()) == (["hi all", "lol"], HOUR)
    assert ([e.text for e in case.exhibits], [r.text for r in case.context]) == (
        ["go kill yourself"],
        ["hi all"],
    )


async def test_self_harm_split_over_messages_gets_one_note(server):
    for words in (SELF_HARM[:9], SELF_HARM[10:], "sorry"):
        await server.say(words)
    assert [exhibit.text for exhibit in (await server.case()).exhibits] == [SELF_HARM]


async def test_fragments_do_not_join_across_members_or_time(server):
    await server.say("kill", server.other)
    await server.say("yourself")
    await server.say("kill")
    server.wait(minutes=1)
    await server.say("yourself")
    assert server.cards() == []


async def test_fragments_around_another_members_message_are_only_reviewed(server):
    await server.burst(
        [(server.member, "kill"), (server.other, "who do I heal?"), (server.member, "yourself")]
    )
    assert (len(server.visible()), server.timeout()) == (3, None)
    assert "needs review" in text_of(server.card())


async def test_replying_to_a_flagged_message_convicts_nobody(server):
    await server.other.send(server.chat, "what?", reply_to=await server.say(UNSURE))
    assert len(server.cards()) == 1


@pytest.mark.parametrize("exempt", ["category", "channel"])
async def test_threads_inherit_an_exemption(server, exempt):
    category = server.guild.create_category("Roleplay")
    channel = server.guild.create_text_channel("tavern", category=category)
    place = category if exempt == "category" else channel
    await server.configure("exempt", channel=place)
    server.env.backend.create_thread(channel.id, THREAT, server.member.id)
    await server.member.send(channel.threads[0], THREAT)
    assert server.cards() == []
    await server.configure("exempt", channel=place, remove=True)
    await server.member.send(channel.threads[0], THREAT)
    assert server.timeout() == HOUR


async def test_an_exempt_role_holds_for_edits_too_and_the_review_channel_is_exempt(server):
    await server.mod.send(server.review, f"they wrote {THREAT}")
    await server.configure("exempt", role=server.role)
    message = await server.say(THREAT, server.mod)
    await server.restart()
    await server.mod.edit(message, f"{THREAT}!")
    assert server.cards() == []


async def test_a_title_never_joins_the_case_of_the_message_that_started_its_thread(server):
    starter = await server.say(UNSURE, server.other)
    server.env.backend.create_thread(server.chat.id, THREAT, server.member.id, message_id=starter.id)
    await server.env.settle()
    assert (server.timeout(server.other), server.timeout(), len(server.cards())) == (None, HOUR, 2)
