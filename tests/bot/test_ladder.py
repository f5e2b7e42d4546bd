"""From a message to the graded action, its notice and its card."""

import threading
from datetime import timedelta

import pytest

from chatref.bot.case import Kind, State
from tests.bot.harness import (
    EXTREMISM,
    HATE,
    INSULT,
    LIKELY,
    SELF_HARM,
    THREAT,
    UNSURE,
    Server,
    answer,
    buttons,
    said,
    text_of,
)

HOUR = timedelta(hours=1)


async def test_a_threat_is_deleted_timed_out_and_carded(server, judge):
    await server.say("nice shot", server.other)
    message = await server.say(f"ok {THREAT} tonight")

    assert server.visible() == ["nice shot"]
    assert server.timeout() == HOUR
    (notice,) = server.dms()
    for part in ("Tanks", "was removed", "timed out for 1 hour", THREAT, "Threats"):
        assert part in text_of(notice)
    card = server.card()
    for part in (
        f"**__{THREAT}__**",
        message.jump_url,
        "nice shot",
        "1 live strike",
        "✅ Deleted",
        "Toxic word",
    ):
        assert part in text_of(card)
    assert "✅ Paged the moderators" in text_of(card)
    assert buttons(card) == ["Confirm", "Dismiss", "Relabel", "Undo", "Explain"]
    assert server.env.backend.get_message(server.review.id, card.id).ping_role_ids == [server.role.id]
    assert (await server.case()).settled
    assert threading.main_thread() not in judge.threads


@pytest.mark.parametrize("text", ["good game", f"what a {INSULT}"])
async def test_harmless_and_mild_messages_leave_no_trace(server, text):
    await server.say(text)
    assert (server.visible(), server.cards(), await server.case()) == ([text], [], None)


@pytest.mark.parametrize(("text", "deleted"), [(UNSURE, False), (LIKELY, True)])
async def test_short_of_sure_nobody_is_punished(server, text, deleted):
    await server.say(text)
    case = await server.case()
    assert (server.visible() == [], len(server.dms())) == (deleted, deleted)
    assert (server.timeout(), case.strike) == (None, False)
    assert "needs review" in text_of(server.card())


async def test_strikes_climb_the_ladder_and_expire(server):
    timeouts = []
    for days in (1, 1, 2, 31, 0):
        await server.say(HATE)
        timeouts.append(server.timeout())
        server.wait(days=days)
    assert timeouts == [None, HOUR, 24 * HOUR, 24 * HOUR, None]
    assert "This is a warning" in text_of(server.dms()[0])


async def test_a_new_guild_is_in_shadow_mode(env):
    server = Server(env)
    await server.configure("setup", channel=server.review, moderators=server.role)
    await server.say(THREAT)
    assert (server.visible(), server.timeout(), server.dms()) == ([THREAT], None, [])
    assert "Would have timed out the member for 1 hour" in text_of(server.card())
    assert server.card().content == ""

    await server.configure("mode", mode="enforce")
    await server.press("Confirm")
    assert (server.visible(), server.timeout(), (await server.case()).strike) == ([THREAT], None, False)
    await server.say(f"{THREAT}!")
    assert server.timeout() == HOUR


async def test_modes_are_set_class_by_class(server):
    await server.configure("mode", mode="paused", **{"class": "hate"})
    await server.configure("mode", mode="shadow", **{"class": "extremism"})
    for text in (HATE, EXTREMISM, THREAT):
        await server.say(text)
    assert server.visible() == [HATE, EXTREMISM]
    assert [(await server.case(number)).shadow for number in (1, 2)] == [True, False]


async def test_a_ban_waits_for_a_moderator_who_may_ban(server):
    helpers = server.guild.create_role("Helpers")
    await server.configure("setup", moderators=helpers)
    await server.say(EXTREMISM)
    server.wait(days=2)
    await server.say(EXTREMISM)
    assert server.guild.get_ban(server.member) is None
    assert "banned" not in text_of(server.dms()[-1])

    helper = server.join("helper", helpers)
    opened = answer(await helper.slash(server.chat, "chatref case", number=2))
    assert "Ban Members" in said(await helper.click(opened, label="Approve ban"))
    await server.press("Approve ban", 2)

    assert server.guild.get_ban(server.member)["reason"] == "Chatref case 2: Extremism"
    assert "mods@example.org" in text_of(server.dms()[-1])
    paths = [r.path for r in server.env.http_requests if r.method != "GET"]
    last_dm = max(i for i, path in enumerate(paths) if str(server.member.user.dm_channel.id) in path)
    assert last_dm < paths.index(f"/guilds/{server.guild.id}/bans/{server.member.id}")

    await server.press("Undo", 2)
    assert server.guild.get_ban(server.member) is None


async def test_a_proposed_ban_can_be_declined(server):
    await server.configure("policy", sure="delete, ban", **{"class": "hate"})
    await server.say(HATE)
    await server.press("Decline ban")
    assert (server.guild.get_ban(server.member), (await server.case()).urgency) == (None, None)


async def test_a_guild_can_choose_automatic_kicks(server):
    await server.configure("policy", sure="delete, kick", automatic_removal=True, **{"class": "hate"})
    await server.say(HATE)
    assert server.member.id not in server.guild.member_ids()
    assert "being kicked" in text_of(server.dms()[0])


async def test_insulting_one_person_again_and_again_goes_to_review(server):
    for target in (server.mod, *[server.other] * 4):
        await server.say(f"{target.mention} you are such a {INSULT}")
    assert server.cards() == []
    await server.say(f"{server.other.mention} you are such a {INSULT}")
    assert "keeps insulting the same person" in text_of(server.card())
    assert len(server.visible()) == 6


async def test_self_harm_is_a_quiet_welfare_note(server):
    await server.say(SELF_HARM)
    assert (server.visible(), server.dms(), server.card().content) == ([SELF_HARM], [], "")
    assert buttons(server.card()) == ["Handled", "Dismiss", "Explain"]
    await server.press("Handled")
    case = await server.case()
    assert (case.actions, case.strike, case.urgency) == ([], False, None)
    assert await server.referee.core.store.labels.all() == []


async def test_a_threat_beside_self_harm_is_still_judged(server):
    await server.say(f"{SELF_HARM} and {THREAT}")
    assert "Welfare note" in text_of(server.card(1))
    assert (await server.case(2)).find(Kind.TIMEOUT, State.DONE)
