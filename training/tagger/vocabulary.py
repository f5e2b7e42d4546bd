"""What training knows about words before any gradient: the label-forcing and neighbour tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chatref.engine.documents import PACKAGE_ROOT, read_yaml
from chatref.engine.tagger import TAGS, Counts, hash_of, listing_key, neighbour_keys
from chatref.training.tagger.corpus import Line, commonest_tags, count_tags


def _swear_words() -> set[str]:
    lexicon = read_yaml(PACKAGE_ROOT / "lexicons" / "profanity" / "en.yml")
    kinds = ("profanity", "insults", "slurs", "ambiguous_slurs")
    return {entry.rstrip("*") for kind in kinds for entry in lexicon[kind] if " " not in entry}


def _table(counts: Mapping[int, Counter[str]], dtype: type[np.integer[Any]]) -> Counts:
    keys = sorted(counts)
    rows = np.array([[counts[key][tag] for tag in TAGS] for key in keys]).reshape(-1, len(TAGS))
    return Counts(np.array(keys, np.uint32), rows.clip(0, np.iinfo(dtype).max).astype(dtype))


class Vocabulary:
    """CONDA's words, and everyday words that it lacks. Those are O unless they are swearing.

    A listed word that CONDA lacks gets no tag here, and the sentences that hold it are not trained on.
    """

    def __init__(
        self,
        chat: Sequence[Line],
        everyday: Sequence[tuple[str, ...]],
        listed: Mapping[str, Counter[str]],
        min_count: int,
    ) -> None:
        self._listed = listed
        swearing = _swear_words()
        self._given = dict.fromkeys(swearing, "T") | commonest_tags(chat)
        usage = Counter(word for words in everyday for word in words)
        common = {word for word, count in usage.items() if count >= min_count}
        self.ordinary = common - swearing
        undecided = listed.keys() - self._given.keys()
        self.counts = {
            word: Counter({self.tag_of(word): max(usage[word], 1)})
            for word in (common | swearing) - undecided
        }
        self.counts |= count_tags(chat)
        self.everyday = [
            Line(words, tuple(map(self.tag_of, words))) for words in everyday if undecided.isdisjoint(words)
        ]

    def tag_of(self, word: str) -> str:
        return self._given.get(word, "O")

    def label_table(self) -> Counts:
        return _table({hash_of(word): tags for word, tags in self.counts.items()}, np.uint16)

    def neighbour_table(self) -> Counts:
        counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for word in self.counts:
            stretched, typos = neighbour_keys(word)
            for key in stretched + typos:
                counts[key][self.tag_of(word)] += 1
        return _table(counts | {listing_key(word): tags for word, tags in self._listed.items()}, np.uint8)

    def ordinary_keys(self) -> NDArray[np.uint32]:
        return np.array(sorted(map(hash_of, self.ordinary)), np.uint32)


def empty_table() -> Counts:
    return _table({}, np.uint8)
