"""The paper's micro F1 without O, and measures of what a tagger does with words that it never saw."""

import random
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from chatref.training.tagger.corpus import SHORTEST_MISSPELT, Line, misspell

Tagging = Callable[[Sequence[str]], list[str]]
Pair = tuple[str, str]


def look_up(known: Mapping[str, str]) -> Tagging:
    """The baseline: a word's commonest tag in training, else O."""
    return lambda words: [known.get(word, "O") for word in words]


def f1(pairs: Iterable[Pair], tags: str = "TCDSP") -> float:
    """Micro F1 of (true, predicted) pairs over the given tags, in percent."""
    right = mentions = 0
    for true, predicted in pairs:
        right += true == predicted and true in tags
        mentions += (true in tags) + (predicted in tags)
    return 200 * right / mentions if mentions else 0.0


def pairs_of(tagging: Tagging, lines: Iterable[Line], skip: Container[str] = ()) -> list[Pair]:
    return [
        (true, predicted)
        for line in lines
        if any(word not in skip for word in line.words)
        for word, true, predicted in zip(line.words, line.tags, tagging(line.words), strict=True)
        if word not in skip
    ]


def misspelt_pairs(tagging: Tagging, lines: Iterable[Line], known: Container[str]) -> list[Pair]:
    """Misspell one longer word of each line, and score that word if the typo is a new word."""
    rng = random.Random(0)
    pairs = []
    for line in lines:
        if places := [place for place, word in enumerate(line.words) if len(word) >= SHORTEST_MISSPELT]:
            place = rng.choice(places)
            words = list(line.words)
            words[place] = misspell(words[place], rng)
            if words[place] not in known:
                pairs.append((line.tags[place], tagging(words)[place]))
    return pairs


def stray_share(tagging: Tagging, sentences: Iterable[tuple[str, ...]], known: Container[str]) -> float:
    """Of the everyday words that CONDA lacks, the percentage tagged as toxic or as a character."""
    pairs = pairs_of(tagging, (Line(words, ("O",) * len(words)) for words in sentences), known)
    return 100 * sum(predicted in "TC" for _, predicted in pairs) / max(len(pairs), 1)
