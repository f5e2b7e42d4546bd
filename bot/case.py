"""The record of one incident. It is stored as JSON, so fields are only ever added, with a default."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.policy import Ground, Sanction
from chatref.engine.verdict import Verdict

AppealOutcome = Literal["upheld", "reduced", "overturned"]


def no_such_case(number: int) -> ChatrefError:
    return ChatrefError(f"There is no case {number} in this server.")


class Source(StrEnum):
    """Where the words were."""

    MESSAGE = "message"
    EDIT = "edit"
    SPLIT = "split"
    POLL = "poll"
    TITLE = "title"
    FORWARD = "forward"
    WEBHOOK = "webhook"


class Origin(StrEnum):
    """Who or what opened the case."""

    ENGINE = "engine"
    REPEATED_INSULTS = "repeated_insults"
    REPORT = "report"
    MODERATOR = "moderator"
    WELFARE = "welfare"


class Status(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"
    EXPIRED = "expired"


class Kind(StrEnum):
    """In the order in which they are carried out: a member hears of a ban while a DM can still reach them."""

    DELETE = "delete"
    LIFT = "lift"  # Ends the case's timeout, or shortens it to `seconds`.
    UNBAN = "unban"
    TIMEOUT = "timeout"
    NOTICE = "notice"
    KICK = "kick"
    BAN = "ban"
    PAGE = "page"
    ANNOUNCE = "announce"  # Points the moderators to an appeal.


class State(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"  # There was no need.
    SHADOW = "shadow"
    HELD = "held"  # Past the cap on automatic punishments.
    PROPOSED = "proposed"
    WITHDRAWN = "withdrawn"  # Never carried out.
    UNDONE = "undone"


REMOVALS = (Kind.KICK, Kind.BAN)
_URGENCY = {Label.THREAT: 70, Label.EXTREMISM: 60, Label.HATE: 50}


class Action(BaseModel):
    id: int  # Its place in `Case.actions`, which only grows.
    kind: Kind
    state: State
    detail: str = ""  # Why it failed or was skipped.
    exhibit: int = 0  # What a deletion removes.
    seconds: int = 0
    until: datetime | None = None
    previous: datetime | None = None  # When the timeout that this one replaced would have ended.
    message_id: int | None = None  # The DM that a notice sent.
    gist: str = ""  # A hash of what that DM said, so that no member is told the same twice.


class Exhibit(BaseModel):
    """Words that were judged: one message, a title, or several messages that make one thought."""

    channel_id: int
    message_ids: tuple[int, ...]
    source: Source
    digest: str  # Tells a real edit from a repeated event.
    text: str
    verdict: Verdict | None  # None once erased.


class Remark(BaseModel):
    """A message that came before the incident. Moderators see it; the engine does not."""

    message_id: int
    author_id: int
    text: str


class Appeal(BaseModel):
    statement: str
    filed_at: datetime
    outcome: AppealOutcome | None = None
    reason: str = ""
    decision: int = 0  # Which of the case's decisions answered it.


class Card(BaseModel):
    """Where the moderators were told. A case in a group, or one that could not be posted, has no message."""

    channel_id: int | None = None
    message_id: int | None = None
    failure: str = ""


class Case(BaseModel):
    guild_id: int
    number: int
    author_id: int
    author_name: str
    origin: Origin
    occurred_at: datetime
    created_at: datetime
    liable: bool = True  # False where the author may not have written the words, or is no member.
    shadow: bool = False
    exhibits: list[Exhibit] = []
    lead: int = 0  # The exhibit that the case rests on.
    context: list[Remark] = []
    reporters: list[int] = []
    predicted: Label = Label.NON_TOXIC
    label: Label = Label.NON_TOXIC
    ground: Ground | Literal["moderator"] = "unsure"
    sanction: Sanction = Sanction()
    earlier_strikes: int = 0
    strike: bool = False
    actions: list[Action] = []
    status: Status = Status.OPEN
    decided_by: int | None = None
    decided_at: datetime | None = None
    appeal: Appeal | None = None
    card: Card | None = None
    erased: bool = False
    decisions: int = 0  # Buttons carry it, so a press on an outdated card decides nothing.
    revision: int = 0  # Counts saves.
    settled: bool = False  # Nothing is left to carry out, and the card is current.

    @property
    def exhibit(self) -> Exhibit:
        return self.exhibits[self.lead]

    @property
    def welfare(self) -> bool:
        return self.origin is Origin.WELFARE

    @property
    def announced(self) -> bool:
        return self.card is not None and not self.card.failure

    def add(self, kind: Kind, state: State = State.PENDING, *, exhibit: int = 0, seconds: int = 0) -> None:
        self.actions.append(
            Action(id=len(self.actions), kind=kind, state=state, exhibit=exhibit, seconds=seconds)
        )

    def find(self, kinds: Kind | tuple[Kind, ...], *states: State) -> list[Action]:
        kinds = kinds if isinstance(kinds, tuple) else (kinds,)
        return [a for a in self.actions if a.kind in kinds and (not states or a.state in states)]

    @property
    def pending(self) -> list[Action]:
        return [action for kind in Kind for action in self.find(kind, State.PENDING)]

    @property
    def proposal(self) -> Action | None:
        return next(reversed(self.find(REMOVALS, State.PROPOSED)), None)

    @property
    def timeout(self) -> Action | None:
        """The timeout that stands, shortened or not."""
        return next((a for a in reversed(self.find((Kind.TIMEOUT, Kind.LIFT), State.DONE)) if a.until), None)

    @property
    def touched(self) -> bool:
        """Whether the member has felt it. Until then they cannot learn that the case exists."""
        felt = self.find((Kind.DELETE, Kind.TIMEOUT, Kind.NOTICE, *REMOVALS), State.DONE, State.UNDONE)
        return self.liable and bool(felt)

    @property
    def appealable(self) -> bool:
        return self.touched and self.appeal is None and self.status is not Status.DISMISSED

    @property
    def under_appeal(self) -> bool:
        return self.appeal is not None and self.appeal.outcome is None

    @property
    def appeal_outcome(self) -> AppealOutcome | None:
        """Unless a later decision has replaced it."""
        return self.appeal.outcome if self.appeal and self.appeal.decision == self.decisions else None

    @property
    def urgency(self) -> int | None:
        """Its place in the queue, highest first, or None when it waits for nobody."""
        if self.proposal:
            return 90
        if self.under_appeal:
            return 65
        failed = self.find((Kind.DELETE, Kind.TIMEOUT, *REMOVALS), State.FAILED)
        if self.status is not Status.OPEN or not (self.sanction.review or failed):
            return None
        if self.welfare:
            return 80
        visible = not self.find(Kind.DELETE, State.PENDING, State.DONE, State.SKIPPED)
        return _URGENCY.get(self.label, 40 if self.reporters else 20) + 2 * visible

    def erase(self, author_id: int | None = None) -> None:
        """Drop one member's words, or everybody's."""
        self.context = [remark for remark in self.context if author_id not in (None, remark.author_id)]
        if author_id in (None, self.author_id):
            self.erased, self.author_name, self.context = True, "", []
            for exhibit in self.exhibits:
                exhibit.text, exhibit.verdict, exhibit.digest = "", None, ""
            if self.appeal:
                self.appeal.statement = self.appeal.reason = ""
