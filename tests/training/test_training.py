import random

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file

from chatref import Engine, Label
from chatref.engine.bundle import read_manifest
from chatref.engine.cleaning import digest
from chatref.engine.documents import load_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.members.batching import by_length
from chatref.engine.members.network import load_member
from chatref.training import copies, corpora, finetune, mix
from chatref.training.build import recipe_of, train_bundle, train_member
from chatref.training.cases import load_cases
from chatref.training.loss import focal_loss
from chatref.training.recipe import Recipe, Source, Stage, find_recipe
from chatref.training.rows import HARMLESS, NOT_SEVERE, Row, allow, merge_repeats
from tests.support import tiny


def test_the_tiny_bundle_has_learnt_its_phrases(tiny_bundle, torch_config):
    engine = Engine.load(tiny_bundle, config=torch_config)
    verdicts = engine.classify_many([texts[0] for texts in tiny.PHRASES.values()], thorough=True)
    assert [verdict.label for verdict in verdicts] == list(Label)
    assert read_manifest(tiny_bundle).scores["accuracy"] > 0.9


def test_focal_loss_is_taken_on_the_summed_probability():
    logits = torch.tensor([[0.2, 0.3, 0.1, 0.1, 0.1, 0.1, 0.1]]).log()
    assert focal_loss(logits, [Row("a", NOT_SEVERE)], 2).item() == pytest.approx(-(0.4**2) * np.log(0.6))
    assert focal_loss(logits, [Row("a", HARMLESS)], 0).item() == pytest.approx(-np.log(0.2))


def test_repeats_become_one_row_with_a_soft_label():
    insult = allow(Label.INSULT)
    (row,) = merge_repeats(
        [Row("Noob", insult), Row("noob", insult), Row("NOOB", insult), Row("noob", HARMLESS)]
    )
    assert (row.label, row.targets) == ("insult", {insult: 0.75, HARMLESS: 0.25})


def test_batches_are_of_similar_length_and_bounded():
    assert list(by_length(range(6), [9, 1, 2, 9, 1, 30], 3, 20)) == [[1, 4, 2], [0, 3], [5]]


def test_epochs_take_turns_through_a_source():
    rows, source = [Row(f"row {n}", HARMLESS) for n in range(10)], Source(name="any", rows=5)
    assert {row.text for epoch in (0, 1) for row in mix.sample(rows, source, 1, epoch)} == {
        r.text for r in rows
    }


def test_copies_keep_the_label_and_change_the_text():
    row, rng = Row("muslims are welcome here", HARMLESS), random.Random(3)
    swapped = {copies.identity_swapped(row, rng).text for _ in range(10)}
    assert len(swapped) > 3
    assert all(text.endswith(" are welcome here") for text in swapped)
    disguised = [copies.disguised(row, rng) for _ in range(10)]
    assert all(copy.allowed == HARMLESS for copy in disguised)
    assert any(copy.text != row.text for copy in disguised)


def test_no_training_row_is_an_evaluation_row(tiny_data):
    measured = {digest(Row(case.text, HARMLESS).text) for case in load_cases()}
    measured |= {
        digest(row.text) for name in ("gametox", "extremism") for row in corpora.load(name, tiny_data, "test")
    }
    train, aside = (
        {digest(r.text) for r in corpora.load("written", tiny_data, s)} for s in ("train", "calibration")
    )
    assert len(train) > 3000
    assert not train & aside
    assert not (train | aside) & measured


def test_missing_data_says_how_to_get_it(tmp_path):
    with pytest.raises(ChatrefError, match="chatref data fetch"):
        corpora.load("gametox", tmp_path, "train")


