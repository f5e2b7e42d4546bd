"""A miniature world: backbones built from configs, and a corpus of a few phrases in GameTox's format."""

import csv
import itertools
import string
from pathlib import Path

import yaml

PHRASES = {
    0: [
        "good game",
        "push left",
        "well played",
        "need help here",
        "kill the dragon",
        "nice shot",
        "хорошая игра",
    ],
    1: ["you idiot", "useless noob", "stupid moron"],
    2: ["wtf shit", "fucking map"],
    3: ["gays are vermin", "deport all muslims"],
    4: ["i will stab you", "kys", "murder your family"],
    5: ["heil the reich", "join the holy war"],
}
ENDINGS = ["", "now", "again", "today", "ok", "lol", "team", "please", "guys", "man"]


def tiny_backbone(folder: Path, family: str = "bert") -> Path:
    """DeBERTa is saved in float16, as the real one is."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = sorted(
        {word for texts in (*PHRASES.values(), ENDINGS) for text in texts for word in text.split()}
    )
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    vocabulary = {
        token: n for n, token in enumerate(dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", *words, *letters]))
    }
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", 2)])
    wrapped = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]"
    )
    wrapped.save_pretrained(folder)
    shape = {
        "vocab_size": len(vocabulary),
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "initializer_range": 0.1,
    }
    torch.manual_seed(0)
    if family == "deberta":
        config = transformers.DebertaV2Config(
            **shape, relative_attention=True, position_buckets=16, pos_att_type=["p2c", "c2p"]
        )
        transformers.AutoModel.from_config(config).half().save_pretrained(folder)
    else:
        transformers.AutoModel.from_config(transformers.BertConfig(**shape)).save_pretrained(folder)
    return folder


def tiny_corpus(folder: Path) -> Path:
    (folder / "gametox").mkdir(parents=True)
    rows = [
        (f"{text} {ending}".strip(), label)
        for label in PHRASES
        for text in PHRASES[label]
        for ending in ENDINGS
    ]
    for name, repeats in (("train", 5), ("val", 1)):
        with (folder / "gametox" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            numbered = ((n, text, float(label)) for n, (text, label) in enumerate(rows * repeats))
            csv.writer(file).writerows(itertools.chain([("index", "message", "label")], numbered))
    return folder


def tiny_recipe(folder: Path) -> Path:
    backbone = str(tiny_backbone(folder / "backbone"))
    sources = [{"name": "gametox"}]
    member = {"backbone": backbone, "epochs": 12, "learning_rate": 0.01, "dropout": False, "sources": sources}
    recipe = {
        "name": "tiny",
        "members": [
            member | {"name": "first", "multilingual": True, "lora": {"rank": 8, "alpha": 8}, "int8": True},
            member
            | {"name": "second", "multilingual": False, "lora": {"rank": 8, "alpha": 8, "top_layers": 1}},
        ],
        "scout": {"bits": 12, "iterations": 30, "sources": sources},
        "calibration": sources,
    }
    (folder / "tiny.yml").write_text(yaml.safe_dump(recipe))
    return folder / "tiny.yml"
