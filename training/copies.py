"""Altered copies of rows, which teach a model what must not change its answer."""

import random
import re
from collections.abc import Callable

from chatref.training.rows import Row

_LEET = str.maketrans("oieast", "013457")
_LOOK_ALIKES = str.maketrans("aceiopxyu", "асеіорхуü")
_GROUPS = (
    (
        *("women", "men", "muslims", "jews", "christians", "hindus", "sikhs", "gays", "lesbians", "blacks"),
        *("asians", "arabs", "mexicans", "indians", "africans", "immigrants", "refugees", "foreigners"),
        *("gay people", "black people", "trans people", "disabled people", "jewish people", "white people"),
        *("chinese people", "autistic people", "old people", "roma people", "bisexuals", "latinos"),
    ),
    ("gay", "trans", "muslim", "jewish", "disabled", "mexican", "queer", "hindu", "deaf", "bisexual"),
)
_GROUP_PATTERNS = [
    (re.compile(rf"\b(?:{'|'.join(sorted(words, key=len, reverse=True))})\b"), words) for words in _GROUPS
]


def _swap_letters(word: str, at: int) -> str:
    return word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]


_DISGUISES: tuple[Callable[[str, int], str], ...] = (
    lambda word, at: word.translate(_LEET),
    lambda word, at: word[:at] + word[at].translate(_LEET) + word[at + 1 :],
    lambda word, at: word.translate(_LOOK_ALIKES),
    lambda word, at: " ".join(word),
    lambda word, at: f"{word[:at]} {word[at:]}",
    lambda word, at: word[:at] + word[at + 1 :],
    _swap_letters,
)


def disguised(row: Row, rng: random.Random) -> Row | None:
    """Leet, spacing, look-alikes or a typo. The copy is cleaned again, so it shows what cleaning misses."""
    words = row.text.split()
    long = [index for index, word in enumerate(words) if len(word) > 3 and word.isalpha()]
    if not long:
        return None
    index = rng.choice(long)
    if index and rng.random() < 0.15:
        words[index - 1 : index + 1] = [words[index - 1] + words[index]]
    else:
        words[index] = rng.choice(_DISGUISES)(words[index], rng.randrange(2, len(words[index])))
    return row.rewritten(" ".join(words))


def identity_swapped(row: Row, rng: random.Random) -> Row | None:
    """The same sentence about another group, so that no group's name is evidence by itself."""
    for pattern, words in _GROUP_PATTERNS:
        if len(set(pattern.findall(row.text))) == 1:
            return row.rewritten(pattern.sub(rng.choice(words), row.text))
    return None


def padded(row: Row, filler: Row, rng: random.Random) -> Row:
    """The row beside harmless chat, which excuses nothing."""
    parts = [row.text, filler.text]
    rng.shuffle(parts)
    return row.rewritten(rng.choice((" ", ". ", ", ")).join(parts))
