"""Exact-match memory: the label that this very text was usually given."""

from chatref.engine.labels import LABELS
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.statistics import memory_key

_DOUBT = 0.55


def paper(ruling: Ruling) -> Finding | None:
    settings = ruling.knowledge.settings
    counts = ruling.knowledge.statistics.memory.get(memory_key(ruling.reading.cleaned.text))
    if not counts or ruling.reading.blanked or sum(counts) < settings.memory_min_count:
        return None
    share = max(counts) / sum(counts)
    if share < settings.memory_majority:
        return None
    statistic = {"seen": sum(counts), "share": round(share, 3)}
    return Finding("seen_before", statistic=statistic, label=LABELS[counts.index(max(counts))])


def check(ruling: Ruling) -> Finding | None:
    """The corpus's labels are noisy, so a thin memory settles only what the models leave in doubt."""
    finding = paper(ruling)
    if finding is None or finding.label is ruling.label:
        return finding
    doubtful = ruling.label.severe or ruling.share(ruling.label) < _DOUBT
    well_known = int(finding.statistic["seen"]) >= ruling.knowledge.settings.unigram_min_support
    return finding if (doubtful or well_known) and not ruling.punishable else None
