"""Train and score the reclaimed-language systems: the paper's two, and the linear one that ships.

Each system's module is imported when it is needed, since torch and scikit-learn are slow to load.
"""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml
from rich.console import RenderableType

from chatref.engine.cleaning import clean
from chatref.engine.documents import PACKAGE_ROOT, load_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.reclaim import FILE_NAME, ReclaimModel
from chatref.training.reclaim.examples import Example, by_label, folds, read_examples
from chatref.training.reclaim.recipe import CascadeRecipe, LinearRecipe, Recipe, VoteRecipe, load_recipe
from chatref.training.reclaim.scoring import Answers, System, joined, report

log = logging.getLogger(__name__)

SHIPPED_RECIPE = PACKAGE_ROOT / "training" / "recipes" / "reclaim-linear.yml"
_SAVED_RECIPE = "reclaim.yml"


class Unseen(NamedTuple):
    """A QueerReclaimLex row, with a safeguard that was trained without its template."""

    text: str
    attack: bool
    from_anyone: bool
    not_attack: float
    harmless_from_anyone: float
    model: ReclaimModel


def train(recipe: Path, data: Path, out: Path) -> None:
    """`data` is a table with text and label columns, or the corpora folder."""
    settings = load_recipe(recipe)
    examples = read_examples(data)
    by_label(examples)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChatrefError(f"{out}: {error.strerror}") from error
    # The saved recipe marks a finished vote or cascade, so it goes first and comes back last.
    (out / _SAVED_RECIPE).unlink(missing_ok=True)
    if isinstance(settings, LinearRecipe):
        from chatref.training.reclaim.linear import Trainer

        Trainer(settings, data).fit(examples).save(out)
    else:
        _fit(settings, examples).save(out)
        (out / _SAVED_RECIPE).write_text(yaml.safe_dump(settings.model_dump(), sort_keys=False))
    log.info("Wrote the %s model to %s", settings.system, out)


def owns(folder: Path) -> bool:
    return (folder / _SAVED_RECIPE).is_file() or (folder / FILE_NAME).is_file()


def evaluate(model: Path, data: Path) -> list[RenderableType]:
    examples = read_examples(data)
    title = f"Reclaimed language: {len(examples)} rows of {'QueerReclaimLex' if data.is_dir() else data.name}"
    caution = (
        "Rows that the model was trained on flatter it; docs/reclaimed-language.md has cross-validation."
    )
    if (model / _SAVED_RECIPE).is_file():
        return [*report(title, examples, _load(model).answer(examples)), caution]

    from chatref.training.reclaim import linear

    safeguard = ReclaimModel.load(model)
    results = [*report(title, examples, linear.answer(safeguard, examples)), caution]
    return [*results, linear.real_attacks(safeguard, data)] if data.is_dir() else results


def cross_validate(recipe: Path, data: Path, count: int) -> list[RenderableType]:
    """Score a recipe on templates that it was not trained on, pooled over `count` folds."""
    results = list(_fold_answers(load_recipe(recipe), data, count))
    examples = [example for unseen, _ in results for example in unseen]
    title = f"{recipe.stem}: {len(examples)} rows in {count} folds"
    return report(title, examples, joined([answers for _, answers in results]))


def out_of_fold(data: Path, recipe: Path = SHIPPED_RECIPE, count: int = 5) -> list[Unseen]:
    """To measure the whole engine on unseen templates, give it each row's `model` as its safeguard."""
    from chatref.training.reclaim.linear import Trainer

    rows = []
    for model, unseen in Trainer(load_yaml(LinearRecipe, recipe), data).cross_validate(count):
        for example in unseen:
            text = clean(example.text).text
            scores = model.not_attack(text), model.harmless_from_anyone(text)
            rows.append(Unseen(example.text, not example.protect, bool(example.from_anyone), *scores, model))
    return rows


def _fold_answers(recipe: Recipe, data: Path, count: int) -> Iterator[tuple[list[Example], Answers]]:
    if isinstance(recipe, LinearRecipe):
        from chatref.training.reclaim import linear

        for model, unseen in linear.Trainer(recipe, data).cross_validate(count):
            yield unseen, linear.answer(model, unseen)
    else:
        for seen, unseen in folds(read_examples(data), count):
            by_label(seen)
            yield unseen, _fit(recipe, seen).answer(unseen)


def _fit(recipe: VoteRecipe | CascadeRecipe, examples: Sequence[Example]) -> System:
    from chatref.training.reclaim.cascade import Cascade
    from chatref.training.reclaim.vote import Vote

    return Vote.fit(recipe, examples) if isinstance(recipe, VoteRecipe) else Cascade.fit(recipe, examples)


def _load(folder: Path) -> System:
    from chatref.training.reclaim.cascade import Cascade
    from chatref.training.reclaim.vote import Vote

    recipe = load_recipe(folder / _SAVED_RECIPE)
    if isinstance(recipe, LinearRecipe):
        raise ChatrefError(f"{folder / _SAVED_RECIPE}: system: must be vote or cascade")
    return Vote.load(recipe, folder) if isinstance(recipe, VoteRecipe) else Cascade.load(recipe, folder)
