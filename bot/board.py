"""The moderators' channel. Cards are views of stored cases, so a card that fails loses nothing."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import discord

from chatref.bot.api import UNKNOWN_MESSAGE, RefusedError, require
from chatref.bot.case import Card, Case, Kind, State
from chatref.bot.core import Core
from chatref.bot.limits import Limiter
from chatref.bot.views import card, listing
from chatref.bot.views.text import NO_PINGS, escape, nonce

log = logging.getLogger(__name__)

GROUP_FROM = 4  # New cases that have piled up behind Discord's rate limit share one message.
_BLOCKED_TEXT = (200000, 240000)
_ALERTS = (Kind.PAGE, Kind.ANNOUNCE)


@dataclass
class _Backlog:
    """Case numbers, as ordered sets. New cards go before edits."""

    new: dict[int, None] = field(default_factory=dict)
    changed: dict[int, None] = field(default_factory=dict)


def grouped(case: Case) -> bool:
    """Whether the moderators were told, and the case has no card of its own to bring up to date."""
    return case.card is not None and not case.card.failure and case.card.message_id is None


class Board:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._backlogs: dict[int, _Backlog] = {}
        self._pages = Limiter(3, 60, core.clock)
        self._episodes = Limiter(1, 3_600, core.clock)

    def show(self, case: Case) -> None:
        """Post the case's card, or bring it up to date."""
        if case.settled or (grouped(case) and case.pending and not case.find(_ALERTS, State.PENDING)):
            return
        if case.guild_id not in self._backlogs:
            self._backlogs[case.guild_id] = _Backlog()
            self._core.tasks.spawn(self._work(case.guild_id))
        backlog = self._backlogs[case.guild_id]
        (backlog.changed if case.announced else backlog.new)[case.number] = None

    def tell(self, guild_id: int, text: str, *, once: Hashable = None) -> None:
        """Post a line. With `once`, only if that matter has not come up in the last hour."""
        if once is not None:
            known = self._episodes.full((guild_id, once))
            self._episodes.note((guild_id, once))
            if known:
                return
        self._core.tasks.spawn(self._tell(guild_id, text))

    async def render(self, case: Case) -> tuple[discord.Embed, discord.ui.View]:
        rules = await self._core.guilds.rules(case.guild_id)
        history = await self._core.store.cases.history(case)
        return card.render(case, history, rules.ladder, self._core.clock())

    async def _tell(self, guild_id: int, text: str) -> None:
        if guild := self._core.bot.get_guild(guild_id):
            with suppress(RefusedError):
                channel = await self._channel(guild)
                await self._core.api.call(
                    guild_id, "card", lambda: channel.send(text, allowed_mentions=NO_PINGS)
                )

    async def _work(self, guild_id: int) -> None:
        backlog = self._backlogs[guild_id]
        try:
            while (backlog.new or backlog.changed) and (guild := self._core.bot.get_guild(guild_id)):
                await self._core.api.reserve(guild_id, "card")
                line = backlog.new or backlog.changed
                numbers = list(islice(line, listing.PAGE_SIZE if len(backlog.new) >= GROUP_FROM else 1))
                for number in numbers:
                    del line[number]
                cases = [c for c in await self._core.store.cases.many(guild_id, numbers) if not c.settled]
                group = [case for case in cases if not case.announced and not case.welfare]
                if len(group) > 1:
                    await self._post_group(guild, group)
                    cases = [case for case in cases if case not in group]
                for case in cases:
                    await self._post(guild, case)
        finally:
            del self._backlogs[guild_id]

    async def _post(self, guild: discord.Guild, case: Case) -> None:
        place = case.card = case.card if case.announced else None
        try:
            alert, mentions = await self._alert(guild, [case])
            if place and place.message_id and not await self._edit(guild, case, place):
                place = Card()
            if place is None or (alert and place.message_id is None):
                place = await self._send(guild, case, alert, mentions)
            elif alert:
                link = f"https://discord.com/channels/{guild.id}/{place.channel_id}/{place.message_id}"
                channel, once = (
                    await self._channel(guild),
                    nonce(guild.id, case.number, "alert", case.revision),
                )
                send = partial(channel.send, f"{alert} {link}", allowed_mentions=mentions, nonce=once)
                await self._core.api.call(guild.id, "card", send)
        except RefusedError as refusal:
            await self._settle([case], place or Card(failure=str(refusal)), refusal)
        else:
            await self._settle([case], place)

    async def _send(
        self, guild: discord.Guild, case: Case, alert: str, mentions: discord.AllowedMentions
    ) -> Card:
        channel = await self._channel(guild)
        once = nonce(guild.id, case.number, "card", case.decisions)
        message = await self._deliver(
            case, partial(channel.send, alert, allowed_mentions=mentions, nonce=once)
        )
        return Card(channel_id=channel.id, message_id=message.id)

    async def _edit(self, guild: discord.Guild, case: Case, place: Card) -> bool:
        """False when the card is gone."""
        channel = guild.get_channel(place.channel_id or 0)
        if (
            not isinstance(channel, discord.TextChannel)
            or not channel.permissions_for(guild.me).read_messages
        ):
            return False
        message = channel.get_partial_message(place.message_id or 0)
        try:
            await self._deliver(case, partial(message.edit, allowed_mentions=NO_PINGS))
        except RefusedError as refusal:
            if refusal.code != UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _deliver(
        self, case: Case, request: Callable[..., Awaitable[discord.Message]]
    ) -> discord.Message:
        """If AutoMod blocks what the card quotes, it goes with its buttons and without the words."""
        embed, view = await self.render(case)
        try:
            return await self._core.api.call(case.guild_id, "card", partial(request, embed=embed, view=view))
        except RefusedError as refusal:
            if refusal.code not in _BLOCKED_TEXT:
                raise
        embed = listing.render("Discord refused to show this case's text", [case])[0]
        return await self._core.api.call(case.guild_id, "card", partial(request, embed=embed, view=view))

    async def _post_group(self, guild: discord.Guild, cases: list[Case]) -> None:
        failure = None
        try:
            alert, mentions = await self._alert(guild, cases)
            channel = await self._channel(guild)
            embed, view = listing.render(f"{len(cases)} cases at once", cases)
            once = nonce(guild.id, cases[0].number, "group")
            send = partial(channel.send, alert, embed=embed, view=view, allowed_mentions=mentions, nonce=once)
            await self._core.api.call(guild.id, "card", send)
        except RefusedError as refusal:
            failure = refusal
        await self._settle(cases, Card(failure=str(failure or "")), failure)

    async def _alert(self, guild: discord.Guild, cases: list[Case]) -> tuple[str, discord.AllowedMentions]:
        """The words that go with a card. Each alert is marked with the outcome that it will have."""
        role_ids = (await self._core.guilds.rules(guild.id)).settings.moderator_roles
        roles = [role for role_id in role_ids if (role := guild.get_role(role_id))]
        pages = [action for case in cases for action in case.find(Kind.PAGE, State.PENDING)]
        words, mentions = [], NO_PINGS
        state, detail = State.DONE, ""
        if pages and not roles:
            state, detail = State.FAILED, "no moderator role is set"
        elif pages and not self._pages.allow(guild.id):
            state, detail = State.SKIPPED, "they were paged moments ago"
        elif pages:
            words.append(" ".join(role.mention for role in roles))
            mentions = discord.AllowedMentions(everyone=False, users=False, roles=roles, replied_user=False)
            channel = await self._channel(guild)
            if (
                not any(r.mentionable for r in roles)
                and not channel.permissions_for(guild.me).mention_everyone
            ):
                state, detail = State.FAILED, "the moderator role cannot be mentioned"
        for page in pages:
            page.state, page.detail = state, detail
        for case in cases:
            for announcement in case.find(Kind.ANNOUNCE, State.PENDING):
                announcement.state = State.DONE
                words.append(f"Case {case.number} has been appealed.")
        return " ".join(words), mentions

    async def _settle(self, cases: list[Case], place: Card, failure: RefusedError | None = None) -> None:
        """After a passing fault the cases stay unsettled, so the next sweep tries again."""
        again = failure is not None and failure.passing

        def note(shown: Case, case: Case) -> None:
            case.card = place
            for alert in shown.find(_ALERTS):
                if case.actions[alert.id].state is State.PENDING and not again:
                    failed = {"state": State.FAILED, "detail": str(failure)} if failure else {}
                    case.actions[alert.id] = alert.model_copy(update=failed)
            current = case.revision == shown.revision or grouped(case)
            case.settled = current and not (case.pending or again)

        amend = self._core.store.cases.amend
        await asyncio.gather(*(amend(case.guild_id, case.number, partial(note, case)) for case in cases))

    async def _channel(self, guild: discord.Guild) -> discord.TextChannel:
        chosen = (await self._core.guilds.rules(guild.id)).settings.review_channel
        if chosen is None:
            raise RefusedError("no review channel is set")
        try:
            channel = guild.get_channel(chosen)
            if not isinstance(channel, discord.TextChannel):
                raise RefusedError("the review channel no longer exists")
            require(channel.permissions_for(guild.me), "read_messages", "send_messages", "embed_links")
        except RefusedError as refusal:
            if not self._episodes.full((guild.id, "channel")):
                self._core.tasks.spawn(self._warn_owner(guild, str(refusal)))
            self._episodes.note((guild.id, "channel"))
            raise
        return channel

    async def _warn_owner(self, guild: discord.Guild, reason: str) -> None:
        log.warning("Cannot post cards in guild %d: %s.", guild.id, reason)
        text = (
            f"Chatref cannot post its cards in {escape(guild.name)}: {reason}. Run `/chatref setup` there to "
            "mend it. Cases are kept meanwhile, and `/chatref queue` lists those that wait."
        )
        call = partial(self._core.api.call, guild.id, "notice")
        with suppress(RefusedError):
            channel = await call(partial(self._core.bot.create_dm, discord.Object(guild.owner_id or 0)))
            await call(lambda: channel.send(text, allowed_mentions=NO_PINGS))
