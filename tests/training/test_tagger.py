import csv
import random
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from rich.console import Console
from safetensors.numpy import load_file

from chatref.engine.documents import PACKAGE_ROOT, read_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.tagger import FILE_NAME, TAGS, Tagger, label_distribution, neighbour_features
from chatref.training import tagger
from chatref.training.tagger.batches import Batcher
from chatref.training.tagger.corpus import Line, read_conda, split_by_match
from chatref.training.tagger.fitting import export
from chatref.training.tagger.network import Brar
from chatref.training.tagger.recipe import TaggerRecipe
from chatref.training.tagger.scoring import f1
from chatref.training.tagger.vocabulary import Vocabulary
from chatref.training.tagger.word_lists import read_word_lists

SMALL = read_yaml(PACKAGE_ROOT / "training" / "recipes" / "tagger.yml") | {
    "buckets": 512,
    "embedding_size": 8,
    "hidden_size": 8,
    "batch_size": 16,
    "epochs": 8,
    "typo_rate": 0.4,
    "learning_rate": 0.03,
}
WORDS = {"you": "P", "numpty": "T", "grimble": "C", "thornax": "C", "amulet": "D", "gg": "S", "please": "O"}


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def write_conda(data: Path, split: str, rows: list[str]) -> None:
    with write(data / "conda" / f"CONDA_{split}.csv", "").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("matchId", "slotTokens"), *((n % 10, row) for n, row in enumerate(rows))]
        )


@pytest.fixture(scope="module")
def data(tmp_path_factory: pytest.TempPathFactory) -> Path:
    data = tmp_path_factory.mktemp("data")
    rng = random.Random(0)
    for split in ("train", "valid"):
        rows = ["".join(f"{w} ({WORDS[w]}), " for w in rng.sample(sorted(WORDS), 3)) for _ in range(100)]
        write_conda(data, split, rows)
    for split in ("train", "dev"):
        write(data / "goemotions" / f"{split}.tsv", "Lovely weather today.\t17\tid\n" * 10)
    write(data / "lex_dota2" / "heroes.json", '{"1": {"localized_name": "Old Grimble"}}')
    write(data / "lex_dota2" / "items.json", '{"amulet": {"dname": "Amulet"}, "nameless": {}}')
    write(data / "profanity_surge" / "profanity_en.csv", "text,severity\nnumpty,1\n")
    write(data / "profanity_ldnoobw" / "en.txt", "numpty\n")
    return data


@pytest.fixture(scope="module")
def model(data: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("model")
    tagger.train(write(data / "small.yml", yaml.dump(SMALL | {"ablations": True})), data, out)
    return out


def test_learns_known_words_and_their_typos(model: Path) -> None:
    trained = Tagger.load(model)
    assert trained.tag(list(WORDS)) == list(WORDS.values())
    assert trained.tag(["grimbel", "numptyy", "weather"], eager=True) == ["C", "T", "O"]


def test_each_ablation_lacks_its_part(model: Path) -> None:
    full = load_file(model / FILE_NAME)
    for part, tensor in {"residual": "alpha", "label_forcing": "label_counts", "crf": "transitions"}.items():
        assert full[tensor].any()
        assert not load_file(model / "ablations" / part / FILE_NAME)[tensor].any()


def test_evaluation_sets_the_baseline_and_ablations_beside_the_model(model: Path, data: Path) -> None:
    assert tagger.owns(model)
    assert not tagger.owns(data)
    console = Console(width=120, record=True)
    console.print(*tagger.evaluate(model, data))
    lines = console.export_text().splitlines()
    for name in ("word look-up", "BRAR", "no residual", "no CRF"):
        assert "100.00" in next(line for line in lines if name in line)


def test_numpy_agrees_with_torch(data: Path) -> None:
    recipe = TaggerRecipe(**SMALL)
    vocabulary = Vocabulary(read_conda(data, "train"), [], read_word_lists(data), 1)
    batcher = Batcher(vocabulary, recipe, random.Random(0))
    torch.manual_seed(0)
    network = Brar(recipe).eval()
    for weight in network.parameters():
        weight.data = torch.randn_like(weight).half().float()
    engine = Tagger(export(network, batcher, vocabulary))
    for words in (("gg",), ("you", "grimbel", "amulet", "пока", "numptyyy", "old")):
        emissions = network(batcher.batch([Line(words, ("O",) * len(words))], noisy=False))
        assert np.allclose(engine.emissions(words, eager=True), emissions[0].detach().numpy(), atol=1e-3)
        path = network.crf.decode(emissions, torch.ones(1, len(words), dtype=torch.bool))[0]
        assert engine.tag(words, eager=True) == [TAGS[tag] for tag in path]


def test_label_forcing_is_the_share_of_each_tag() -> None:
    labels = Vocabulary([Line(("tide",) * 4, ("C", "C", "C", "O"))], [], {}, 1).label_table()
    assert label_distribution("tide", labels).tolist() == [0.25, 0, 0.75, 0, 0, 0]
    assert not label_distribution("unseen", labels).any()


def test_a_hidden_word_is_not_its_own_neighbour() -> None:
    neighbours = Vocabulary([Line(("grimble",), ("C",))], [], {}, 1).neighbour_table()
    assert neighbour_features("grimbel", neighbours).any()
    assert not neighbour_features("grimble", neighbours, TAGS.index("C")).any()


def test_f1_leaves_out_o() -> None:
    assert f1([("T", "T"), ("C", "O"), ("O", "S"), *[("O", "O")] * 50]) == 50


def test_messages_are_split_where_conda_joined_them(tmp_path: Path) -> None:
    write_conda(tmp_path, "train", ["WTF (T), [SEPA] (SEPA), :) (O), gg (S), ", ""])
    assert [line.words for line in read_conda(tmp_path, "train")] == [("wtf",), (":)", "gg")]


def test_no_match_is_on_both_sides_of_the_split(data: Path) -> None:
    kept, aside = split_by_match(read_conda(data, "train"), 0.2, random.Random(0))
    assert len(aside) == 20
    assert not {line.match for line in kept} & {line.match for line in aside}


def test_bad_data_and_recipes_are_explained(tmp_path: Path) -> None:
    recipe = write(tmp_path / "recipe.yml", yaml.dump(SMALL))
    with pytest.raises(ChatrefError, match="chatref data fetch"):
        tagger.train(recipe, tmp_path, tmp_path)
    write_conda(tmp_path, "train", ["gg (X), "])
    with pytest.raises(ChatrefError, match="line 2: unknown tag X"):
        tagger.train(recipe, tmp_path, tmp_path)
    with pytest.raises(ChatrefError, match="epochs"):
        tagger.train(write(recipe, yaml.dump(SMALL | {"epochs": 0})), tmp_path, tmp_path)
