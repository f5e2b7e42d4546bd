"""Carries out a case's pending actions and records how each went. Running it twice does nothing twice."""

import asyncio
import hashlib
from collections.abc import Awaitable
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import discord

from chatref.bot.api import RefusedError
from chatref.bot.board import Board, grouped
from chatref.bot.case import REMOVALS, Action, Case, Kind, State, Status
from chatref.bot.core import Core
from chatref.bot.deleter import Deleter
from chatref.bot.limits import Limiter
from chatref.bot.punishments import NeedlessError, Punishments, lifted_by
from chatref.bot.store.amendments import Change
from chatref.bot.views import notice
from chatref.bot.views.text import NO_PINGS, nonce

_AT_ONCE = 5


@dataclass
class _Stage:
    """Cases queue here, before they take their member's lock, so that a moderator never waits behind them."""

    notices: bool
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_AT_ONCE))
    waiting: set[tuple[int, int]] = field(default_factory=set)


class Enforcer:
    def __init__(self, core: Core, board: Board) -> None:
        self._core, self._board = core, board
        self._deleter = Deleter(core)
        self._punishments = Punishments(core)
        self._notices = Limiter(core.settings.notices_per_minute, 60, core.clock)
        self._members = WeakValueDictionary[tuple[int, int], asyncio.Lock]()
        self._stages = (_Stage(notices=False), _Stage(notices=True))
        self._steps = {
            Kind.LIFT: self._punishments.lift,
            Kind.UNBAN: self._punishments.unban,
            Kind.TIMEOUT: self._punishments.time_out,
            Kind.NOTICE: self._notify,
            Kind.KICK: self._punishments.remove,
            Kind.BAN: self._punishments.remove,
        }

    def start(self, case: Case) -> None:
        self._core.tasks.spawn(self.finish(case if case.decided_by else _outline(case)))

    async def finish(self, case: Case) -> Case:
        """Returns the case as it then stands. Its card follows in the background."""
        guild = self._core.bot.get_guild(case.guild_id)
        if guild is None or guild.unavailable:
            return case  # It stays unsettled, for the process that has the guild.
        if case.decided_by is None:
            case = await self._in_turn(guild, case)
        else:
            with self._core.api.hurry():
                case = await self._act(guild, await self._delete(guild, case), notices=True)
        self._board.show(case)
        return case

    async def _in_turn(self, guild: discord.Guild, case: Case) -> Case:
        """Punishments do not wait for other members' DMs, and the card does not wait in either queue."""
        case, key = await self._delete(guild, case), (guild.id, case.number)
        for stage in self._stages:
            if self._next(case, stage.notices) is None:
                continue
            if key in stage.waiting:
                break  # The task that waits will read the case afresh.
            if stage.places.locked():
                self._board.show(case)
            stage.waiting.add(key)
            case = _outline(case)
            try:
                await stage.places.acquire()
            finally:
                stage.waiting.discard(key)
            try:
                case = await self._act(guild, case, notices=stage.notices)
            finally:
                stage.places.release()
        return case

    def _next(self, case: Case, notices: bool) -> Action | None:
        notices = notices or bool(case.find(REMOVALS, State.PENDING))  # The member must hear of it first.
        due = (a for a in case.pending if a.kind in self._steps and (notices or a.kind is not Kind.NOTICE))
        return next(due, None)

    async def _act(self, guild: discord.Guild, case: Case, *, notices: bool) -> Case:
        async with self._members.setdefault((guild.id, case.author_id), asyncio.Lock()):
            case = await self._core.store.cases.get(guild.id, case.number) or case
            while action := self._next(case, notices):
                case = await self._step(guild, case, action)
        return case

    async def _delete(self, guild: discord.Guild, case: Case) -> Case:
        """Deletions wait for nothing, not even for the member's other actions."""
        if not (actions := case.find(Kind.DELETE, State.PENDING)):
            return case
        outcomes = await asyncio.gather(
            *(self._deleter.delete(guild, case.exhibits[a.exhibit]) for a in actions)
        )

        def note(stored: Case) -> None:
            for action, (state, detail) in zip(actions, outcomes, strict=True):
                if (recorded := stored.actions[action.id]).state is not State.DONE:
                    recorded.state, recorded.detail = state, detail

        return await self._amend(case, note)

    async def _amend(self, case: Case, change: Change) -> Case:
        def settling(stored: Case) -> None:
            change(stored)
            stored.settled = grouped(stored) and not stored.pending

        return await self._core.store.cases.amend(case.guild_id, case.number, settling)

    async def _step(self, guild: discord.Guild, case: Case, action: Action) -> Case:
        if action.kind is Kind.NOTICE:
            # The notice goes first, and must not announce a removal that is bound to fail.
            for removal in case.find(REMOVALS, State.PENDING):
                if not await _attempt(removal, self._punishments.vet(guild, case, removal.kind)):
                    return await self._record(case, removal)
        if await _attempt(action, self._steps[action.kind](guild, case, action)):
            action.state = State.DONE
        return await self._record(case, action)

    async def _record(self, case: Case, action: Action) -> Case:
        def note(case: Case) -> None:
            if action.kind is Kind.LIFT and action.state is not State.FAILED:
                for timeout in lifted_by(case, action):
                    timeout.state = State.UNDONE
            elif action.kind is Kind.UNBAN and action.state is not State.FAILED:
                for ban in case.find(Kind.BAN, State.DONE):
                    ban.state = State.UNDONE
            elif action.kind in REMOVALS and action.state is State.FAILED:
                # A DM that announced it is corrected in place.
                for last in case.find(Kind.NOTICE)[-1:]:
                    if last.state is State.DONE:
                        last.state = State.PENDING
            case.actions[action.id] = action

        return await self._amend(case, note)

    async def _notify(self, guild: discord.Guild, case: Case, action: Action) -> None:
        lines = notice.outcome_lines(case)
        gist = hashlib.blake2b(repr((case.label, lines)).encode(), digest_size=8).hexdigest()
        sent = case.find(Kind.NOTICE, State.DONE)
        if action.message_id is None:
            if not lines or (sent and sent[-1].gist == gist):
                raise NeedlessError("there was nothing new to tell")
            if case.status is Status.OPEN and not self._notices.allow(guild.id):
                raise RefusedError("too many DMs were due in one minute")
        call = partial(self._core.api.call, guild.id, "notice")
        contact = (await self._core.guilds.rules(guild.id)).settings.contact
        embed, view = notice.render(case, guild.name, contact)
        channel = await call(partial(self._core.bot.create_dm, discord.Object(case.author_id)))
        if action.message_id is not None:
            await call(partial(channel.get_partial_message(action.message_id).edit, embed=embed, view=view))
        else:
            once = nonce(guild.id, case.number, action.id)
            message = await call(
                lambda: channel.send(embed=embed, view=view, nonce=once, allowed_mentions=NO_PINGS)
            )
            action.message_id = message.id
        action.gist = gist


def _outline(case: Case) -> Case:
    """Thousands may wait in a raid, so they do so without their traces. Each is read afresh in its turn."""
    exhibits = [exhibit.model_copy(update={"verdict": None}) for exhibit in case.exhibits]
    return case.model_copy(update={"exhibits": exhibits, "context": []})


async def _attempt(action: Action, work: Awaitable[object]) -> bool:
    """Whether it went through. If not, the action says why."""
    try:
        await work
    except (NeedlessError, RefusedError) as error:
        action.state = State.SKIPPED if isinstance(error, NeedlessError) else State.FAILED
        action.detail = str(error)
        return False
    return True
