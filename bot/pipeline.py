"""From a post to a verdict: queued fairly, judged in batches off the event loop, then filed."""

import asyncio
from dataclasses import dataclass, replace

from cachetools import LRUCache

from chatref.bot.api import RefusedError
from chatref.bot.board import Board
from chatref.bot.case import Source
from chatref.bot.core import Core
from chatref.bot.docket import Docket, Finding
from chatref.bot.guilds import Rules
from chatref.bot.history import History, Line, Run, remark
from chatref.bot.posts import Post
from chatref.bot.queues import FairQueue
from chatref.bot.store.statistics import DEGRADED, SKIPPED
from chatref.bot.tasks import log_failure
from chatref.engine.verdict import Certainty, Flag, Verdict

_CERTAINTIES = list(Certainty)
_OVERFLOW_BATCHES = 8  # `lite` takes this many batches at once, to catch up.
_FILING_BATCH = 100
_MAX_UNFILED = 2_000  # Past this, `lite` waits for the database too.


@dataclass(frozen=True, slots=True)
class _Job:
    post: Post
    earlier: list[Post]  # They become its context if it is flagged.
    line: Line | None = None
    run: Run | None = None
    joined: Post | None = None  # The run, as one post.

    @property
    def posts(self) -> list[Post]:
        return [self.post, self.joined] if self.joined else [self.post]


@dataclass
class _Lane:
    queue: FairQueue[_Job]
    batch_size: int
    overflow: bool
    running: bool = False


class Pipeline:
    def __init__(self, core: Core, docket: Docket, board: Board) -> None:
        self._core, self._docket, self._board = core, docket, board
        self.history = History(core.clock)
        self._seen = LRUCache[tuple[int, str], None](20_000)
        size = core.settings.batch_size
        self._main = _Lane(FairQueue(core.settings.queue_size), size, overflow=False)
        self._overflow = _Lane(
            FairQueue(core.settings.overflow_size), size * _OVERFLOW_BATCHES, overflow=True
        )
        self._unfiled = FairQueue[Finding]()
        self._filing = False
        self._filed = asyncio.Event()

    @property
    def depth(self) -> int:
        return len(self._main.queue) + len(self._overflow.queue) + len(self._unfiled)

    def submit(self, post: Post, *, edited: bool = False) -> None:
        key = (post.message_ids[0], post.digest)
        if key in self._seen:
            return
        self._seen[key] = None
        earlier, line, run = self.history.earlier(post), None, None
        if edited:
            self.history.revise(post)
        elif post.source not in (Source.TITLE, Source.FORWARD):
            line, run = self.history.add(post)
        job = _Job(post, earlier, line, run, run.joined() if run else None)
        if (spilled := self._enqueue(self._main, job)) and (lost := self._enqueue(self._overflow, spilled)):
            self._skip(lost.post, "more are arriving than it can read")

    def _enqueue(self, lane: _Lane, job: _Job) -> _Job | None:
        if not lane.running:
            lane.running = True
            self._core.tasks.spawn(self._work(lane))
        return lane.queue.put(job.post.guild_id, job)

    async def _work(self, lane: _Lane) -> None:
        try:
            while jobs := lane.queue.take(lane.batch_size):
                await self._batch(jobs, lane.overflow)
                if self._filing and not lane.overflow:
                    await self._next_filing()  # Deleting needs the cores more than the transformers do.
                while len(self._unfiled) > _MAX_UNFILED:
                    await self._next_filing()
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
        for job, rules in ruled:
            if trouble:
                self._degraded(job.post, trouble)
            post, verdict = _choose(job, next(remaining), next(remaining) if job.run else None)
            self._core.store.statistics.count(post.guild_id, post.at, verdict.label)
            if not self._docket.concerns(post, verdict, rules):
                continue
            context = tuple(remark(p) for p in job.earlier if p.message_ids[0] not in post.message_ids)
            post = replace(post, context=context)
            asks_claude = rules.settings.second_opinion and verdict.certainty is Certainty.UNSURE
            if asks_claude or (post.roles is None and rules.settings.exempt_roles):
                self._core.tasks.spawn(self._file_slowly(post, verdict, rules))
            else:
                self._file_soon(Finding(post, verdict, rules))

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
        self._file_soon(Finding(post, verdict, rules))

    def _file_soon(self, finding: Finding) -> None:
        """What piles up while a transaction is out, from any guild, is filed in the next one."""
        self._unfiled.put(finding.post.guild_id, finding)
        if not self._filing:
            self._filing = True
            self._core.tasks.spawn(self._file_all())

    async def _file_all(self) -> None:
        try:
            while findings := self._unfiled.take(_FILING_BATCH):
                await self._file(findings)
                self._filed.set()
        finally:
            self._filing = False

    async def _next_filing(self) -> None:
        self._filed.clear()
        await self._filed.wait()

    async def _file(self, findings: list[Finding]) -> None:
        try:
            await self._docket.file(findings)
        except Exception as error:
            if len(findings) == 1:
                log_failure("Storing a case", error)
                self._skip(findings[0].post, "it could not store a case; the bot's log says why")
            else:
                for finding in findings:
                    await self._file([finding])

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
