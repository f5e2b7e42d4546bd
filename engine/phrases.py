"""Finds phrases among words, in time that does not grow with the number of phrases."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class Phrases(Generic[T]):
    """A trie of words. Lexicons match whole words and stems, which character matchers do not express."""

    __slots__ = ("_exact", "_stem_lengths", "_stems", "_values")

    def __init__(self) -> None:
        self._exact: dict[str, Phrases[T]] = {}
        self._stems: dict[str, Phrases[T]] = {}
        self._stem_lengths: tuple[int, ...] = ()
        self._values: tuple[T, ...] = ()

    def add(self, words: Sequence[str], value: T, *, stems: bool = False) -> None:
        """With `stems`, a word that ends in * matches any ending."""
        node = self
        for word in words:
            table = node._exact
            if stems and word.endswith("*"):
                table, word = node._stems, word[:-1]
                if len(word) not in node._stem_lengths:
                    node._stem_lengths = tuple(sorted((*node._stem_lengths, len(word))))
            if word not in table:
                table[word] = Phrases()
            node = table[word]
        if words and value not in node._values:
            node._values += (value,)

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, T]]:
        """Every match as (first word, one past its last word, value), in order of its first word."""
        for start, word in enumerate(words):
            nodes, end = self._after(word), start + 1
            while nodes:
                for node in nodes:
                    for value in node._values:
                        yield start, end, value
                nodes = (
                    [child for node in nodes for child in node._after(words[end])] if end < len(words) else []
                )
                end += 1

    def _after(self, word: str) -> list["Phrases[T]"]:
        nodes = [self._exact[word]] if word in self._exact else []
        for length in self._stem_lengths:
            if length > len(word):
                break
            if node := self._stems.get(word[:length]):
                nodes.append(node)
        return nodes
