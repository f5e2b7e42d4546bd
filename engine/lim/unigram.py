"""Unigram scoring: a word that nearly always came with one severe class."""

from collections.abc import Iterator

from chatref.engine.labels import LABELS, SEVERE, Label
from chatref.engine.ruling import Finding, Ruling


def indicators(ruling: Ruling) -> Iterator[tuple[int, Label, float, int]]:
    """Each such word's number, its class, P(class | word), and how many messages held it."""
    settings, statistics = ruling.knowledge.settings, ruling.knowledge.statistics
    for at, token in enumerate(ruling.reading.tokens):
        counts = statistics.words.get(token)
        if not counts or (seen := sum(counts)) < settings.unigram_min_support:
            continue
        for label in SEVERE:
            share = counts[LABELS.index(label)] / seen
            base_rate = statistics.totals[LABELS.index(label)] / sum(statistics.totals)
            if share >= max(settings.unigram_precision, settings.unigram_min_ratio * base_rate):
                yield at, label, share, seen


def paper(ruling: Ruling) -> Finding | None:
    best = max(indicators(ruling), key=lambda found: found[2:], default=None)
    if best is None:
        return None
    at, label, share, seen = best
    word = ruling.reading.words[at]
    statistic: dict[str, float | str] = {"share": round(share, 3), "seen": seen, "class": label}
    return Finding("indicator", (word.start, word.end), statistic, label=label)


def check(ruling: Ruling) -> Finding | None:
    """A word alone overrules neither a harmless reading of the sentence nor a sure one of another class."""
    if ruling.share(Label.NON_TOXIC) >= 0.5:
        return None
    finding = paper(ruling)
    return None if finding and ruling.punishable and finding.label is not ruling.label else finding
