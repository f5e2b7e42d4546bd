"""The LIM's corpus statistics: counted on training rows, mined on rows set aside."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from chatref.engine.ensemble import Score
from chatref.engine.labels import LABELS, Label
from chatref.engine.lexicons import Lexicons
from chatref.engine.statistics import Counts, Statistics, memory_key
from chatref.engine.words import words_of
from chatref.training.rows import HARMLESS, Row

_LEAST_KEPT = 2  # What was seen once can fire no rule, and could point to the one who wrote it.
_LEAST_MINED = 5
_SPELLINGS = (
    ("East Slavic", re.compile(r"[\u0400-\u052f]")),
    ("West Slavic", re.compile(r"[ąęłśżźćńěřůčšž]|sz|rz|cz")),
    ("Turkish", re.compile(r"[ğış]")),
    ("Hungarian", re.compile(r"[őű]")),
    ("German", re.compile(r"[äß]|sch")),
)


def count(rows: Iterable[Row], decided: Iterable[Row] = (), *, everyday: Iterable[Row] = ()) -> Statistics:
    """`decided` are moderators' labels. They see little but abuse, so that any common word would look like a
    sign of it: of a severe one, only the words count that no harmless `everyday` row has.
    """
    common = {word for row in everyday if row.allowed >= HARMLESS for word in words_of(row.text)}
    totals = [0] * len(LABELS)
    memory: dict[str, list[int]] = defaultdict(lambda: [0] * len(LABELS))
    words: dict[str, list[int]] = defaultdict(lambda: [0] * len(LABELS))
    for row, selected in (*((row, False) for row in rows), *((row, row.severe) for row in decided)):
        if row.label is None or not row.text:
            continue
        index = LABELS.index(row.label)
        totals[index] += 1
        memory[memory_key(row.text)][index] += 1
        for word in set(words_of(row.text)):
            if not (selected and word in common):
                words[word][index] += 1
    return Statistics(totals, _repeated(memory), _repeated(words), {})


def _repeated(table: dict[str, list[int]]) -> dict[str, Counts]:
    return {key: counts for key, counts in table.items() if sum(counts) >= _LEAST_KEPT}


def mine(
    statistics: Statistics,
    rows: Sequence[Row],
    scores: Sequence[Score],
    precision: float,
    lexicons: Lexicons | None = None,
) -> Statistics:
    """Words that are nearly always toxic, in toxic rows of another language that the members all passed."""
    mined, lexicons = {}, lexicons or Lexicons.load(None)
    for row, score in zip(rows, scores, strict=True):
        readers = range(1, len(score.logits) if score.route == "both" else min(len(score.logits), 2))
        missed = all(score.vote(model)[0] is Label.NON_TOXIC for model in readers)
        if row.label in (None, Label.NON_TOXIC) or not missed or not score.foreign:
            continue
        for word in words_of(row.text):
            counts = statistics.words.get(word, ())
            if sum(counts) >= _LEAST_MINED and 1 - counts[0] / sum(counts) >= precision:
                mined[word] = _language(word, row.text, lexicons)
    return replace(statistics, mined=mined)


def _language(word: str, message: str, lexicons: Lexicons) -> str:
    for _, _, sense in lexicons.language.find([word]):
        return sense.source
    return next((name for name, spelling in _SPELLINGS if spelling.search(message)), "another language")
