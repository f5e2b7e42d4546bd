"""Public lists of Dota names and swear words. Being listed is a hint to the tagger, never a label.

CONDA's own lexicon is left out on purpose: its validation labels were generated from it.
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from chatref.engine.errors import ChatrefError
from chatref.training.tagger.corpus import read_lines, split_words


def _names(path: Path, field: str) -> Iterator[str]:
    """Each name word by word, and joined as players type it."""
    try:
        names = [entry[field] for entry in json.loads("".join(read_lines(path))).values() if field in entry]
    except (ValueError, AttributeError, TypeError) as error:
        raise ChatrefError(f"{path}: not a JSON object of named entries") from error
    for words in map(split_words, names):
        yield from (*words, "".join(words))


def read_word_lists(data: Path) -> dict[str, Counter[str]]:
    """For each listed word, how many lists suggest each tag."""
    surge = csv.reader(read_lines(data / "profanity_surge" / "profanity_en.csv")[1:])
    lists = [
        ("C", _names(data / "lex_dota2" / "heroes.json", "localized_name")),
        ("D", _names(data / "lex_dota2" / "items.json", "dname")),
        ("T", ("".join(split_words(row[0])) for row in surge if row)),
        ("T", ("".join(split_words(row)) for row in read_lines(data / "profanity_ldnoobw" / "en.txt"))),
    ]
    listed: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tag, words in lists:
        for word in set(words) - {""}:
            listed[word][tag] += 1
    return dict(listed)
