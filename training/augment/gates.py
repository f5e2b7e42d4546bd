"""Keep the candidates that are near real toxic chat, and that repeat neither it nor each other."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer

from chatref.engine.cleaning import clean, digest
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import LABELS
from chatref.engine.words import words_of
from chatref.training.augment.candidates import Candidate

MAX_LENGTH = 500
NEAR_DUPLICATE = 0.9  # The cosine between character n-grams.
SHARED_WORDS = 0.5
_BLOCK = 256

Result = Literal["accepted", "unusable", "duplicate", "near_duplicate", "too_far", "too_close"]


class Gated(NamedTuple):
    candidate: Candidate
    result: Result
    similarity: float  # To the nearest real row, in the toxic subspace.


def gate(
    candidates: Sequence[Candidate],
    real: Iterable[str],
    vocabulary: Iterable[str],
    *,
    low: float,
    high: float,
) -> list[Gated]:
    """Judge each candidate against the cleaned `real` texts and the candidates accepted before it."""
    known = sorted(set(real))
    words = sorted(set(vocabulary))
    if not words:
        raise ChatrefError("The training rows hold no class-discriminative words to measure candidates by.")
    if not candidates:
        return []
    texts = [clean(candidate.text[:MAX_LENGTH]).text for candidate in candidates]
    toxic = TfidfVectorizer(analyzer=words_of, vocabulary=words).fit(known)
    spelling = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit_transform(known + texts)
    in_subspace = _cosines(toxic.transform(texts), toxic.transform(known))
    in_spelling = _cosines(spelling[len(known) :], spelling)

    digests = {digest(text) for text in known}
    kept = set(range(len(known)))  # Rows of `spelling`.
    results = []
    for index, (candidate, text, near, alike) in enumerate(
        zip(candidates, texts, in_subspace, in_spelling, strict=True)
    ):
        similarity = min(float(near.data.max(initial=0)), 1.0)
        result: Result = "accepted"
        if not text or len(candidate.text) > MAX_LENGTH:
            result = "unusable"
        elif digest(text) in digests:
            result = "duplicate"
        elif kept.intersection(alike.indices[alike.data >= NEAR_DUPLICATE]):
            result = "near_duplicate"
        elif similarity < low and candidate.label in LABELS[1:]:
            # Only toxic classes have words in the subspace, so only they can be far from it.
            result = "too_far"
        elif similarity > high and _shares_words(text, (known[at] for at in near.indices[near.data > high])):
            result = "too_close"
        else:
            digests.add(digest(text))
            kept.add(len(known) + index)
        results.append(Gated(candidate, result, similarity))
    return results


def _cosines(rows: Any, others: Any) -> Iterator[Any]:
    """Each unit row's sparse products with all of `others`, a block at a time to bound the memory."""
    columns = others.T.tocsr()
    for start in range(0, rows.shape[0], _BLOCK):
        yield from rows[start : start + _BLOCK] @ columns


def _shares_words(text: str, neighbours: Iterable[str]) -> bool:
    """Two lines with the same single mined word have a cosine of 1, however different the rest is."""
    ours = set(words_of(text))
    return any(
        len(ours & theirs) > SHARED_WORDS * len(ours | theirs)
        for theirs in map(set, map(words_of, neighbours))
    )
