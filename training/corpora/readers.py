"""Each public set, read into rows. `part` is "train" or "test"; a set yields nothing for a part it lacks."""

import csv
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from chatref.engine.labels import LABELS, Label
from chatref.training.rows import ANY_SEVERE, HARMLESS, NOT_SEVERE, Allowed, Row, allow

Reader = Callable[[Path, str], Iterator[Row]]

_HATE = allow(Label.HATE)
_RUDE = allow(Label.INSULT, Label.OFFENSIVE)
_ABUSE = _RUDE | _HATE
_HANDLE = re.compile(r"@\w+|\[USER\]|\[(?:id|club)\d+\|[^\]]*\]|/?\bu/[\w-]+")
_PLACEHOLDER = re.compile(r"\[URL\]|\[linebreak\]|\|LBR\|")
_NAMES = ("Sam", "Alex", "Chris", "@user", "Jordan", "Max", "Kim", "he", "Taylor")


def _table(path: Path, **dialect: Any) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, **dialect)


def _tsv(path: Path, *columns: str) -> Iterator[dict[str, str]]:
    return _table(path, delimiter="\t", quoting=csv.QUOTE_NONE, fieldnames=columns or None)


def _chat(text: str) -> str:
    """Without the marks of its platform, from which a model would learn the source and not the meaning."""
    return _PLACEHOLDER.sub(" ", _HANDLE.sub("@user", text)).strip('" \n')


def gametox(folder: Path, part: str) -> Iterator[Row]:
    for row in _table(folder / ("train.csv" if part == "train" else "val.csv")):
        yield Row(row["message"], allow(LABELS[int(float(row["label"]))]))


def conda(folder: Path, part: str) -> Iterator[Row]:
    intents = {"E": _ABUSE, "I": NOT_SEVERE, "A": NOT_SEVERE, "O": NOT_SEVERE}
    for row in _table(folder / ("CONDA_train.csv" if part == "train" else "CONDA_valid.csv")):
        yield Row(row["utterance"].replace("[SEPA]", " "), intents[row["intentClass"]])


def dynahate(folder: Path, part: str) -> Iterator[Row]:
    path = folder / ("train_20000_rs1.csv" if part == "train" else "test_2000.csv")
    # Some texts hold a bare carriage return outside quotes.
    lines = path.read_bytes().decode().replace("\r", " ").splitlines(keepends=True)
    for row in csv.DictReader(lines):
        if row["label"] in ("0", "1"):
            # Its hate includes threats against groups and praise of hateful movements.
            yield Row(_chat(row["text"]), ANY_SEVERE if row["label"] == "1" else NOT_SEVERE, group="hate")


def jigsaw_threats(folder: Path, part: str) -> Iterator[Row]:
    for row in _table(folder / "threat_comments.csv"):
        if (zlib.crc32(row["id"].encode()) % 4 == 0) == (part == "test"):
            yield Row(_chat(row["comment_text"]), allow(Label.THREAT))


def jigsaw_wiki(folder: Path, part: str) -> Iterator[Row]:
    if part != "train":
        return
    seen = {row["id"] for row in _table(folder / "threat_comments.csv")}
    for name, allowed in (
        ("identity_hate", _HATE | allow(Label.INSULT)),
        ("insult", _RUDE),
        ("obscene", _RUDE),
    ):
        for row in _table(folder / f"{name}_comments.csv"):
            if row["id"] not in seen:
                seen.add(row["id"])
                yield Row(_chat(row["comment_text"]), _with_slurs(row["comment_text"], allowed, name))
    for row in _table(folder / "binary_sample.csv"):
        if row["toxic"] == "0":
            yield Row(_chat(row["text"]), HARMLESS)


def _with_slurs(text: str, allowed: Allowed, kind: str) -> Allowed:
    """Jigsaw's labellers often filed a slur under insults. In our classes, a slur that is hurled is hate."""
    if kind != "obscene" and re.search(r"(?i)\b(?:fag+(?:[oi]t)?|nigger)s?\b", text):
        return _HATE
    return allowed | _HATE if re.search(r"(?i)fag|nigg|gay|homo", text) else allowed


def edos(folder: Path, part: str) -> Iterator[Row]:
    vectors: dict[str, Allowed] = {
        "non": NOT_SEVERE,
        "1.1": allow(Label.THREAT),
        "1.2": allow(Label.THREAT, Label.HATE),
        "3.1": _ABUSE,
        "3.3": NOT_SEVERE | _HATE,
        "3.4": NOT_SEVERE | _HATE,
    }
    for row in _table(folder / "edos_labelled_aggregated.csv"):
        if row["split"] == part:
            yield Row(_chat(row["text"]), vectors.get(row["label_vector"][:3], _HATE))


