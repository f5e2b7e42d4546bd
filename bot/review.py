"""What moderators and appellants decide. Each decision is one transaction, and then carried out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta

from chatref.bot import planning
from chatref.bot.case import REMOVALS, Appeal, AppealOutcome, Case, Kind, State, Status
from chatref.bot.core import Core
from chatref.bot.docket import count_strikes
from chatref.bot.enforcer import Enforcer
from chatref.bot.guilds import Rules
from chatref.bot.store.cases import Ledger
from chatref.bot.store.labels import LabelSource
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.policy import Sanction, format_duration


class OutdatedError(ChatrefError):
    """The case has been decided, or appealed, since the moderator saw it."""


@dataclass(frozen=True, slots=True)
class Press:
    """A moderator, and the case as they saw it."""

    guild_id: int
    number: int
    decisions: int
    moderator_id: int


class Review:
    def __init__(self, core: Core, enforcer: Enforcer) -> None:
        self._core, self._enforcer = core, enforcer

    async def label(
        self, press: Press, label: Label | None, source: LabelSource, message_id: int | None = None
    ) -> Case:
        """Confirm the case's class (None), give it another, or dismiss it (`non_toxic`)."""
        rules = await self._core.guilds.rules(press.guild_id)
        async with self._deciding(press, source) as (ledger, case):
            if case.under_appeal:
                raise ChatrefError(f"Case {case.number} is under appeal. Decide the appeal on its card.")
            if case.welfare:
                case.status = Status.DISMISSED if label is Label.NON_TOXIC else Status.CONFIRMED
            elif (label := label or case.label) is Label.NON_TOXIC:
                _dismiss(case)
            else:
                _choose_lead(case, label, message_id)
                await self._convict(ledger, case, label, rules)
        return await self._carry_out(case)

    async def answer_proposal(self, press: Press, *, approved: bool) -> Case:
        async with self._deciding(press, "confirm") as (_, case):
            if case.proposal is None or case.under_appeal:
                raise ChatrefError(f"Case {case.number} has no kick or ban waiting.")
            case.status = Status.CONFIRMED
            planning.answer_proposal(case, approved=approved)
            _release(case)
        return await self._carry_out(case)

    def check_appealable(self, case: Case | None, user_id: int) -> Case:
        if case is None or case.author_id != user_id or not case.touched:
            raise ChatrefError("You have no such case to appeal.")
        if case.appeal:
            raise ChatrefError(f"Case {case.number} has been appealed already, and a case has one appeal.")
        if not case.appealable:
            raise ChatrefError(f"Case {case.number} has been withdrawn, so there is nothing to appeal.")
        if self._core.clock() - case.created_at > timedelta(days=self._core.settings.retention_days):
            raise ChatrefError(
                f"Case {case.number} is too old to appeal here. Please contact the moderators."
            )
        return case

    async def appeal(self, guild_id: int, number: int, user_id: int, statement: str) -> Case:
        async with self._core.store.cases.edit(guild_id, number) as case:
            self.check_appealable(case, user_id)
            case.appeal = Appeal(statement=statement, filed_at=self._core.clock())
            # Erasure must come round again for the statement.
            case.decisions, case.erased = case.decisions + 1, False
            case.add(Kind.ANNOUNCE)
        self._enforcer.start(case)
        return case

    async def decide_appeal(
        self, press: Press, outcome: AppealOutcome, reason: str, timeout: int = 0
    ) -> Case:
        """`timeout` is what a reduced sanction leaves, in seconds from when it began."""
        async with self._deciding(press, "appeal") as (_, case):
            if case.appeal is None or not case.under_appeal:
                raise ChatrefError(f"Case {case.number} has no appeal waiting.")
            case.status = Status.CONFIRMED
            if outcome == "overturned":
                _dismiss(case)
            elif outcome == "reduced":
                _reduce(case, timeout)
            else:
                _release(case)
            case.appeal.outcome, case.appeal.reason, case.erased = outcome, reason, False
            case.appeal.decision = case.decisions + 1
            planning.notify(case)
        return await self._carry_out(case)

    @asynccontextmanager
    async def _deciding(self, press: Press, source: LabelSource) -> AsyncIterator[tuple[Ledger, Case]]:
        async with self._core.store.cases.ledger(press.guild_id) as ledger:
            case = await ledger.get(press.number)
            if case.author_id == press.moderator_id:
                raise ChatrefError("Nobody decides their own case. Ask another moderator.")
            if case.decisions != press.decisions:
                event = "appealed" if case.under_appeal else f"decided by <@{case.decided_by}>"
                raise OutdatedError(f"Case {case.number} was {event} before your press, so nothing changed.")
            yield ledger, case
            case.decisions += 1
            case.decided_by, case.decided_at = press.moderator_id, self._core.clock()
            await ledger.save(case)
            if not case.welfare:
                reported = source == "confirm" and case.reporters
                await self._core.store.labels.record(ledger, case, "report" if reported else source)

    async def _convict(self, ledger: Ledger, case: Case, label: Label, rules: Rules) -> None:
        same = label is case.label
        # Confirming what shadow mode found never punishes, even after the guild has left shadow mode.
        live = rules.settings.mode(label) == "enforce" and not (case.shadow and same)
        strikes, struck = await count_strikes(self._core, ledger, case, label, rules.ladder)
        sanction = rules.ladder.rungs(label).step(strikes)
        if same and case.ground in ("sure", "moderator"):
            sanction = case.sanction
        else:
            case.ground, case.earlier_strikes = "moderator", strikes
        if not case.liable:
            sanction = Sanction(delete=sanction.delete or rules.ladder.rungs(label).step(0).delete)
        case.label, case.status = label, Status.CONFIRMED
        case.shadow = not live and not case.touched
        counts = case.liable and not struck and (sanction.delete or sanction.punishes)
        case.strike = counts and (live or case.strike)
        planning.relax(case, sanction)
        if case.touched and not same:
            planning.notify(case)
        planning.impose(
            case,
            sanction,
            range(len(case.exhibits)),
            live=live,
            automatic_removal=rules.ladder.automatic_removal,
        )

    async def _carry_out(self, case: Case) -> Case:
        await self._core.guilds.reload(case.guild_id)  # For the new precedent.
        return await self._enforcer.finish(case)


