"""Exact-match memory: the label that this very text was usually given."""

from chatref.engine.labels import LABELS
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.statistics import memory_key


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
    """The corpus's labels are noisy, so memory never clears what the models would punish."""
    finding = paper(ruling)
    return None if finding and ruling.punishable and finding.label is not ruling.label else finding
