"""Invisible characters, zalgo, fancy fonts and look-alike letters."""

import html
import re
import unicodedata
from functools import cache, lru_cache

from anyascii import anyascii

from chatref.engine.cleaning.rewrite import Rewrite

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_INVISIBLE = (
    r"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Only the blocks that attach to any script: the vowel signs of Hindi, Thai or Arabic are spelling.
_MARKS = r"\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_INDICATOR = r"\U0001f1e6-\U0001f1ff"
# Small capitals, boxed letters and typographic quotes, which compatibility normalisation leaves alone.
_DECORATIVE = re.compile(r"[\u1d00-\u1d22ɢɪɴʀʏʙʜʟꜰꜱ\U0001f150-\U0001f189‘’ʼ“”„]")
_LATIN = re.compile(r"[a-z]")
_RUSSIAN = re.compile(r"[а-яёіїєґ]")
_FOREIGN = r"\u0250-\u02af\u0370-\u058f\u13a0-\u13ff\u2c80-\u2cff\ua4d0-\ua4ff\uab70-\uabbf"
_TO_CYRILLIC = str.maketrans("abcehkmoptuxy", "авсенкмортиху")


def _plain(match: re.Match[str]) -> str:
    character = match[0]
    if _DECORATIVE.match(character):
        return anyascii(character).lower()
    if character == "\u2800":
        return " "
    if character in "«»":
        return '"'
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) <= 4 else character


def _unstack(match: re.Match[str]) -> str:
    composed = unicodedata.normalize("NFC", match[0])
    return composed if len(composed) == 1 and match[1] else match[1]


def _spell_indicators(match: re.Match[str]) -> str:
    if len(match[0]) % 2 == 0:  # Pairs are flags.
        return match[0]
    return "".join(chr(ord(letter) - 0x1F1E6 + ord("a")) for letter in match[0])


@cache
def _to_latin() -> dict[int, str]:
    from confusable_homoglyphs.confusables import confusables_data

    table: dict[int, str] = {}
    # The text is already in lower case, so a capital's twin counts where the small letter has none.
    for letter in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ":
        for twin in confusables_data.get(letter, ()):
            if len(twin["c"]) == 1 and re.match(f"[{_FOREIGN}]", small := twin["c"].lower()):
                table.setdefault(ord(small), letter.lower())
    return table | {ord("ӏ"): "l", ord("ь"): "b", ord("п"): "n"}


@lru_cache(maxsize=4)
def _reads_as_latin(text: str) -> bool:
    """Whether the letters that have no twin in the other alphabet are mostly Latin."""
    latin = len(_LATIN.findall(text.translate(_TO_CYRILLIC)))
    return latin > len(_RUSSIAN.findall(text.translate(_to_latin())))


def _one_alphabet(match: re.Match[str]) -> str:
    word = match[0]
    if word.isascii() or not _RUSSIAN.sub("", word):
        return word
    latin, cyrillic = word.translate(_to_latin()), word.translate(_TO_CYRILLIC)
    if not _LATIN.search(word):
        # Wholly foreign: a disguise only in Latin company, or when it stands alone and mixes alphabets.
        alone = _RUSSIAN.search(word) and word == match.string.strip()
        return latin if latin.isascii() and (alone or _reads_as_latin(match.string)) else word
    can_be_cyrillic = not _RUSSIAN.sub("", cyrillic)
    if latin.isascii() and (not can_be_cyrillic or _reads_as_latin(match.string)):
        return latin
    return cyrillic if can_be_cyrillic else word


REWRITES = (
    Rewrite(re.compile(r"&(?:lt|gt|amp|quot|#39);"), lambda match: html.unescape(match[0])),
    Rewrite(re.compile(f"[{_INDICATOR}]+"), _spell_indicators, "fancy letters", _NON_ASCII),
    Rewrite(
        re.compile(rf"(?<=[a-zа-я])[{_INVISIBLE}]++(?=[a-zа-я])"), "", "invisible characters", _NON_ASCII
    ),
    Rewrite(re.compile(f"[{_INVISIBLE}]+"), ""),
    Rewrite(re.compile(r"[^\x00-\x7fа-яà-ÿ]"), _plain),
    Rewrite(re.compile(f"([^{_MARKS}]?)[{_MARKS}]+"), _unstack, "stacked marks", _NON_ASCII),
)
LOOK_ALIKES = Rewrite(
    re.compile(r"[^\W\d_]+"), _one_alphabet, "look-alike letters", re.compile(f"[{_FOREIGN}]")
)
