"""What the engine is asked: a message, and what its guild has told us."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.verdict import Profile, Verdict

MAX_TEXT_LENGTH = 100_000
MAX_TERM_LENGTH = 100

EntryKind = Literal["game", "allow", "deny"]
Sensitivity = Literal["low", "normal", "high"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A guild's own term: a game entity, a phrase that is harmless there, or one denied with a class."""

    term: str
    kind: EntryKind = "game"
    label: Label | None = None

    def __post_init__(self) -> None:
        if not self.term.strip() or len(self.term) > MAX_TERM_LENGTH:
            raise ChatrefError(f"A term must have 1 to {MAX_TERM_LENGTH} characters.")
        if self.kind == "deny" and self.label in (None, Label.NON_TOXIC):
            raise ChatrefError(f"The deny entry {self.term!r} needs a class other than non_toxic.")


@dataclass(frozen=True, eq=False)
class GuildContext:
    """One guild's settings. The engine compiles each instance once, so keep it until something changes."""

    games: tuple[str, ...] = ()  # Packs, beside `general`, which is always on.
    entries: tuple[Entry, ...] = ()
    sensitivity: Sensitivity = "normal"  # Moves the review threshold only, never the one for punishing.
    reclaimed: Literal["review", "allow"] = "review"  # What becomes of a slur that is not an attack.


@dataclass(frozen=True, slots=True)
class Precedent:
    """The guild's moderators' decision on the same words (see `cleaning.fingerprint`)."""

    label: Label
    case: int


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    guild: GuildContext | None = None
    precedent: Precedent | None = None
    thorough: bool = False  # Run every stage, with no early exit.
    tags: bool = False  # Tag the words even when nothing is flagged.


class Judge(Protocol):
    """An engine, in this process or on another machine. `judge` blocks, and is safe to call from threads."""

    @property
    def version(self) -> str: ...

    @property
    def profile(self) -> Profile: ...

    def judge(self, requests: Sequence[Request]) -> list[Verdict]: ...
