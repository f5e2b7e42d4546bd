"""Likely game terms: words in dismissed cases that the tagger takes for names, or that keep coming back."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from chatref.bot.case import Case
from chatref.bot.core import Core
from chatref.bot.guilds import Rules
from chatref.bot.store.guilds import fold
from chatref.engine.lexicons import ALWAYS_ON, Lexicons
from chatref.engine.request import MAX_TERM_LENGTH

_CASES = 500
_SHOWN = 15
_GAME_TAGS = ("C", "D")  # A character, or another of the game's own words.
_PUNCTUATION = ".,!?:;\"'()*_~"


class Suggestion(NamedTuple):
    term: str
    cases: list[int]


async def suggest_terms(core: Core, guild_id: int, rules: Rules) -> list[Suggestion]:
    cases = await core.store.cases.dismissed(guild_id, _CASES)
    return await asyncio.to_thread(_rank, cases, core.lexicons, rules)


def _rank(cases: Sequence[Case], lexicons: Lexicons, rules: Rules) -> list[Suggestion]:
    seen: dict[str, dict[int, None]] = defaultdict(dict)
    wordings: dict[str, set[str]] = defaultdict(set)
    named = set()
    for case in cases:
        for exhibit in case.exhibits:
            tags = exhibit.verdict.tags if exhibit.verdict else ()
            named |= {fold(word).strip(_PUNCTUATION) for word, tag in tags if tag in _GAME_TAGS}
            for word in fold(exhibit.text).split():
                word = word.strip(_PUNCTUATION)
                seen[word][case.number] = None
                wordings[word].add(exhibit.digest)
    listed = {fold(entry.term) for entry in rules.context.entries}
    for game in (ALWAYS_ON, *rules.context.games):
        for item in chain.from_iterable(lexicons.packs[game].terms.values()):
            listed.update(map(fold, [item] if isinstance(item, str) else item))
    found = [
        Suggestion(word, list(numbers))
        for word, numbers in seen.items()
        if (word in named or (len(numbers) > 1 and len(wordings[word]) > 1))
        and 2 < len(word) <= MAX_TERM_LENGTH
        and word[0].isalpha()
        and "/" not in word
        and word not in listed
        and not lexicons.is_known(word)
        and not lexicons.is_slur(word)
    ]
    return sorted(found, key=lambda s: (s.term not in named, -len(s.cases), s.term))[:_SHOWN]
