"""A message as the rules read it: its words, and what the lexicons say of them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from chatref.engine.cleaning import Cleaned, clean
from chatref.engine.errors import ChatrefError
from chatref.engine.lexicons import ALWAYS_ON, Lexicons, Role, Sense
from chatref.engine.phrases import Phrases
from chatref.engine.request import MAX_TEXT_LENGTH, GuildContext, Request
from chatref.engine.tagger import Tagger
from chatref.engine.verdict import Span
from chatref.engine.words import Word, split_words, words_of

_NO_GUILD = GuildContext()
_ENTRY_ROLES = {"game": Role.GUILD_TERM, "allow": Role.ALLOWED, "deny": Role.DENIED}
_TAGGER_GAME = "dota2"  # The tagger learnt this game's characters.
_REACH = 4  # How many filler words may stand between two words that belong together.


class Hit(NamedTuple):
    start: int  # Word numbers.
    end: int
    role: Role
    source: str


class Reading:
    def __init__(
        self, request: Request, cleaned: Cleaned, reader: "Reader", *, blanked: bool = False
    ) -> None:
        self.request = request
        self.guild = request.guild or _NO_GUILD
        self.cleaned = cleaned
        self.tokens = words_of(cleaned.text)
        self.blanked = blanked  # Whether words were taken out.
        self._reader = reader
        self._hits: dict[Role, list[Hit]] = {}
        self._add(reader.lexicons.language.find(self.tokens))
        self._add(
            found
            for found in reader.lexicons.games.find(self.tokens)
            if found[2].source == ALWAYS_ON or found[2].source in self.guild.games
        )
        if self.guild.entries:
            self._add(reader.entries(self.guild).find(self.tokens))

    def _add(self, matches: Iterable[tuple[int, int, Sense]]) -> None:
        for start, end, sense in matches:
            self._hits.setdefault(sense.role, []).append(Hit(start, end, *sense))

    @cached_property
    def words(self) -> list[Word]:
        return split_words(self.cleaned.text)

    def tags(self) -> tuple[tuple[str, str], ...]:
        """Each word with its slot tag; empty for a bundle with no tagger."""
        tagger = self._reader.tagger
        return tuple(zip(self.tokens, tagger.tag(self.tokens), strict=True)) if tagger else ()

    def has(self, *roles: Role) -> bool:
        return not self._hits.keys().isdisjoint(roles)

    def hits(self, *roles: Role) -> list[Hit]:
        """In order, and of those that start together, the longest first."""
        if not self.has(*roles):
            return []
        found = [hit for role in roles for hit in self._hits.get(role, ())]
        return sorted(found, key=lambda hit: (hit.start, -hit.end))

    def tagged(self, tag: str, role: Role) -> list[Hit]:
        """The tagger's confident finds among words that no lexicon knows, such as a misspelt hero."""
        tagger = self._reader.tagger
        if not tagger or (tag == "C" and _TAGGER_GAME not in self.guild.games):
            return []
        unknown = [
            at for at, word in enumerate(self.tokens) if not (at in self._roles or tagger.is_ordinary(word))
        ]
        guesses = tagger.score(self.tokens, eager=True) if unknown else []
        return [
            Hit(at, at + 1, role, "tagger")
            for at in unknown
            if guesses[at][0] == tag and guesses[at][1] >= 0.7
        ]

    @cached_property
    def _roles(self) -> dict[int, set[Role]]:
        roles: dict[int, set[Role]] = {}
        for hits in self._hits.values():
            for hit in hits:
                for at in range(hit.start, hit.end):
                    roles.setdefault(at, set()).add(hit.role)
        return roles

    def is_a(self, at: int, *roles: Role) -> bool:
        return not self._roles.get(at, set()).isdisjoint(roles)

    def before(self, hit: Hit) -> Iterator[int]:
        """The words that lead up to a hit in its clause, nearest first, up to the first that is no filler."""
        return self._walk(hit.start, -1)

    def after(self, hit: Hit) -> Iterator[int]:
        return self._walk(hit.end - 1, 1)

    def _walk(self, origin: int, step: int) -> Iterator[int]:
        for at in range(origin + step, origin + step * (_REACH + 2), step):
            if not 0 <= at < len(self.words) or self.words[at].clause != self.words[origin].clause:
                return
            yield at
            if not self.is_a(at, Role.FILLER):
                return

    def negated(self, hit: Hit) -> bool:
        return any(self.is_a(at, Role.NEGATION) for at in self.before(hit))

    def extent(self, hit: Hit) -> Span:
        """Offsets into the cleaned text."""
        return self.words[hit.start].start, self.words[hit.end - 1].end

    def rewritten(self, changes: Mapping[Span, str]) -> str:
        """The cleaned text with these extents replaced."""
        pieces: list[str] = []
        position = 0
        for (start, end), new in sorted(changes.items()):
            if start >= position:
                pieces += self.cleaned.text[position:start], new
            position = max(position, end)
        return "".join(pieces) + self.cleaned.text[position:]

    def without(self, hits: Iterable[Hit]) -> "Reading":
        """The message with these words blanked out. Offsets stay as they were."""
        blanks = {extent: " " * (extent[1] - extent[0]) for extent in merge_spans(map(self.extent, hits))}
        cleaned = Cleaned(self.cleaned.original, self.rewritten(blanks), self.cleaned.disguises)
        return Reading(self.request, cleaned, self._reader, blanked=True)


class Reader:
    def __init__(self, lexicons: Lexicons, tagger: Tagger | None) -> None:
        self.lexicons = lexicons
        self.tagger = tagger
        self._entries: WeakKeyDictionary[GuildContext, Phrases[Sense]] = WeakKeyDictionary()

    def read(self, request: Request) -> Reading:
        if len(request.text) > MAX_TEXT_LENGTH:
            raise ChatrefError(
                f"A message may have {MAX_TEXT_LENGTH:,} characters; this one has {len(request.text):,}."
            )
        return Reading(request, clean(request.text), self)

    def entries(self, guild: GuildContext) -> Phrases[Sense]:
        phrases = self._entries.get(guild)
        if phrases is None:
            phrases = Phrases()
            for entry in guild.entries:
                words = words_of(clean(entry.term).text)
                sense = Sense(_ENTRY_ROLES[entry.kind], entry.label or "")
                phrases.add(words, sense)
                if entry.kind == "game" and words:
                    phrases.add([*words[:-1], words[-1] + "s"], sense)
            self._entries[guild] = phrases
        return phrases


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
