"""Timeouts, kicks and bans, and taking them back without undoing anybody else's."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

import discord

from chatref.bot.api import UNKNOWN_BAN, RefusedError, require
from chatref.bot.case import Action, Case, Kind, State, Status
from chatref.bot.core import Core
from chatref.engine.policy import MAX_TIMEOUT

_PERMISSIONS = {Kind.TIMEOUT: "moderate_members", Kind.KICK: "kick_members", Kind.BAN: "ban_members"}
_LONGEST = MAX_TIMEOUT - 60  # Discord measures its limit by its own clock.


class NeedlessError(Exception):
    """There is nothing to do. The message says why."""


class Punishments:
    """Each method checks first, so that Discord is sent no request that it is sure to refuse."""

    def __init__(self, core: Core) -> None:
        self._core = core

    async def vet(self, guild: discord.Guild, case: Case, kind: Kind) -> discord.Member | None:
        """The member, if still there. Raises when `kind` cannot be done to them."""
        require(guild.me.guild_permissions, _PERMISSIONS[kind])
        member = await self._core.api.member(guild, case.author_id)
        if member is None:
            if kind is not Kind.BAN:
                raise RefusedError("the member has left the server")
            # Replacing a moderator's ban would let an undo lift it.
            if (ban := await self._ban_entry(guild, case)) and not _is_ours(ban, case):
                raise NeedlessError("the member was already banned")
        elif member.id == guild.owner_id:
            raise RefusedError("the member owns the server")
        elif kind is Kind.TIMEOUT and member.guild_permissions.administrator:
            raise RefusedError("the member is an administrator")
        elif member.top_role >= guild.me.top_role:
            raise RefusedError("the member's role is not below Chatref's")
        return member

    async def time_out(self, guild: discord.Guild, case: Case, action: Action) -> None:
        member = await self.vet(guild, case, Kind.TIMEOUT)
        assert member is not None
        now, current = self._core.clock(), member.timed_out_until
        if action.until is None:
            # Stored before the request, so that a restart in between does not start the timeout again.
            action.until = now.replace(microsecond=0) + timedelta(seconds=min(action.seconds, _LONGEST))
            action.previous = current if current and current > now else None
            await self._core.store.cases.amend(guild.id, case.number, partial(_note_end, action))
        elif current == action.until:
            return
        if action.until <= now:
            raise NeedlessError("it would have ended while Chatref was stopped")
        if current and current >= action.until:
            raise NeedlessError("a timeout at least as long was already in place")
        await self._set_timeout(member, action.until, _reason(case))

    async def lift(self, guild: discord.Guild, case: Case, action: Action) -> None:
        """End or shorten the case's timeout. What it replaced, or covered, runs on."""
        ours = lifted_by(case, action)
        given = [a for a in ours if a.state is State.DONE]
        if not given:
            raise NeedlessError("this case has no timeout in place")
        last = given[-1]
        assert last.until is not None
        now = self._core.clock()
        shortened = last.until - timedelta(seconds=min(last.seconds, _LONGEST) - action.seconds)
        action.until = shortened if action.seconds else None
        if last.until <= now:
            raise NeedlessError("the timeout had already ended")
        member = await self.vet(guild, case, Kind.TIMEOUT)
        assert member is not None
        others = [
            c for c in await self._core.store.cases.of(case.author_id, guild.id) if c.number != case.number
        ]
        action.previous = _remaining(last, ours, others)
        end = max((end for end in (action.until, action.previous) if end and end > now), default=None)
        if member.timed_out_until == end:
            return
        if member.timed_out_until != last.until:
            raise NeedlessError("a moderator or another case has changed the timeout since")
        await self._set_timeout(member, end, f"{_prefix(case)}taken back by a moderator")
        if end and end != action.until:
            action.detail = "a timeout from outside this case runs on"

    async def remove(self, guild: discord.Guild, case: Case, action: Action) -> None:
        await self.vet(guild, case, action.kind)
        user, reason = discord.Object(case.author_id), _reason(case)
        if action.kind is Kind.KICK:
            await self._core.api.call(guild.id, "kick", partial(guild.kick, user, reason=reason))
        else:
            ban = partial(guild.ban, user, reason=reason, delete_message_seconds=0)
            await self._core.api.call(guild.id, "ban", ban)

    async def unban(self, guild: discord.Guild, case: Case, action: Action) -> None:
        require(guild.me.guild_permissions, "ban_members")
        ban = await self._ban_entry(guild, case)
        if ban is None:
            raise NeedlessError("the member is not banned")
        if not _is_ours(ban, case):
            raise NeedlessError("the ban in place is not this case's")
        unban = partial(guild.unban, ban.user, reason=f"{_prefix(case)}taken back by a moderator")
        await self._core.api.call(guild.id, "ban", unban)

    async def _ban_entry(self, guild: discord.Guild, case: Case) -> discord.BanEntry | None:
        try:
            fetch = partial(guild.fetch_ban, discord.Object(case.author_id))
            return await self._core.api.call(guild.id, "ban", fetch)
        except RefusedError as refusal:
            if refusal.code == UNKNOWN_BAN:
                return None
            raise

    async def _set_timeout(self, member: discord.Member, until: datetime | None, reason: str) -> None:
        await self._core.api.call(member.guild.id, "timeout", partial(member.timeout, until, reason=reason))


def _note_end(action: Action, case: Case) -> None:
    stored = case.actions[action.id]
    stored.until, stored.previous = action.until, action.previous


def lifted_by(case: Case, lift: Action) -> list[Action]:
    """The case's earlier timeouts that still count, including those that a longer one covered."""
    timeouts = case.find((Kind.TIMEOUT, Kind.LIFT), State.DONE, State.SKIPPED)
    return [action for action in timeouts if action.until and action.id < lift.id]


def _remaining(last: Action, ours: Iterable[Action], others: list[Case]) -> datetime | None:
    """When the member would be free if this case had never been."""
    timeouts = [(case, a) for case in others for a in case.find((Kind.TIMEOUT, Kind.LIFT)) if a.until]
    void = {a.until: a.previous for a in (*ours, *(a for _, a in timeouts if a.state is State.UNDONE))}
    end = last.previous
    while end in void:
        end = void.pop(end)
    covered = [a.until for c, a in timeouts if a.state is State.SKIPPED and c.status is not Status.DISMISSED]
    return max((moment for moment in (end, *covered) if moment), default=None)


def _prefix(case: Case) -> str:
    return f"Chatref case {case.number}: "


def _reason(case: Case) -> str:
    return _prefix(case) + case.label.display


def _is_ours(ban: discord.BanEntry, case: Case) -> bool:
    return (ban.reason or "").startswith(_prefix(case))
