"""The YAML lexicons: game packs, profanity and grammar by language."""

import itertools
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chatref.engine.cleaning import clean
from chatref.engine.documents import PACKAGE_ROOT, Strict, load_yaml, read_yaml, validate
from chatref.engine.errors import ChatrefError
from chatref.engine.phrases import Phrases
from chatref.engine.words import fold, words_of

ALWAYS_ON = "general"


class Role(StrEnum):
    """What a phrase does in a sentence. Up to ADVOCACY, each is a key of the language files."""

    PROFANITY = auto()
    INSULTS = auto()
    SLURS = auto()
    AMBIGUOUS_SLURS = auto()
    IDENTITY = auto()
    FIRST_PERSON = auto()
    SECOND_PERSON = auto()
    THIRD_PERSON = auto()
    NEGATION = auto()
    FILLER = auto()
    POINTING = auto()
    VIOLENCE = auto()
    DYING = auto()
    GOADING = auto()
    DEATH_WISH = auto()
    SELF_HARM = auto()
    REAL_LIFE = auto()
    REPORTING = auto()
    POLITICAL_NAMES = auto()
    SLOGANS = auto()
    ADVOCACY = auto()
    ENTITY = auto()  # A game-specific entity (GSE).
    AMBIGUOUS_ENTITY = auto()  # One whose name is also a person's, an animal's or a nation's.
    PLAYER = auto()  # A game role such as healer: a person.
    PLAY = auto()  # Shows that the message is about play.
    GUILD_TERM = auto()
    ALLOWED = auto()
    DENIED = auto()


class Sense(NamedTuple):
    role: Role
    source: str  # A language, a pack's key, or a deny entry's class.


class Pack(Strict):
    name: str
    terms: dict[str, list[str | list[str]]]
    ambiguous: list[str] = []  # noqa: RUF012


class Lexicons:
    def __init__(self, folders: Iterable[Path]) -> None:
        self.packs: dict[str, Pack] = {}
        self.language: Phrases[Sense] = Phrases()
        self.games: Phrases[Sense] = Phrases()
        for folder in folders:
            for path in sorted(folder.glob("games/*.yml")):
                self.packs[path.stem.lower()] = load_yaml(Pack, path)
            for path in sorted([*folder.glob("profanity/*.yml"), *folder.glob("grammar/*.yml")]):
                self._add_language(path)
        for key, pack in self.packs.items():
            self._add_pack(key, pack)

    @staticmethod
    @cache
    def load(extra: Path | None = None) -> "Lexicons":
        """The shipped lexicons, and those in an operator's folder."""
        if extra and not extra.is_dir():
            raise ChatrefError(f"engine.lexicons: {extra} is not a folder")
        return Lexicons([PACKAGE_ROOT / "lexicons", *([extra] if extra else [])])

    def check_games(self, games: Iterable[str]) -> None:
        for game in games:
            if game not in self.packs:
                raise ChatrefError(f"There is no game pack {game!r}. The packs are: {', '.join(self.packs)}.")

    def is_slur(self, term: str) -> bool:
        return bool(self.roles(term) & {Role.SLURS, Role.AMBIGUOUS_SLURS})

    def is_known(self, word: str) -> bool:
        """Whether it is a pronoun, a function word, profanity or another word that the rules read."""
        return bool(self.roles(word))

    def roles(self, text: str) -> set[Role]:
        return {sense.role for _, _, sense in self.language.find(words_of(clean(text).text))}

    def _add_language(self, path: Path) -> None:
        document = validate(dict[str, object], read_yaml(path), path)
        language = validate(str, document.pop("language", None), path, "language")
        document.pop("family", None)
        for role, phrases in validate(dict[Role, list[str]], document, path).items():
            sense = Sense(role, language)
            for phrase in phrases:
                for words in _expand(phrase):
                    self.language.add(words, sense, stems=True)

    def _add_pack(self, key: str, pack: Pack) -> None:
        ambiguous = {term.lower() for term in pack.ambiguous}
        for category, items in pack.terms.items():
            for item in items:
                for term in [item] if isinstance(item, str) else item:
                    usual = Role.AMBIGUOUS_ENTITY if term.lower() in ambiguous else Role.ENTITY
                    role = {"context": Role.PLAY, "roles": Role.PLAYER}.get(category, usual)
                    self.games.add(words_of(clean(term).text), Sense(role, key))


def _expand(phrase: str) -> Iterator[list[str]]:
    slots = [
        [*map(fold, slot.removesuffix("~").split("|")), *([""] if slot.endswith("~") else [])]
        for slot in phrase.lower().replace("-", " ").split()
    ]
    return ([word for word in words if word] for words in itertools.product(*slots))
