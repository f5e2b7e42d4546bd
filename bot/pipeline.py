"""From a post to a verdict: queued fairly, judged in batches off the event loop, then filed."""

import asyncio
from dataclasses import dataclass, replace

from cachetools import LRUCache

from chatref.bot.api import RefusedError
from chatref.bot.board import Board
from chatref.bot.case import Source
from chatref.bot.core import Core
from chatref.bot.docket import Docket
from chatref.bot.guilds import Rules
from chatref.bot.history import History, Line, Run
from chatref.bot.posts import Post
from chatref.bot.queues import FairQueue
from chatref.bot.store.statistics import DEGRADED, SKIPPED
from chatref.bot.tasks import log_failure
from chatref.engine.verdict import Certainty, Flag, Verdict

_CERTAINTIES = list(Certainty)


@dataclass(frozen=True, slots=True)
class _Job:
    post: Post
    line: Line | None = None
    run: Run | None = None

    @property
    def posts(self) -> list[Post]:
        return [self.post, self.run.joined(self.post.context)] if self.run else [self.post]


@dataclass
class _Lane:
    queue: FairQueue[_Job]
    overflow: bool
    running: bool = False


class Pipeline:
    def __init__(self, core: Core, docket: Docket, board: Board) -> None:
        self._core, self._docket, self._board = core, docket, board
        self.history = History(core.clock)
        self._seen = LRUCache[tuple[int, str], None](20_000)
        self._main = _Lane(FairQueue(core.settings.queue_size), overflow=False)
        self._overflow = _Lane(FairQueue(core.settings.overflow_size), overflow=True)

    @property
    def depth(self) -> int:
        return len(self._main.queue) + len(self._overflow.queue)

    def submit(self, post: Post, *, edited: bool = False) -> None:
        key = (post.message_ids[0], post.digest)
        if key in self._seen:
            return
        self._seen[key] = None
        job = _Job(replace(post, context=self.history.before(post)))
        if edited:
            self.history.revise(post)
        elif post.source not in (Source.TITLE, Source.FORWARD):
            job = _Job(job.post, *self.history.add(post))
        if (spilled := self._enqueue(self._main, job)) and (lost := self._enqueue(self._overflow, spilled)):
            self._skip(lost.post, "more are arriving than it can read")

    def _enqueue(self, lane: _Lane, job: _Job) -> _Job | None:
        if not lane.running:
            lane.running = True
            self._core.tasks.spawn(self._work(lane))
        return lane.queue.put(job.post.guild_id, job)

    async def _work(self, lane: _Lane) -> None:
        try:
            while jobs := lane.queue.take(self._core.settings.batch_size):
                await self._batch(jobs, lane.overflow)
        finally:
            lane.running = False

    async def _batch(self, jobs: list[_Job], overflow: bool) -> None:
        try:
            ruled = [(job, await self._core.guilds.rules(job.post.guild_id)) for job in jobs]
            ruled = [
                (job, rules) for job, rules in ruled if not (rules.settings.paused or rules.exempts(job.post))
            ]
            if not ruled:
                return
            verdicts, trouble = await asyncio.to_thread(self._judge, ruled, overflow)
        except Exception as error:
            if len(jobs) == 1:
                log_failure("Judging a message", error)
                self._skip(jobs[0].post, "its engine failed; the bot's log says why")
            else:  # One bad message must not cost the others.
                for job in jobs:
                    await self._batch([job], overflow)
            return
        remaining = iter(verdicts)
        flagged: dict[int, tuple[list[tuple[Post, Verdict]], Rules]] = {}
        for job, rules in ruled:
            if trouble:
                self._degraded(job.post, trouble)
            post, verdict = _choose(job, next(remaining), next(remaining) if job.run else None)
            self._core.store.statistics.count(post.guild_id, post.at, verdict.label)
            if not self._docket.concerns(post, verdict, rules):
                continue
            asks_claude = rules.settings.second_opinion and verdict.certainty is Certainty.UNSURE
            if asks_claude or (post.roles is None and rules.settings.exempt_roles):
                self._core.tasks.spawn(self._file_slowly(post, verdict, rules))
            else:
                flagged.setdefault(post.guild_id, ([], rules))[0].append((post, verdict))
        for judged, rules in flagged.values():
            await self._file(judged, rules)

    def _judge(self, ruled: list[tuple[_Job, Rules]], overflow: bool) -> tuple[list[Verdict], str]:
        requests = [rules.request(post.text) for job, rules in ruled for post in job.posts]
        return self._core.judges.judge(requests, overloaded=overflow)

    async def _file_slowly(self, post: Post, verdict: Verdict, rules: Rules) -> None:
        """For what waits on the network, which the queue must not."""
        guild = self._core.bot.get_guild(post.guild_id)
        if guild and post.roles is None and rules.settings.exempt_roles:
            try:
                member = await self._core.api.member(guild, post.author_id)
            except RefusedError:
                post = replace(post, liable=False)  # They may be exempt, so a moderator decides.
            else:
                if member and rules.exempts(replace(post, roles=frozenset(role.id for role in member.roles))):
                    return
        if rules.settings.second_opinion and self._core.second_opinion:
            verdict = await self._core.second_opinion.review(post.text, verdict)
        await self._file([(post, verdict)], rules)

    async def _file(self, judged: list[tuple[Post, Verdict]], rules: Rules) -> None:
        try:
            await self._docket.file(judged, rules)
        except Exception as error:
            if len(judged) == 1:
                log_failure("Storing a case", error)
                self._skip(judged[0][0], "it could not store a case; the bot's log says why")
            else:
                for one in judged:
                    await self._file([one], rules)

    def _degraded(self, post: Post, trouble: str) -> None:
        self._core.store.statistics.count(post.guild_id, post.at, DEGRADED)
        text = (
            f"Chatref is judging some messages with its light model, because {trouble}. "
            "That model deletes and asks for review, and never times anyone out."
        )
        self._board.tell(post.guild_id, text, once=trouble)

    def _skip(self, post: Post, reason: str) -> None:
        self._core.store.statistics.count(post.guild_id, post.at, SKIPPED)
        text = f"Chatref skipped messages in <#{post.channel_id}>, because {reason}. Please watch the chat."
        self._board.tell(post.guild_id, text, once=reason)


def _choose(job: _Job, alone: Verdict, together: Verdict | None) -> tuple[Post, Verdict]:
    """The fragments count together only when that says more than any of them did."""
    post, verdict = job.post, alone
    if job.run and together:
        if job.run.interrupted and together.certainty is not Certainty.NONE:
            together = replace(together, certainty=Certainty.UNSURE)
        before = [_severity(alone), *(line.certainty for line in job.run.lines[:-1])]
        graver = _CERTAINTIES.index(_severity(together)) > max(map(_CERTAINTIES.index, before))
        worrying = Flag.SELF_HARM in together.flags and not any(line.worrying for line in job.run.lines)
        if graver or (worrying and Flag.SELF_HARM not in alone.flags and _severity(alone) is Certainty.NONE):
            post, verdict = job.posts[1], together if graver else replace(together, certainty=Certainty.NONE)
    if job.line:
        job.line.certainty, job.line.worrying = _severity(verdict), Flag.SELF_HARM in verdict.flags
    return post, verdict


def _severity(verdict: Verdict) -> Certainty:
    return verdict.certainty if verdict.label.severe else Certainty.NONE
