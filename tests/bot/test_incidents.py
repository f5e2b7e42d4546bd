"""One incident, one punishment, honestly reported."""

from datetime import timedelta

import discord
import pytest
from simcord.backend import serializers

from chatref.bot.case import Kind, State
from tests.bot.harness import EXTREMISM, HATE, THREAT, UNSURE, said, text_of

HOUR = timedelta(hours=1)


async def test_pins_previews_and_redelivered_events_make_no_second_case(server):
    message = await server.say("hello")
    await server.member.edit(message, UNSURE)
    backend = server.env.backend
    stored = backend.get_message(server.chat.id, message.id)
    for _ in range(2):
        backend.set_pinned(server.chat.id, message.id, not stored.pinned, actor_id=server.mod.id)
        backend.emit(
            "MESSAGE_UPDATE", serializers.message_payload(backend, stored) | {"embeds": [{"title": THREAT}]}
        )
        backend.announce_message_create(stored)
        await server.restart()
    assert (len(server.cards()), len((await server.case()).exhibits)) == (1, 1)


async def test_automod_notices_and_bots_are_not_judged(server):
    backend = server.env.backend
    notice = backend.create_message(server.chat.id, server.member.id, THREAT, broadcast=False)
    backend.emit("MESSAGE_CREATE", serializers.message_payload(backend, notice) | {"type": 24})
    await server.say(THREAT, server.guild.add_member(server.env.create_user("logger", bot=True)))
    assert server.cards() == []


async def test_five_threats_at_once_are_one_punishment(server):
    await server.burst((server.member, f"{THREAT}, number {n}") for n in range(5))
    assert (server.visible(), server.timeout()) == ([], HOUR)
    assert (len(server.requests("PATCH", "/members/")), len(server.dms()), len(server.cards())) == (1, 1, 1)
    assert "Deleted the message (×5)" in text_of(server.card())
    assert "1 live strike" in text_of(server.card())


async def test_an_incident_that_gets_worse_keeps_its_case_and_its_one_strike(server):
    await server.say(UNSURE)
    await server.say(HATE)
    await server.say(EXTREMISM)
    case = await server.case()
    assert (server.visible(), server.timeout(), case.label, len(server.cards())) == (
        [UNSURE],
        24 * HOUR,
        "extremism",
        1,
    )
    assert server.role.mention in server.notes()[-1]


async def test_a_longer_timeout_by_a_human_is_neither_shortened_nor_lifted(server):
    server.env.backend.create_message(server.chat.id, server.member.id, THREAT)
    server.set_timeout(48 * HOUR)
    await server.env.settle()
    assert "timed out" not in text_of(server.dms()[0])
    await server.press("Undo")
    assert (server.timeout(), server.requests("PATCH", "/members/")) == (48 * HOUR, [])


async def test_undo_leaves_a_timeout_that_a_human_extended(server):
    await server.say(THREAT)
    server.set_timeout(48 * HOUR)
    assert "changed the timeout since" in said(await server.press("Undo"))
    assert server.timeout() == 48 * HOUR


async def test_undo_brings_back_the_shorter_timeout_that_it_replaced(server):
    await server.say(UNSURE)
    server.set_timeout(HOUR / 2)
    await server.press("Confirm")
    assert server.timeout() == HOUR
    await server.press("Undo")
    assert server.timeout() == HOUR / 2


@pytest.mark.parametrize(("order", "between"), [((1, 2), 24 * HOUR), ((2, 1), HOUR)])
async def test_two_overlapping_cases_can_be_undone_in_either_order(server, order, between):
    await server.say(UNSURE)
    server.wait(minutes=5)
    await server.say(f"{UNSURE} again")
    for number in (1, 2):
        await server.press("Confirm", number)
    await server.press("Undo", order[0])
    assert server.timeout() == between
    await server.press("Undo", order[1])
    assert server.timeout() is None


async def test_closed_dms_stop_nothing(server):
    path = f"/channels/{server.member.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=50007)
    await server.say(THREAT)
    assert (server.visible(), server.timeout()) == ([], HOUR)
    assert "DM failed: the member's DMs are closed" in text_of(server.card())


async def test_a_message_that_is_already_gone(server):
    message = server.env.backend.create_message(server.chat.id, server.member.id, THREAT)
    server.env.backend.delete_message(server.chat.id, message.id)
    await server.env.settle()
    assert server.timeout() == HOUR
    assert "already deleted" in text_of(server.card())
    assert "removed" not in text_of(server.dms()[0])


@pytest.mark.parametrize("who", ["owns the server", "is an administrator", "role is not below"])
async def test_members_whom_discord_protects_are_not_told_of_a_timeout(server, who):
    if who == "owns the server":
        member = server.member
        server.env.backend.get_guild(server.guild.id).owner_id = member.id
        await server.restart()
    elif who == "is an administrator":
        member = server.join(
            "boss", server.guild.create_role("Admin", permissions=discord.Permissions(administrator=True))
        )
    else:
        member = server.join("veteran", server.guild.create_role("Veteran", position=50))
    await server.say(THREAT, member)
    assert (server.visible(), server.requests("PATCH", "/members/")) == ([], [])
    assert who in text_of(server.card())
    assert "timed out" not in text_of(server.dms(member)[0])


