"""The caps that keep the bot within Discord's rules."""

from datetime import timedelta
from types import SimpleNamespace

import discord
import pytest

from chatref.bot.api import Api, RefusedError
from chatref.bot.case import Kind, State
from tests.bot.harness import HATE, THREAT, buttons, text_of


@pytest.mark.parametrize("limits", [{"notices_per_minute": 2}])
async def test_dms_stop_at_the_cap_and_deletions_go_on(server):
    members = [server.join(f"raider{number}") for number in range(4)]
    for member in members[:3]:
        await server.say(HATE, member)
    assert ([len(server.dms(member)) for member in members[:3]], server.visible()) == ([1, 1, 0], [])
    assert "too many DMs" in text_of(server.card(3))

    await server.press("Undo", 3)  # A moderator's decision is always told.
    assert len(server.dms(members[2])) == 1
    server.wait(seconds=61)
    await server.say(THREAT, members[3])
    assert len(server.dms(members[3])) == 1


async def test_moderators_are_paged_three_times_a_minute(server):
    for number in range(4):
        await server.say(THREAT, server.join(f"raider{number}"))
    server.wait(seconds=61)
    await server.say(THREAT)
    assert [f"<@&{server.role.id}>" in card.content for card in server.cards()] == [True] * 3 + [False, True]
    assert [page.state for page in (await server.case(4)).find(Kind.PAGE)] == [State.SKIPPED]


@pytest.mark.parametrize("code", [200000, 240000])
async def test_a_card_that_automod_blocks_is_posted_without_the_words(server, code):
    path = f"/channels/{server.review.id}/messages"
    server.env.inject_error("POST", path, status=400, code=code, times=1)
    await server.say(THREAT)
    (card,) = server.cards()
    assert ("refused to show" in text_of(card), THREAT in text_of(card)) == (True, False)
    assert f"<@&{server.role.id}>" in card.content
    assert (await server.case()).settled

    server.env.inject_error("PATCH", f"{path}/{card.id}", status=400, code=code, times=1)
    await server.mod.click(card, label="Undo")
    (card,) = server.cards()
    assert (server.timeout(), "Undo" in buttons(card), THREAT in text_of(card)) == (None, False, False)


class Refusing:
    def __init__(self):
        self.now, self.sent = discord.utils.utcnow(), 0
        self.api = Api(lambda: self.now)

    async def reaches_discord(self, guild_id, purpose):
        async def request():
            self.sent += 1
            raise discord.Forbidden(SimpleNamespace(status=403, reason="Forbidden"), {"code": 50007})

        before = self.sent
        with pytest.raises(RefusedError):
            await self.api.call(guild_id, purpose, request)
        return self.sent > before


async def test_what_is_refused_again_and_again_is_paused_there_for_a_while():
    refusing = Refusing()
    assert [await refusing.reaches_discord(1, "notice") for _ in range(52)] == [True] * 50 + [False] * 2
    assert await refusing.reaches_discord(1, "delete")
    assert await refusing.reaches_discord(2, "notice")
    refusing.now += timedelta(minutes=11)
    assert await refusing.reaches_discord(1, "notice")


async def test_refusals_in_many_guilds_add_up():
    refusing = Refusing()
    for guild_id in range(2_010):
        await refusing.reaches_discord(guild_id, "notice")
    assert refusing.sent == 2_000
    assert await refusing.reaches_discord(1, "delete")
