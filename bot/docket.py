"""Opening cases. One member's messages in quick succession are one incident, and share a case."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from chatref.bot import planning
from chatref.bot.board import Board
from chatref.bot.case import Case, Origin, Source, State, Status
from chatref.bot.core import Core
from chatref.bot.enforcer import Enforcer
from chatref.bot.guilds import Rules
from chatref.bot.limits import Limiter
from chatref.bot.posts import Post
from chatref.bot.store.cases import Ledger
from chatref.bot.store.filing import drafts
from chatref.engine.labels import LABELS, Label
from chatref.engine.policy import Decision, Ladder, Sanction, decide
from chatref.engine.verdict import Certainty, Flag, Verdict

_REVIEW = Sanction(review=True)
_WELFARE_SPAN = timedelta(hours=1)
_TRACES_KEPT = 10  # In one case. A flood's later messages keep their verdict only.


class Finding(NamedTuple):
    post: Post
    verdict: Verdict
    rules: Rules


async def count_strikes(
    core: Core, ledger: Ledger, case: Case, label: Label, ladder: Ladder
) -> tuple[int, bool]:
    """The strikes from before this incident, and whether another case of the same incident has given one."""
    span = timedelta(seconds=core.settings.incident_seconds)
    earned = await ledger.strikes(case, label, core.clock() - timedelta(days=ladder.strike_days))
    earlier = sum(moment <= case.occurred_at - span for moment in earned)
    return earlier, any(abs(moment - case.occurred_at) < span for moment in earned)


class Docket:
    def __init__(self, core: Core, enforcer: Enforcer, board: Board) -> None:
        self._core, self._enforcer, self._board = core, enforcer, board
        self._cap = Limiter(core.settings.punishments_per_minute, 60, core.clock)

    @staticmethod
    def concerns(post: Post, verdict: Verdict, rules: Rules) -> bool:
        """Whether `file` could have anything to do. Most messages stop here, before the database."""
        acts = verdict.certainty is not Certainty.NONE and _has_steps(verdict, rules)
        return acts or Flag.SELF_HARM in verdict.flags or _counts_as_insult(post, verdict, rules)

    async def file(self, findings: Sequence[Finding]) -> None:
        """Store what the verdicts lead to, and only then act, so that deletions can go in bulk."""
        filed: list[Case | None] = []
        posts = [finding.post for finding in findings]
        since = min(post.at for post in posts) - max(
            _WELFARE_SPAN, timedelta(seconds=self._core.settings.incident_seconds)
        )
        strikes_since = self._core.clock() - timedelta(days=max(f.rules.ladder.strike_days for f in findings))
        async with drafts(self._core.store.database, posts, since, strikes_since) as ledgers:
            for post, verdict, rules in findings:
                ledger = ledgers[post.guild_id]
                # A thread has the id of the message that it was started from, which may be someone else's.
                known = [c for c in await ledger.about(post.message_ids[-1]) if c.author_id == post.author_id]
                if Flag.SELF_HARM in verdict.flags and post.source is not Source.FORWARD:
                    filed.append(await self._welfare(ledger, post, verdict, [c for c in known if c.welfare]))
                if verdict.certainty is not Certainty.NONE and rules.settings.mode(verdict.label) != "paused":
                    offences = [case for case in known if not case.welfare]
                    filed.append(await self._offence(ledger, post, verdict, rules, offences))
        for case in {(case.guild_id, case.number): case for case in filed if case}.values():
            self._enforcer.start(case)

    async def bring(self, post: Post, verdict: Verdict, origin: Origin, user_id: int) -> Case:
        """The case of a message that a person points to. A report queues it, unless it is decided."""
        async with self._core.store.cases.ledger(post.guild_id) as ledger:
            known = await ledger.about(post.message_ids[-1])
            case = next((c for c in known if not c.welfare and _holds(c, post)), None)
            if case is None:
                case = self._new(post, origin)
                _add(case, post, verdict, leads=True)
                case.sanction = _REVIEW
            if origin is Origin.REPORT and user_id not in case.reporters:
                case.reporters.append(user_id)
                case.sanction |= _REVIEW
                if case.status is Status.EXPIRED:
                    case.status, case.created_at = Status.OPEN, self._core.clock()
            await ledger.save(case, quotes_changed=True)
        return case

    async def _welfare(self, ledger: Ledger, post: Post, verdict: Verdict, known: list[Case]) -> Case | None:
        if known:
            return None
        recent = await ledger.since(post.author_id, post.at - _WELFARE_SPAN)
        case = next((c for c in recent if c.welfare and _undecided(c)), None) or self._new(
            post, Origin.WELFARE
        )
        _add(case, post, verdict, leads=False)
        case.sanction, case.liable = _REVIEW, False
        await ledger.save(case, quotes_changed=True)
        return case

    async def _offence(
        self, ledger: Ledger, post: Post, verdict: Verdict, rules: Rules, known: list[Case]
    ) -> Case | None:
        if any(_holds(case, post) for case in known):
            return None
        ladder, shadow = rules.ladder, rules.settings.mode(verdict.label) == "shadow"
        span = timedelta(seconds=self._core.settings.incident_seconds)
        incidents = (
            case
            for case in (*known, *await ledger.since(post.author_id, post.at - span))
            if _undecided(case) and not case.welfare and (case.shadow, case.liable) == (shadow, post.liable)
        )
        case = next(incidents, None) or self._new(post, Origin.ENGINE)
        strikes, struck = await count_strikes(self._core, ledger, case, verdict.label, ladder)
        decision = _limited(decide(verdict, ladder, strikes), post)
        if _counts_as_insult(post, verdict, rules) and await self._keeps_insulting(ledger, post, ladder):
            decision = replace(decision, sanction=decision.sanction | _REVIEW)
            if not case.number:
                case.origin = Origin.REPEATED_INSULTS
        if not decision.sanction:
            return None

        leads = not case.number or _weight(decision.sanction, verdict.label) > _weight(
            case.sanction, case.label
        )
        _add(case, post, verdict, leads=leads)
        if leads:
            case.ground, case.earlier_strikes = decision.ground, strikes
        case.shadow = shadow
        case.strike |= decision.strike and post.liable and not shadow and not struck
        planning.impose(
            case,
            decision.sanction,
            [len(case.exhibits) - 1],
            live=not shadow,
            automatic_removal=ladder.automatic_removal,
            within_cap=lambda: self._cap.allow(post.guild_id),
        )
        await ledger.save(case, quotes_changed=True)
        if any(action.state is State.HELD for action in case.actions):
            self._board.tell(
                post.guild_id,
                f"Chatref has reached its cap of {self._core.settings.punishments_per_minute} automatic "
                "timeouts, kicks and bans a minute. Further ones wait in `/chatref queue`. Deletions go on.",
                once="cap",
            )
        return case

    async def _keeps_insulting(self, ledger: Ledger, post: Post, ladder: Ladder) -> bool:
        expiry = post.at + timedelta(days=ladder.strike_days)
        return await ledger.count_insult(
            post.author_id,
            post.target_id or 0,
            post.message_ids[-1],
            post.at,
            expiry,
            ladder.repeated_insults,
        )

    def _new(self, post: Post, origin: Origin) -> Case:
        return Case(
            guild_id=post.guild_id,
            number=0,
            author_id=post.author_id,
            author_name=post.author_name,
            origin=origin,
            occurred_at=post.at,
            created_at=self._core.clock(),
            liable=post.liable,
            context=list(post.context),
        )


def _add(case: Case, post: Post, verdict: Verdict, *, leads: bool) -> None:
    if not leads and len(case.exhibits) >= _TRACES_KEPT:
        verdict = replace(verdict, trace=(), tags=())
    case.exhibits.append(post.exhibit(verdict))
    if leads:
        case.lead, case.predicted, case.label = len(case.exhibits) - 1, verdict.label, verdict.label


def _holds(case: Case, post: Post) -> bool:
    """Whether these very words are in the case, alone or as a fragment."""
    return any(
        post.message_ids[-1] in exhibit.message_ids
        and (
            exhibit.digest == post.digest
            or (exhibit.source is Source.SPLIT and post.source is Source.MESSAGE)
        )
        for exhibit in case.exhibits
    )


def _undecided(case: Case) -> bool:
    return case.status is Status.OPEN and not case.decisions and not case.erased


def _has_steps(verdict: Verdict, rules: Rules) -> bool:
    rungs = rules.ladder.rungs(verdict.label)
    return rules.settings.mode(verdict.label) != "paused" and any((rungs.unsure, *rungs.sure))


def _counts_as_insult(post: Post, verdict: Verdict, rules: Rules) -> bool:
    insult = verdict.label is Label.INSULT and verdict.certainty in (Certainty.LIKELY, Certainty.SURE)
    return insult and post.liable and post.target_id is not None and rules.ladder.repeated_insults > 0


def _limited(decision: Decision, post: Post) -> Decision:
    """Nobody is punished for words that may not be theirs, and a forwarder may be the victim."""
    if post.liable or not decision.sanction:
        return decision
    step = decision.sanction
    delete = step.delete and post.source is not Source.FORWARD
    return replace(decision, sanction=Sanction(review=True, delete=delete, page=step.page and delete))


def _weight(step: Sanction, label: Label) -> tuple[int, ...]:
    return step.ban, step.kick, step.timeout, step.warn, step.delete, LABELS.index(label)