def hatemoji(folder: Path, part: str) -> Iterator[Row]:
    types = {"none": NOT_SEVERE, "threateninglanguage": allow(Label.HATE, Label.THREAT)}
    for row in _table(folder / ("build_train.csv" if part == "train" else "build_validation.csv")):
        yield Row(row["text"], types.get(row["type"], _HATE))


def cad(folder: Path, part: str) -> Iterator[Row]:
    for row in _tsv(folder / ("cad_v1_1_train.tsv" if part == "train" else "cad_v1_1_dev.tsv")):
        other = _RUDE if "Abuse" in row["labels"] else NOT_SEVERE
        yield Row(_chat(row["text"]), _HATE if "IdentityDirected" in row["labels"] else other)


def convabuse(folder: Path, part: str) -> Iterator[Row]:
    if part != "train":
        return
    ratings: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in _table(folder / "ConvAbuseEMNLPfull.csv"):
        ratings[row["user"]].append(row)
    for text, rows in ratings.items():
        abusive = sum(row["is_abuse.1"] == row["is_abuse.0"] == "0" for row in rows) / len(rows)
        if abusive == 0:
            yield Row(text, HARMLESS)
        elif abusive > 0.6:
            kinds = ("homophobic", "racist", "sexist", "sex_harassment", "transphobic")
            identity = any(row[f"type.{kind}"] == "1" for row in rows for kind in kinds)
            yield Row(text, _ABUSE if identity else _RUDE | allow(Label.THREAT))


def implicit_hate(folder: Path, part: str) -> Iterator[Row]:
    if part == "train":
        for row in _table(folder / "implicit_hate_v1_stg2_posts.tsv", delimiter="\t"):
            if row["implicit_class"] in ("incitement", "inferiority"):
                text = re.sub(r" (?=[.,!?:'])|\brt\b ?:?|\"|(?<=#) ", "", row["post"]).strip(" :")
                yield Row(text, allow(Label.HATE, Label.EXTREMISM))


def germeval2018(folder: Path, part: str) -> Iterator[Row]:
    kinds = {"OTHER": NOT_SEVERE, "PROFANITY": _RUDE, "INSULT": _ABUSE, "ABUSE": _ABUSE | ANY_SEVERE}
    if part == "train":
        for row in _tsv(folder / "germeval2018.training.txt", "text", "coarse", "fine"):
            yield Row(_chat(row["text"]), kinds[row["fine"]])


def gahd(folder: Path, part: str) -> Iterator[Row]:
    for row in _table(folder / "gahd.csv"):
        if row["split"] == part:
            yield Row(_chat(row["text"]), ANY_SEVERE if row["label"] == "1" else NOT_SEVERE, group="hate")


def russian_vk_toxicity(folder: Path, part: str) -> Iterator[Row]:
    if part == "train":
        for row in _table(folder / "russian_distorted_toxicity.tsv", delimiter="\t"):
            yield Row(_chat(row["comments"]), _ABUSE | ANY_SEVERE if row["toxicity"] == "1" else NOT_SEVERE)


def goemotions(folder: Path, part: str) -> Iterator[Row]:
    anger_annoyance_disgust = {"2", "3", "11"}
    for row in _tsv(folder / ("train.tsv" if part == "train" else "dev.tsv"), "text", "emotions", "id"):
        if not anger_annoyance_disgust & set(row["emotions"].split(",")):
            text = row["text"]
            if part == "train":
                text = text.replace("[NAME]", _NAMES[len(text) % len(_NAMES)])
            yield Row(text, NOT_SEVERE, group="calm")


def diplomacy(folder: Path, part: str) -> Iterator[Row]:
    with (folder / ("train.jsonl" if part == "train" else "validation.jsonl")).open(encoding="utf-8") as file:
        for line in file:
            yield from (Row(message, HARMLESS) for message in json.loads(line)["messages"])


def hatecheck(folder: Path, part: str) -> Iterator[Row]:
    if part == "test":
        for row in _table(folder / "dev_half.csv"):
            allowed = ANY_SEVERE if row["label_gold"] == "hateful" else NOT_SEVERE
            yield Row(row["test_case"], allowed, group=row["target_ident"])


# Name -> the folder that `chatref data fetch` fills, and its reader.
PUBLIC: dict[str, tuple[str, Reader]] = {
    reader.__name__: (reader.__name__, reader)
    for reader in (
        *(gametox, conda, dynahate, jigsaw_wiki, edos, hatemoji, cad, convabuse, implicit_hate),
        *(germeval2018, gahd, russian_vk_toxicity, goemotions, diplomacy, hatecheck),
    )
} | {"jigsaw_threats": ("jigsaw_wiki", jigsaw_threats)}
