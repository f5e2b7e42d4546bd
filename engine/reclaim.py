"""Is a slur or identity term an attack, or is it reclaimed, quoted or discussed? NumPy only.

The term is masked, so the model judges the frame around it, the same for every group. It is told nothing
about the speaker. `chatref.training.reclaim` writes the weights.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from chatref.engine.errors import ChatrefError
from chatref.engine.words import fold

FILE_NAME = "reclaim.safetensors"
SLUR = "<slur>"
GROUP = "<group>"

_TERM = "<term>"
_TOKEN = re.compile(r"""@?[\w*]+(?:'[a-z]{1,2}\b)?|[.!?]+|[^\w\s]""")
_QUOTES = frozenset("\"'“”„‘’«»")
_STOPS = ".!?"
_SUFFIX = re.compile(r"(?:ness|ry|hood|dom|ish|s)$")
# A claim to belong cannot be checked: "as a gay man,", "i'm trans myself and". It runs over masked text.
_CLAIMED = rf"(?:\w+ )?(?:{GROUP} )+(?:(?:person|guy|player|dude|myself|too|here) )*"
_OPENING = r"(?:^|(?<=[.!?,] ))"
_JOINT = r"(?:[,.:] )?(?:(?:and|but|so) )?"
_SPEAKING_AS = re.compile(rf"{_OPENING}(?:speaking )?as an? {_CLAIMED}{_JOINT}")
_I_AM = re.compile(rf"{_OPENING}(?:im|i am|being) (?:an? )?{_CLAIMED}(?=[,.]|(?:and|but|so) ){_JOINT}")
# Words of one role share features, so that a frame learnt with one of them carries to the others.
_ROLE_WORDS = {
    "I": "i im ive id ill me myself",
    "WE": "we us ourselves weve fellow",
    "MY": "my our mine",
    "YOU": "you u ur your youre yall yourself youll ya @user",
    "THEY": "he she they him her them hes shes theyre his their someone somebody people anyone",
    "THOSE": "this that these those all every another some",
    "A": "a an the",
    "BE": "am is are was were be being been",
    "NOT": "not no never dont doesnt didnt cant cannot shouldnt isnt arent wont stop nobody",
    "SAY": "say says said saying call calls called calling yell yelled yelling shout shouted shouting "
    "scream screamed screaming typed wrote told use uses used using hear heard hearing refer referred",
    "WORD": "word words term terms slur slurs label phrase language meaning means insult offensive "
    "derogatory reclaim reclaimed reclaiming homophobic transphobic racist sexist",
    "WARM": "love loved loving proud pride happy cute hot beautiful best favourite favorite friend friends "
    "amazing joy sweet pretty thanks welcome community ❤ 🌈 💕 💖 🥰",
    "VILE": "hate stupid dumb ugly disgusting filthy dirty gross worthless useless pathetic trash freak "
    "freaks sick creepy annoying scum vermin fat idiot idiots nasty 🤮",
    "HARM": "die kill kys death burn hang shoot beat rot gas shut stfu",
    "SWEAR": "fuck fucking fuckin fucked shit ass damn bitch",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}


class Masker:
    """Turns cleaned text into tokens, with SLUR and GROUP in place of the terms."""

    def __init__(self, slurs: Iterable[str], groups: Iterable[str]) -> None:
        """Entries are as in the lexicons: a word, two words, or a stem with a trailing `*`."""
        self.slurs, self.groups = sorted(set(slurs)), sorted(set(groups))
        entries = dict.fromkeys(map(fold, self.groups), GROUP) | dict.fromkeys(map(fold, self.slurs), SLUR)
        self._whole = {entry: mask for entry, mask in entries.items() if not entry.endswith("*")}
        self._stems = {
            mask: tuple(entry[:-1] for entry in entries if entry.endswith("*") and entries[entry] == mask)
            for mask in (SLUR, GROUP)
        }

    def tokens(self, text: str, slurs: Collection[str] = ()) -> list[str]:
        words = [
            '"' if token in _QUOTES else token[-1] if token[0] in _STOPS else fold(token)
            for token in _TOKEN.findall(text)
        ]
        masked: list[str] = []
        previous = ""
        for word in words:
            if mask := self._whole.get(f"{previous} {word}"):
                masked[-1] = mask
            else:
                masked.append(SLUR if word in slurs else self._mask(word))
            previous = word
        return _without_claims(masked)

    def _mask(self, word: str) -> str:
        if mask := self._whole.get(word) or self._whole.get(_SUFFIX.sub("", word)):
            return mask
        if "*" in word and word[0] != "*" and any(_hides(word, slur) for slur in self.slurs):
            return SLUR
        return next((mask for mask, stems in self._stems.items() if word.startswith(stems)), word)


def _hides(starred: str, slur: str) -> bool:
    return len(starred) == len(slur) and all(a in ("*", b) for a, b in zip(starred, slur, strict=True))


def has_term(tokens: Sequence[str]) -> bool:
    return SLUR in tokens or GROUP in tokens


def _without_claims(tokens: list[str]) -> list[str]:
    """Drop claims to belong, except where saying who one is may be all that the text does."""
    text = _SPEAKING_AS.sub("", " ".join(tokens) + " ")
    rest = _I_AM.sub("", text).split()
    if has_term(rest) or any(_ROLES.get(word) in ("YOU", "VILE", "HARM") for word in rest):
        return rest
    return text.split() or tokens


def _features(tokens: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each feature, and whether it belongs to a term's frame rather than to the text at large."""
    words = [_TERM if token in (SLUR, GROUP) else token for token in tokens]
    roles = [_ROLES.get(word, word) for word in words]
    for form in (words, roles):
        yield from ((word, False) for word in form)
        yield from ((f"{first} {second}", False) for first, second in pairwise(form))
    yield SLUR if SLUR in tokens else GROUP, True
    padded_words, padded_roles = (["^"] * 3 + form + ["$"] * 3 for form in (words, roles))
    quoted = False
    for place, word in enumerate(words):
        quoted ^= word == '"'
        if word != _TERM:
            continue
        if quoted:
            yield "in quotes", True
        for form in (padded_words, padded_roles):
            for before, after in ((1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (1, 1)):
                yield "=" + " ".join(form[place + 3 - before : place + 4 + after]), True
        left = [role for role in roles[max(place - 7, 0) : place] if role in _ROLE_WORDS and role != "A"]
        right = [role for role in roles[place + 1 : place + 6] if role in _ROLE_WORDS and role != "A"]
        yield from ((f"before {role}", True) for role in left)
        yield from ((f"after {role}", True) for role in right)
        yield from ((f"before {first} {second}", True) for first, second in pairwise(left))
        yield "nearest " + "".join(left[-1:]), True


def vectorise(tokens: Sequence[str], buckets: int) -> tuple[list[int], list[float]]:
    """Hashed features and their values. Frames are scaled apart, so that a long text cannot drown them."""
    features = set(_features(tokens))
    columns: list[int] = []
    values: list[float] = []
    for part in (False, True):
        names = sorted(name for name, in_frame in features if in_frame == part)
        columns += [crc32(name.encode(errors="replace")) % buckets for name in names]
        values += [len(names) ** -0.5 for _ in names]
    return columns, values


def _passages(tokens: list[str]) -> Iterator[list[str]]:
    """The whole text and each sentence with a slur: a friendly sentence excuses no other."""
    yield tokens
    start, quoted = 0, False
    for end, token in enumerate(tokens, 1):
        quoted ^= token == '"'
        if (token in _STOPS and not quoted) or end == len(tokens):
            if end - start < len(tokens) and SLUR in tokens[start:end]:
                yield tokens[start:end]
            start = end


class ReclaimModel:
    """Two logistic regressions over one set of features. Both take `clean(message).text`.

    `slurs` names further words of the text to mask, such as disguised spellings. A text with no term, or
    with one only in an opening such as "as a gay man", scores 0: there is nothing in it to excuse.
    """

    def __init__(self, masker: Masker, weights: NDArray[np.float32], bias: NDArray[np.float32]) -> None:
        self.masker = masker
        self._weights = weights.astype(np.float16)
        self._bias = bias.astype(np.float32)

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE_NAME
        try:
            with safe_open(path, "numpy") as file:
                masker = Masker(**json.loads(file.metadata()["terms"]))
                model = cls(masker, file.get_tensor("weights"), file.get_tensor("bias"))
            model.harmless_from_anyone("check", ["check"])
        except FileNotFoundError as error:
            raise ChatrefError(f"{path}: no such file; `chatref train reclaim-linear` writes it") from error
        except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
            raise ChatrefError(f"{path}: not a reclaimed-language model: {error}") from error
        return model

    def save(self, folder: Path) -> None:
        terms = json.dumps({"slurs": self.masker.slurs, "groups": self.masker.groups}, ensure_ascii=False)
        tensors: dict[str, NDArray[Any]] = {
            "weights": np.ascontiguousarray(self._weights),
            "bias": self._bias,
        }
        (folder / FILE_NAME).write_bytes(save(tensors, {"terms": terms}))

    def not_attack(self, text: str, slurs: Collection[str] = ()) -> float:
        """The probability that the term is reclaimed, quoted or discussed."""
        return float(self._probabilities(text, slurs)[0])

    def harmless_from_anyone(self, text: str, slurs: Collection[str] = ()) -> float:
        """The probability that it is no attack, and that this does not depend on who is speaking."""
        return float(self._probabilities(text, slurs).prod())

    def _probabilities(self, text: str, slurs: Collection[str]) -> NDArray[np.float64]:
        """P(no attack), and P(harmless from anyone | no attack), in the most hostile passage."""
        tokens = self.masker.tokens(text, slurs)
        if not has_term(tokens):
            return np.zeros(2)
        logits = []
        for passage in _passages(tokens):
            columns, values = vectorise(passage, len(self._weights))
            logits.append(np.array(values) @ self._weights[columns] + self._bias)
        probabilities: NDArray[np.float64] = 0.5 * np.tanh(0.5 * min(logits, key=lambda pair: pair[0])) + 0.5
        return probabilities
