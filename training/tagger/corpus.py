"""Tagged lines: CONDA's chat, everyday English, and misspelt copies of words."""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from chatref.engine.errors import ChatrefError
from chatref.engine.tagger import TAGS, spelling_of

SHORTEST_MISSPELT = 5
_SLOT = re.compile(r"(\S+) \((\w+)\),")
_WORD = re.compile(r"[^\W_]+")
_MESSAGE_BREAK = "SEPA"


@dataclass(frozen=True)
class Line:
    words: tuple[str, ...]
    tags: tuple[str, ...]
    match: str = ""


def read_lines(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            return list(file)
    except OSError as error:
        raise ChatrefError(f"{path}: {error.strerror}; `chatref data fetch` downloads it") from error
    except UnicodeDecodeError as error:
        raise ChatrefError(f"{path}: not UTF-8 text") from error


def read_conda(data: Path, split: str) -> list[Line]:
    """One line for each chat message: CONDA joins a player's consecutive messages with [SEPA]."""
    path = data / "conda" / f"CONDA_{split}.csv"
    rows = csv.DictReader(read_lines(path), restval="")
    if missing := {"matchId", "slotTokens"} - set(rows.fieldnames or ()):
        raise ChatrefError(f"{path}: no column {' or '.join(sorted(missing))}")
    lines = []
    for row in rows:
        words: list[str] = []
        tags: list[str] = []
        for word, tag in [*_SLOT.findall(row["slotTokens"]), ("", _MESSAGE_BREAK)]:
            if tag == _MESSAGE_BREAK:
                if words:
                    lines.append(Line(tuple(words), tuple(tags), row["matchId"]))
                words, tags = [], []
            elif tag in set(TAGS):
                words.append(spelling_of(word))
                tags.append(tag)
            else:
                raise ChatrefError(f"{path}, line {rows.line_num}: unknown tag {tag}")
    if not lines:
        raise ChatrefError(f"{path}: no tagged words")
    return lines


def split_words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(spelling_of(text)))


def read_everyday(data: Path, split: str) -> list[tuple[str, ...]]:
    rows = read_lines(data / "goemotions" / f"{split}.tsv")
    sentences = (split_words(row.partition("\t")[0]) for row in rows)
    return [words for words in sentences if words]


def count_tags(lines: Iterable[Line]) -> dict[str, Counter[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for word, tag in zip(line.words, line.tags, strict=True):
            counts[word][tag] += 1
    return dict(counts)


def commonest_tags(lines: Iterable[Line]) -> dict[str, str]:
    return {word: tags.most_common(1)[0][0] for word, tags in count_tags(lines).items()}


def split_by_match(lines: list[Line], share: float, rng: random.Random) -> tuple[list[Line], list[Line]]:
    matches = sorted({line.match for line in lines})
    aside = set(rng.sample(matches, int(share * len(matches))))
    return [x for x in lines if x.match not in aside], [x for x in lines if x.match in aside]


def misspell(word: str, rng: random.Random) -> str:
    """One slip after the first letter: dropped, swapped, stretched, added or replaced."""
    place = rng.randrange(1, len(word) - 1)
    head, letter, tail = word[:place], word[place], word[place + 1 :]
    stray = rng.choice(ascii_lowercase)
    return rng.choice(
        [
            head + tail,
            head + tail[0] + letter + tail[1:],
            head + letter * rng.randint(2, 4) + tail,
            head + letter + stray + tail,
            head + stray + tail,
        ]
    )
