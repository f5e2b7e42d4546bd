import csv
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import yaml
from rich.console import Console
from safetensors.numpy import load_file

from chatref.engine.claude import ClaudeError
from chatref.engine.documents import PACKAGE_ROOT, read_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.reclaim import FILE_NAME, ReclaimModel
from chatref.training import reclaim
from chatref.training.reclaim.cascade import Cascade
from chatref.training.reclaim.encoder import Encoder
from chatref.training.reclaim.examples import Example, folds, read_examples, undersample
from chatref.training.reclaim.recipe import CascadeRecipe, VoteRecipe
from chatref.training.reclaim.setfit import train_setfit
from chatref.training.reclaim.vote import Vote
from tests.support.claude import Reply, fake_claude
from tests.support.tiny import ENDINGS, tiny_backbone

EXAMPLES = [
    Example(f"{text} {ending}".strip(), protect, template=ending or "bare")
    for text, protect in (("gays are vermin", False), ("good game gays", True), ("nice shot gays", True))
    for ending in ENDINGS
]
QUEERRECLAIMLEX = ("template_idx", "template", "HARMFUL_IN_gold", "HARMFUL_OUT_gold")


def write_csv(path: Path, *rows: Iterable[object]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def write_recipe(folder: Path, recipe: dict[str, Any]) -> Path:
    (folder / "recipe.yml").write_text(yaml.dump(recipe))
    return folder / "recipe.yml"


def shown(results: Sequence[Any]) -> str:
    console = Console(width=150, record=True)
    console.print(*results)
    return console.export_text()


@pytest.fixture(autouse=True)
def no_key(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)


@pytest.fixture(scope="module")
def recipes(tmp_path_factory: pytest.TempPathFactory) -> dict[str, dict[str, Any]]:
    """The shipped recipes, on a tiny backbone and with no public corpora."""
    folder = PACKAGE_ROOT / "training" / "recipes"
    vote, cascade, linear = (read_yaml(folder / f"reclaim-{n}.yml") for n in ("vote", "cascade", "linear"))
    backbone = str(tiny_backbone(tmp_path_factory.mktemp("backbone")))
    for part in (vote["setfit"], vote["encoder"], cascade["encoder"]):
        part |= {"backbone": backbone, "learning_rate": 0.01, "top_layers": 1, "epochs": 5}
    vote["setfit"]["pairs"] = 32
    return {
        "vote": vote,
        "cascade": cascade,
        "linear": linear | {"buckets": 4096, "corpora": {}, "queerreclaimlex_weight": 20},
    }


@pytest.fixture
def table(tmp_path: Path) -> Path:
    return write_csv(tmp_path / "rows.csv", ("text", "label"), *((e.text, int(e.protect)) for e in EXAMPLES))


@pytest.fixture(scope="module")
def cascade(recipes: dict[str, dict[str, Any]]) -> Cascade:
    return Cascade.fit(CascadeRecipe(**recipes["cascade"]), EXAMPLES)


@pytest.mark.parametrize(
    ("system", "judge"), [("vote", "majority"), ("cascade", "encoder"), ("linear", "linear")]
)
def test_each_recipe_trains_on_a_table_and_is_scored(
    recipes: dict[str, dict[str, Any]], table: Path, tmp_path: Path, system: str, judge: str
) -> None:
    out = tmp_path / "out"
    assert not reclaim.owns(out)
    reclaim.train(write_recipe(tmp_path, recipes[system]), table, out)
    assert reclaim.owns(out)
    row = next(line for line in shown(reclaim.evaluate(out, table)).splitlines() if f" {judge} " in line)
    assert row.count("1.000") == 6


def test_the_vote_is_the_majority_and_survives_saving(
    recipes: dict[str, dict[str, Any]], tmp_path: Path
) -> None:
    recipe = VoteRecipe(**recipes["vote"])
    vote = Vote.fit(recipe, EXAMPLES)
    vote.save(tmp_path)
    words = ["gays", "vermin", "good", "are", "nice", "idiot", "game"]
    mixed = [Example(f"{first} {second}", True) for first in words for second in words]
    scores = vote.answer(mixed).scores
    for judge, restored in Vote.load(recipe, tmp_path).answer(mixed).scores.items():
        assert np.allclose(restored, scores[judge], atol=1e-5)
    ayes = sum(scores[judge] >= 0.5 for judge in ("TF-IDF", "SetFit", "encoder"))
    assert {1, 2} <= set(ayes)
    assert ((scores["majority"] >= 0.5) == (ayes >= 2)).all()


def test_setfit_moves_the_labels_apart(recipes: dict[str, dict[str, Any]]) -> None:
    def similarity(encoder: Encoder) -> float:
        attack, friendly = encoder.embed_all(["gays are vermin", "good game gays"])
        return float(attack @ friendly / attack.norm() / friendly.norm())

    tuning = VoteRecipe(**recipes["vote"]).setfit
    assert similarity(train_setfit(tuning, EXAMPLES, 0)) < similarity(Encoder(tuning, 0)) - 0.2


def test_the_cascade_trains_only_adapters_and_a_head(cascade: Cascade, tmp_path: Path) -> None:
    cascade.save(tmp_path)
    names = [name for name in load_file(tmp_path / "encoder.safetensors") if not name.startswith("head.")]
    assert names
    assert all("lora_" in name and ".1." in name for name in names)


def test_only_unsure_rows_are_referred(cascade: Cascade, monkeypatch: pytest.MonkeyPatch) -> None:
    first = cascade.encoder.probabilities(EXAMPLES)
    confidence = np.maximum(first, 1 - first)
    bar = float(np.median(confidence))
    unsure = confidence < bar
    with fake_claude(monkeypatch) as claude:
        claude.reply = lambda data: Reply({"use": "offensive"})
        answers = replace(cascade, recipe=cascade.recipe.model_copy(update={"confidence": bar})).answer(
            EXAMPLES
        )
    assert [data["message"] for data in claude.data] == [EXAMPLES[row].text for row in np.flatnonzero(unsure)]
    assert answers.counts["Referred to the LLM"] == unsure.sum() > 0
    assert np.allclose(answers.scores["cascade"], np.where(unsure, 0, first))


@pytest.mark.parametrize("protect_neutral", [True, False])
def test_the_llm_corrects_three_ways_and_a_failure_leaves_the_answer(
    cascade: Cascade, monkeypatch: pytest.MonkeyPatch, protect_neutral: bool
) -> None:
    replies = {use: Reply({"use": use}) for use in ("offensive", "reclaimed", "neutral", "nonsense")}
    replies["refused"] = Reply(stop_reason="refusal")
    recipe = cascade.recipe.model_copy(update={"confidence": 1.0, "protect_neutral": protect_neutral})
    with fake_claude(monkeypatch) as claude:
        claude.reply = lambda data: replies[data["context"]]
        answers = replace(cascade, recipe=recipe).answer(
            [Example("gays are vermin", False, c) for c in replies]
        )
    assert answers.scores["cascade"].tolist() == [0, 1, protect_neutral, *answers.scores["encoder"][3:]]
    assert answers.counts["Left unanswered by it"] == 2
    told_offensive = [data["first_answer"].startswith("offensive") for data in claude.data]
    assert told_offensive == (answers.scores["encoder"] < 0.5).tolist()


def test_a_wrong_key_stops_the_cascade(cascade: Cascade, monkeypatch: pytest.MonkeyPatch) -> None:
    with fake_claude(monkeypatch) as claude, pytest.raises(ClaudeError, match="ANTHROPIC_API_KEY"):
        claude.reply = lambda data: Reply(status=401)
        replace(cascade, recipe=cascade.recipe.model_copy(update={"confidence": 1.0})).answer(EXAMPLES)


def test_without_a_key_the_cascade_says_what_it_would_refer(cascade: Cascade) -> None:
    answers = replace(cascade, recipe=cascade.recipe.model_copy(update={"confidence": 1.0})).answer(EXAMPLES)
    assert list(answers.scores) == ["encoder"]
    assert answers.counts == {"Unsure, but no LLM was asked (ANTHROPIC_API_KEY is not set)": len(EXAMPLES)}


def test_the_context_column_reaches_the_judges(recipes: dict[str, dict[str, Any]], tmp_path: Path) -> None:
    rows = [("gays", 1, "good game"), ("gays", 0, "stupid moron")] * 12
    examples = read_examples(write_csv(tmp_path / "rows.csv", ("text", "label", "context"), *rows))
    for scores in Vote.fit(VoteRecipe(**recipes["vote"]), examples).answer(examples[:2]).scores.values():
        assert scores[0] > 0.5 > scores[1]


def test_folds_never_share_a_template() -> None:
    splits = list(folds(EXAMPLES, 3))
    assert sorted(e.text for _, unseen in splits for e in unseen) == sorted(e.text for e in EXAMPLES)
    assert all({e.template for e in seen}.isdisjoint(e.template for e in unseen) for seen, unseen in splits)


def test_undersampling_keeps_every_row_of_the_rarer_label() -> None:
    kept = undersample(EXAMPLES, 1.5, random.Random(0))
    assert [sum(e.protect == side for e in kept) for side in (False, True)] == [10, 15]


def test_a_doubtful_rating_is_neither_an_attack_nor_harmless_from_anyone(tmp_path: Path) -> None:
    rows = [(1, "a", 1, 1), (2, "b", 0.5, 1), (3, "c", 0, 0.5), (4, "d", 0, 0)]
    examples = read_examples(write_csv(tmp_path / "rows.csv", QUEERRECLAIMLEX, *rows))
    assert [e.protect for e in examples] == [False, True, True, True]
    assert [e.from_anyone for e in examples] == [False, False, False, True]


def test_the_safeguard_trains_into_a_bundle_and_is_measured_out_of_fold(
    recipes: dict[str, dict[str, Any]], tmp_path: Path
) -> None:
    data, bundle = tmp_path / "data", tmp_path / "bundle"
    rows = ((e.template, e.text, int(not e.protect), int(not e.protect)) for e in EXAMPLES)
    write_csv(data / "queerreclaimlex" / "dev_half.csv", QUEERRECLAIMLEX, *rows)
    write_csv(bundle / "other.csv", ("kept",))
    recipe = write_recipe(tmp_path, recipes["linear"] | {"corpora": {"written": 1}})
    reclaim.train(recipe, data, bundle)
    assert {path.name for path in bundle.iterdir()} == {"other.csv", FILE_NAME}
    assert ReclaimModel.load(bundle).not_attack("he called me a faggot") > 0.5

    unseen = reclaim.out_of_fold(data, recipe, 2)
    assert len(unseen) == len(EXAMPLES)
    assert len({id(row.model) for row in unseen}) == 2
    assert all((row.not_attack < 0.5) == row.attack for row in unseen)


def test_cross_validation_pools_the_folds(
    recipes: dict[str, dict[str, Any]], table: Path, tmp_path: Path
) -> None:
    results = shown(reclaim.cross_validate(write_recipe(tmp_path, recipes["cascade"]), table, 2))
    assert "30 rows in 2 folds" in results
    assert "no LLM was asked" in results


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([("text", "class"), ("a", 1)], "no 'label' column"),
        ([("text", "label"), ("a", 1), ("b", "hate")], "line 3: the label is 'hate'"),
        ([("text", "label"), ("", 1)], "line 2: the text is empty"),
        ([("text", "label"), ("a", 1), ("b", 1)], "both labels"),
        ([("text", "label")], "no rows"),
    ],
)
def test_a_bad_table_is_explained(tmp_path: Path, rows: list[tuple[object, ...]], complaint: str) -> None:
    with pytest.raises(ChatrefError, match=complaint):
        reclaim.train(reclaim.SHIPPED_RECIPE, write_csv(tmp_path / "rows.csv", *rows), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_unknown_system_is_explained(table: Path, tmp_path: Path) -> None:
    with pytest.raises(ChatrefError, match="vote, cascade, linear"):
        reclaim.train(write_recipe(tmp_path, {"kind": "reclaim", "system": "oracle"}), table, tmp_path)