async def test_a_missing_permission_is_found_without_asking_discord(server):
    channel = server.guild.create_text_channel(
        "lobby", overwrites={server.guild.me: discord.PermissionOverwrite(manage_messages=False)}
    )
    await server.member.send(channel, THREAT)
    assert (server.requests("DELETE"), server.timeout()) == ([], HOUR)
    assert "Chatref lacks Manage Messages" in text_of(server.card())
    assert "1 case waiting" in said(await server.mod.slash(server.chat, "chatref queue"))


async def test_without_the_review_channel_the_case_goes_on_and_the_owner_is_told(server):
    server.env.backend.delete_channel(server.review.id)
    await server.say(THREAT)
    await server.say(THREAT, server.other)
    assert (server.visible(), server.timeout()) == ([], HOUR)
    assert "review channel no longer exists" in said(
        await server.mod.slash(server.chat, "chatref case", number=1)
    )
    assert len(server.guild.owner.dm_channel.history()) == 1


async def test_an_archived_thread_is_reopened_for_the_deletion(server):
    server.env.backend.create_thread(server.chat.id, "tactics", server.other.id)
    (thread,) = server.chat.threads
    server.env.inject_error("DELETE", f"/channels/{thread.id}/messages/*", status=400, code=50083)
    await server.member.send(thread, THREAT)
    assert server.visible(thread) == []
    assert server.requests("PATCH", f"/channels/{thread.id}")[0].json == {"archived": False}


@pytest.mark.parametrize(("times", "timeout"), [(1, HOUR), (None, None)])
async def test_a_503_is_tried_again_and_then_reported(server, times, timeout):
    server.env.inject_error("PATCH", "/guilds/*/members/*", status=503, times=times)
    await server.say(THREAT)
    assert (server.visible(), server.timeout()) == ([], timeout)
    assert ("timed out" in text_of(server.dms()[0])) == bool(timeout)
    assert ("failed: Discord answered 503" in text_of(server.card())) != bool(timeout)


async def test_a_notice_of_a_ban_that_then_fails_is_corrected(server):
    await server.configure("policy", sure="delete, ban", automatic_removal=True, **{"class": "hate"})
    server.env.inject_error("PUT", "/guilds/*/bans/*", status=403, code=60003)
    await server.say(HATE)
    (notice,) = server.dms()
    assert notice.edited_at
    assert "banned" not in text_of(notice)


@pytest.mark.parametrize("killed_in", ["finish", "_record"])
async def test_a_case_cut_short_is_finished_once_after_the_restart(server, monkeypatch, errors, killed_in):
    async def killed(*_):
        raise OSError

    monkeypatch.setattr(server.referee.enforcer, killed_in, killed)
    await server.say(THREAT)
    assert (server.cards(), server.dms(), len(errors)) == ([], [], 1)
    errors.clear()
    for _ in range(2):
        await server.restart()
    assert (server.visible(), server.timeout()) == ([], HOUR)
    assert (len(server.requests("PATCH", "/members/")), len(server.dms()), len(server.cards())) == (1, 1, 1)


@pytest.mark.parametrize("limits", [{"punishments_per_minute": 1}])
async def test_past_the_cap_timeouts_wait_and_deletions_go_on(server):
    members = [server.member, server.other, server.join("third")]
    for member in members:
        await server.say(THREAT, member)
    assert (server.visible(), [server.timeout(member) for member in members]) == ([], [HOUR, None, None])
    assert sum("cap" in note for note in server.notes()) == 1
    assert "timed out" not in text_of(server.dms(server.other)[0])
    assert "2 cases waiting" in said(await server.mod.slash(server.chat, "chatref queue"))

    await server.press("Confirm", 2)
    await server.press("Dismiss", 3)
    assert [server.timeout(member) for member in members] == [HOUR, HOUR, None]
    assert (await server.case(3)).find(Kind.TIMEOUT)[0].state is State.WITHDRAWN


async def test_quoted_text_never_pings_or_overflows(server):
    noise = f"@everyone {server.role.mention} {server.mod.mention} ``` || [x](https://example.org) "
    for _ in range(3):
        await server.say((noise + "*" * 2000)[:2000], server.other)
    await server.burst((server.member, f"{n} {noise}{'_' * 1500} {HATE}") for n in range(12))
    await server.member.user.slash("appeal", statement="*" * 1000)
    card = server.env.backend.get_message(server.review.id, server.card().id)
    assert (card.ping_role_ids, card.ping_user_ids, card.mention_everyone) == ([], [], False)
    assert f"**__{HATE}__**" in text_of(server.card())
    assert "```" not in text_of(server.card())
    assert HATE in said(await server.press("Explain"))


async def test_a_card_that_meets_an_outage_is_posted_by_the_next_sweep(server):
    server.env.inject_error("POST", f"/channels/{server.review.id}/messages", status=503, times=3)
    await server.say(THREAT)
    assert (server.cards(), (await server.case()).card.failure) == ([], "Discord answered 503")
    await server.env.advance_time(61)
    assert (server.card().content, (await server.case()).settled) == (server.role.mention, True)
    assert "not posted" not in text_of(server.card())
