"""Spaced-out letters, leet, masked vowels and lengthening."""

import re
from functools import cache

from chatref.engine.cleaning.rewrite import Rewrite
from chatref.engine.documents import PACKAGE_ROOT, load_yaml

LEET = str.maketrans("013457@$!", "oieastasi")
_LEET_WITH_L = LEET | str.maketrans("1!69", "llgg")
_LONGEST_WORD = 14
_INNER_LEET = re.compile(r"[a-z][013457@$]{1,2}[a-z]")
_DOUBLED = re.compile(r"(.)\1+")


@cache
def known_words() -> frozenset[str]:
    return frozenset(load_yaml(dict[str, str], PACKAGE_ROOT / "lexicons" / "spelling.yml")["words"].split())


@cache
def _by_skeleton() -> dict[str, str]:
    return {_DOUBLED.sub(r"\1", word): word for word in sorted(known_words(), key=len, reverse=True)}


def _split(letters: str) -> str:
    """Put the spaces back between known words, if they account for every letter."""
    best: dict[int, tuple[int, int]] = {0: (0, 0)}  # End of a word -> (words so far, its start).
    for end in range(1, len(letters) + 1):
        starts = range(max(0, end - _LONGEST_WORD), end)
        options = [(best[at][0] + 1, at) for at in starts if at in best and letters[at:end] in known_words()]
        if options:
            best[end] = min(options)
    if len(letters) not in best:
        return letters
    words, end = [], len(letters)
    while end:
        start = best[end][1]
        words.append(letters[start:end])
        end = start
    return " ".join(reversed(words))


def _join(match: re.Match[str]) -> str:
    letters = match[0][::2]
    if sum(map(str.isalpha, letters)) * 2 <= len(letters):
        return match[0]
    folded = letters.translate(LEET)
    if len(letters) == 3:  # "u r a" and "a b c" are words of their own.
        return folded if folded in known_words() else match[0]
    words = _split(folded)
    return words if letters.isalpha() or words != folded or folded in known_words() else match[0]


def _mend(match: re.Match[str]) -> str:
    whole = re.sub(r"[._-]", "", match[0])
    return whole if len(whole) > 3 and whole in known_words() else match[0]


def _unleet(match: re.Match[str]) -> str:
    word = match[0]
    letters = sum(map(str.isalpha, word))
    if letters == len(word) or letters < 2 or len(word) < 3:
        return word
    for table in (LEET, _LEET_WITH_L):
        for vowel in "uiaoe" if "*" in word else "*":
            if (folded := word.translate(table).replace("*", vowel)) in known_words():
                return folded
    # An unknown word is folded only when it cannot be a model number such as m4a1, kv1s or t110e5.
    if letters >= 4 and letters * 3 >= len(word) * 2 and _INNER_LEET.search(word) and "!" not in word:
        folded = word.translate(LEET)
        return folded if folded.isalpha() and word[0] != "@" else word
    return word


def _shorten(match: re.Match[str]) -> str:
    word = match[0]
    if word == "kkk" or not re.search(r"(.)\1\1", word):
        return word
    known = _by_skeleton().get(_DOUBLED.sub(r"\1", word), "")
    doubled = _DOUBLED.sub(r"\1\1", word)
    return known if len(known) > 2 and doubled not in known_words() and known != "kkk" else doubled


REWRITES = (
    Rewrite(
        re.compile(r"(?<![\w'@$*])[^\W_]([ .\-_*/\n])(?:[^\W_]\1)+[^\W_](?![^\W_]|'\w)"),
        _join,
        "spaced letters",
    ),
    Rewrite(
        re.compile(r"\b[^\W\d_]++(?:[._-][^\W\d_]++)++"), _mend, "spaced letters", re.compile(r"[._-]\w")
    ),
    Rewrite(re.compile(r"_+"), " "),
    Rewrite(
        re.compile(r"(?<![\w@$])[a-z\d@$]++(?:[!*]{1,2}[a-z\d@$]++)*+(?!\w)"),
        _unleet,
        "leet",
        re.compile(r"[\d@$*]|![a-z]"),
    ),
    Rewrite(re.compile(r"[^\W\d]+"), _shorten, only_if=re.compile(r"([^\W\d])\1\1")),
    Rewrite(re.compile(r"([^\w\s])\1{3,}"), r"\1\1\1"),
    Rewrite(re.compile(r"\s{2,}|[^\S ]"), " "),
    Rewrite(re.compile(r"\A | \Z"), ""),
)
