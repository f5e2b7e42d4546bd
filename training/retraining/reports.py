"""How much the abuse that the model missed may teach it.

Of what the model flags, moderators decide everything. Of what it lets pass, they see only the abuse that
members report. At full weight, those reports would teach that all chat in the guild's style is abuse.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from chatref.engine.words import words_of
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.rows import HARMLESS, Row

_LEAST_WEIGHT = 0.1
_FAIR_SAMPLE = 5  # Harmless labels that the model let pass, for each miss, at which misses weigh in full.
_LEAST_REPORTS = 3


def weighed(base: Outcomes, everyday: Sequence[Row]) -> list[Row]:
    """The labels that the base model has judged, with less weight on its misses.

    A miss keeps its weight if it has a word that several misses share, and that fewer of the harmless
    `everyday` rows have: that word is the lesson.
    """
    missed = base.severe & ~base.caught
    passed = base.innocent & ~base.caught
    share = min(_LEAST_WEIGHT + float(passed.sum()) / max(_FAIR_SAMPLE * int(missed.sum()), 1), 1)
    usual = _rows_with_word(row for row in everyday if row.allowed >= HARMLESS)
    reported = _rows_with_word(row for row, miss in zip(base.rows, missed, strict=True) if miss)
    slang = {word for word, count in reported.items() if count >= _LEAST_REPORTS and count > usual[word]}
    return [
        replace(row, weight=row.weight * share) if miss and slang.isdisjoint(words_of(row.text)) else row
        for row, miss in zip(base.rows, missed, strict=True)
    ]


def _rows_with_word(rows: Iterable[Row]) -> Counter[str]:
    return Counter(word for row in rows for word in set(words_of(row.text)))
