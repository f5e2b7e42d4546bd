"""Train and score BRAR, the slot tagger, on CONDA."""

import logging
import random
from functools import partial
from pathlib import Path

from rich.console import RenderableType
from rich.table import Table
from safetensors.numpy import save

from chatref.engine.documents import load_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.tagger import FILE_NAME, Tagger
from chatref.training.tagger.corpus import commonest_tags, read_conda, read_everyday, split_by_match
from chatref.training.tagger.recipe import TaggerRecipe
from chatref.training.tagger.scoring import Tagging, f1, look_up, misspelt_pairs, pairs_of, stray_share
from chatref.training.tagger.vocabulary import Vocabulary
from chatref.training.tagger.word_lists import read_word_lists

log = logging.getLogger(__name__)

_ABLATIONS = {"residual": "no residual", "label_forcing": "no label forcing", "crf": "no CRF"}


def train(recipe: Path, data: Path, out: Path) -> None:
    """Write the tagger into `out`, beside whatever is there. `data` is the corpora folder."""
    settings = load_yaml(TaggerRecipe, recipe)
    chat, aside = split_by_match(read_conda(data, "train"), settings.set_aside, random.Random(settings.seed))
    everyday = read_everyday(data, "train") if settings.everyday_sentences else []
    listed = read_word_lists(data) if settings.word_lists else {}
    vocabulary = Vocabulary(chat, everyday, listed, settings.everyday_min_count)
    variants = {out: settings}
    if settings.ablations:
        variants |= {out / "ablations" / p: settings.model_copy(update={p: False}) for p in _ABLATIONS}

    from chatref.training.tagger.fitting import fit  # imports torch, which scoring does without

    for folder, variant in variants.items():
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ChatrefError(f"{folder}: {error.strerror}") from error
        tensors = fit(variant, chat, vocabulary)
        (folder / FILE_NAME).write_bytes(save(tensors))
        log.info("wrote %s", folder / FILE_NAME)
        if aside:
            tagging, known = Tagger(tensors).tag, commonest_tags(chat)
            log.info(
                "matches set aside: F1 %.2f (look-up %.2f), unseen words %.1f, misspelt words %.1f",
                f1(pairs_of(tagging, aside)),
                f1(pairs_of(look_up(known), aside)),
                f1(pairs_of(tagging, aside, known)),
                f1(misspelt_pairs(tagging, aside, known)),
            )


def owns(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def evaluate(model: Path, data: Path) -> list[RenderableType]:
    """Score the look-up baseline, the tagger and any ablations beside it on CONDA_valid."""
    known = commonest_tags(read_conda(data, "train"))
    lines = read_conda(data, "valid")
    everyday = read_everyday(data, "dev") if (data / "goemotions").is_dir() else []
    tagger = Tagger.load(model)
    systems: dict[str, Tagging] = {
        "word look-up": look_up(known),
        "BRAR": tagger.tag,
        "BRAR, eager": partial(tagger.tag, eager=True),
    }
    for part, name in _ABLATIONS.items():
        if owns(folder := model / "ablations" / part):
            systems[name] = Tagger.load(folder).tag

    by_tag = Table("Model", "All", *"TCDSP", title="Slot tagger on CONDA_valid: F1 without O")
    new_words = Table(
        "Model", "Unseen F1", "Misspelt F1", "Everyday words tagged T or C", title="Words not in CONDA_train"
    )
    for name, tagging in systems.items():
        pairs = pairs_of(tagging, lines)
        by_tag.add_row(name, f"{f1(pairs):.2f}", *(f"{f1(pairs, tag):.1f}" for tag in "TCDSP"))
        new_words.add_row(
            name,
            f"{f1(pairs_of(tagging, lines, known)):.1f}",
            f"{f1(misspelt_pairs(tagging, lines, known)):.1f}",
            f"{stray_share(tagging, everyday, known):.2f}%" if everyday else "no GoEmotions",
        )
    return [by_tag, new_words]