def _dismiss(case: Case) -> None:
    case.label, case.status, case.strike, case.ground = Label.NON_TOXIC, Status.DISMISSED, False, "moderator"
    planning.relax(case, Sanction())


def _release(case: Case) -> None:
    """A moderator has agreed with the case, so what the cap held back goes ahead."""
    for action in case.find((Kind.TIMEOUT, *REMOVALS), State.HELD):
        action.state = State.PENDING
        planning.notify(case)


def _reduce(case: Case, timeout: int) -> None:
    given = case.timeout.seconds if case.timeout else 0
    removal = case.find(Kind.BAN, State.DONE) or case.find(REMOVALS, State.PROPOSED, State.HELD)
    if timeout > given or (timeout and timeout == given and not removal):
        limit = f"less than {format_duration(given)}" if given else "no timeout, as the case gave none"
        raise ChatrefError(f"A reduction must leave {limit}. Nothing changed.")
    if not given and not removal:
        case.strike = False  # It is all that is left to reduce.
    planning.relax(case, Sanction(delete=case.sanction.delete, warn=not timeout, timeout=timeout))
    case.ground = "moderator"


def _choose_lead(case: Case, label: Label, message_id: int | None) -> None:
    """Of an incident's messages, the class belongs to the one pointed at, or to one that was judged so."""
    for index, exhibit in enumerate(case.exhibits):
        judged_so = label is not case.label and exhibit.verdict is not None and exhibit.verdict.label is label
        if message_id in exhibit.message_ids if message_id else judged_so:
            case.lead = index
