"""The words that tell a toxic class from the rest of the corpus."""

from collections import Counter
from collections.abc import Sequence

from chatref.engine.labels import LABELS, Label
from chatref.engine.words import words_of
from chatref.training.rows import Row

MIN_RATIO = 5
MIN_SUPPORT = 2  # Every word of a rare class's single message would pass the ratio.


def mine(rows: Sequence[Row]) -> dict[Label, list[str]]:
    """For each toxic class, the words whose messages have it at five times its base rate, best first."""
    overall: Counter[str] = Counter()
    within: dict[Label | None, Counter[str]] = {label: Counter() for label in (*LABELS, None)}
    sizes = Counter(row.label for row in rows)
    for row in rows:
        words = set(words_of(row.text))
        overall.update(words)
        within[row.label].update(words)
    mined = {}
    for label in LABELS[1:]:
        scores = {
            word: count / (overall[word] + 1)  # Of two words that are as precise, the commoner comes first.
            for word, count in within[label].items()
            if count >= MIN_SUPPORT and count * len(rows) >= MIN_RATIO * overall[word] * sizes[label]
        }
        mined[label] = [word for word, _ in sorted(scores.items(), key=lambda item: (-item[1], item[0]))]
    return mined
