"""Cleaned text as words, in the one spelling that lexicons and corpus statistics are kept in."""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from chatref.engine.cleaning.spelling import known_words

# An emoji is a word, and so is each character of a script that is written without spaces.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"@(?:user|everyone)\b|(?:[^\W{_UNSPACED}]|\*)++(?:'[a-z]{{1,2}}\b)?|[^\s\x00-\x7f]")
_ACCENTED = re.compile(r"[\xc0-\u024f\u1e00-\u1eff]")
_CLAUSE_END = re.compile(r"[.!?;,:()]")


class Word(NamedTuple):
    text: str
    start: int  # Offsets into the cleaned text.
    end: int
    clause: int  # Words between the same punctuation marks share a number.


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    """Drop apostrophes and Latin accents, which chat leaves out as often as not."""
    word = word.replace("'", "").replace("ё", "е")
    plain = _ACCENTED.sub(lambda match: anyascii(match[0]), word)
    # Short words keep theirs, or Turkish "göt" would be English "got".
    return plain if len(word) > 4 or plain in known_words() else word


def words_of(cleaned: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(cleaned)]


def split_words(cleaned: str) -> list[Word]:
    words: list[Word] = []
    clause = position = 0
    for match in _WORD.finditer(cleaned):
        clause += bool(_CLAUSE_END.search(cleaned, position, match.start()))
        position = match.end()
        words.append(Word(fold(match[0]), match.start(), position, clause))
    return words