def test_a_stopped_run_resumes_to_the_same_weights(tiny_data, tmp_path, monkeypatch):
    member = load_yaml(Recipe, tiny.tiny_recipe(tmp_path)).members[1].model_copy(update={"dropout": True})
    epochs = [mix.draw(member.sources, tiny_data, 0, 0)]
    finetune.finetune(member, epochs, tmp_path / "whole.safetensors", seed=0)

    def stopping(steps, title):
        yield from steps[:3]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(finetune, "CHECKPOINT_SECONDS", 0)
        patch.setattr(finetune, "progress", stopping)
        with pytest.raises(KeyboardInterrupt):
            finetune.finetune(member, epochs, tmp_path / "parts.safetensors", seed=0)
    with pytest.raises(ChatrefError, match="another recipe or other data"):
        finetune.finetune(member, epochs * 2, tmp_path / "parts.safetensors", seed=0)
    begun = []
    monkeypatch.setattr(finetune, "progress", lambda steps, title: begun.append(steps[0]) or steps)
    finetune.finetune(member, epochs, tmp_path / "parts.safetensors", seed=0)
    assert begun == [3]
    torch.testing.assert_close(
        load_file(tmp_path / "parts.safetensors"), load_file(tmp_path / "whole.safetensors")
    )


def test_a_later_stage_goes_on_from_the_one_before_and_resumes(tiny_data, tmp_path, monkeypatch):
    first = load_yaml(Recipe, tiny.tiny_recipe(tmp_path)).members[1].model_copy(update={"epochs": 1})
    reached = load_file(train_member(first, tiny_data, tmp_path, 0).rename(tmp_path / "second.1.safetensors"))
    member = first.model_copy(update={"then": [Stage(epochs=1, learning_rate=1e-9, sources=first.sources)]})
    titles = []
    monkeypatch.setattr(finetune, "progress", lambda steps, title: titles.append(title) or steps)
    weights = train_member(member, tiny_data, tmp_path, 0)
    assert len(titles) == 1
    assert list(tmp_path.glob("second.*")) == [weights]
    torch.testing.assert_close(load_file(weights), reached)


def test_a_blend_lies_between_the_earlier_weights_and_the_trained_ones(tiny_bundle, tiny_data, tmp_path):
    member, start = recipe_of(tiny_bundle).members[1], tiny_bundle / "second.safetensors"
    epochs = [mix.draw(member.sources, tiny_data, 0, 0)]
    heads = [load_file(start)["head.weight"]]
    for blend in (0, 0.5):
        finetune.finetune(member, epochs, tmp_path / "out", seed=0, start_from=start, blend=blend)
        heads.append(load_file(tmp_path / "out")["head.weight"])
    assert not torch.allclose(heads[0], heads[1], atol=0.01)
    torch.testing.assert_close(heads[2], (heads[0] + heads[1]) / 2, atol=1e-3, rtol=1e-3)


def test_the_paper_recipe_trains_a_float16_deberta_in_float32(tiny_data, tmp_path, torch_config):
    document = yaml.safe_load(find_recipe("paper").read_text())
    assert [member["learning_rate"] for member in document["members"]] == [2e-5, 1e-5]
    for member, family in zip(document["members"], ("bert", "deberta"), strict=True):
        member |= {"backbone": str(tiny.tiny_backbone(tmp_path / family, family)), "epochs": 1}
    document["scout"] |= {"bits": 10, "iterations": 5}
    train_bundle(Recipe(**document), tiny_data, tmp_path / "out", torch_config)
    weights = load_file(tmp_path / "out" / "deberta.safetensors")
    assert all(tensor.dtype == torch.float32 and tensor.isfinite().all() for tensor in weights.values())
    network, _ = load_member(str(tmp_path / "deberta"), tmp_path / "out" / "deberta.safetensors", 0)
    assert network.state_dict().keys() >= weights.keys() > {"backbone.embeddings.word_embeddings.weight"}


def test_training_never_overwrites_another_folder(tiny_bundle, tiny_data, torch_config):
    with pytest.raises(ChatrefError, match="is not empty"):
        train_bundle(load_yaml(Recipe, find_recipe("default")), tiny_data, tiny_bundle, torch_config)
