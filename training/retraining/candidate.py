"""A candidate bundle: the base bundle, taught the new labels among replayed base data."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from safetensors.numpy import load_file, save_file

from chatref.engine.bundle import MANIFEST, SCOUT, STATISTICS, Bundle, checksum, read_manifest
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.words import words_of
from chatref.training import corpora, counting, mix
from chatref.training.build import calibration_rows, copy_companions, finish, recipe_of
from chatref.training.recipe import Recipe
from chatref.training.retraining.lessons import Lessons
from chatref.training.retraining.replay import replayed
from chatref.training.rows import Row, merge_repeats
from chatref.training.scouting import train_scout

_LEARNING_RATE_SHARE = 0.35  # Of the recipe's: these adapters are already trained.
_SCOUT_REPLAY = 30_000
_SCOUT_WEIGHT = 2.0
# Moderators see the abuse that the bot missed, and none of the harmless chat that it rightly let pass. At
# full weight, their labels would teach that everything written in their guild's style is abuse.
_SEVERE_WEIGHT = 0.6


@dataclass(frozen=True)
class Effort:
    epochs: int = 3
    replay: float = 3  # Base rows in each epoch, for each new label.


def build_candidate(
    base: Path, lessons: Lessons, data: Path, out: Path, config: Config, effort: Effort
) -> Engine:
    recipe = recipe_of(base)
    new = [
        replace(row, weight=row.weight * _SEVERE_WEIGHT) if row.severe else row
        for row in merge_repeats(lessons.train)
    ]
    old = mix.draw(recipe.scout.sources, data, recipe.seed, 0)
    _teach(Engine.load(base, profile="full", config=config), recipe, new, old, data, out, effort)
    # Counted afresh, so that erased or expired text is in no later memory.
    corpus = corpora.load(recipe.statistics, data, "train")
    counting.count(corpus, lessons.train, everyday=old).save(out / STATISTICS)
    copy_companions(base, out)
    return _finish(base, lessons, data, out, config)


def soften(base: Path, lessons: Lessons, data: Path, out: Path, config: Config) -> Engine:
    """Take the candidate in `out` half of the way back to the base. It keeps most of what it has learnt."""
    for name in (SCOUT, *(member.file for member in read_manifest(base).members)):
        before, now = load_file(base / name), load_file(out / name)
        halfway = {key: ((before[key].astype(float) + now[key]) / 2).astype(now[key].dtype) for key in now}
        save_file(halfway, out / name)
    return _finish(base, lessons, data, out, config)


def _finish(base: Path, lessons: Lessons, data: Path, out: Path, config: Config) -> Engine:
    recipe = recipe_of(base).model_copy(update={"name": "retrained"})
    aside = [*calibration_rows(recipe, data), *lessons.calibration]
    engine = finish(recipe, out, aside, config, Bundle.load(base).calibration)
    # The copied tagger and safeguard too, so that damage to any file keeps the bundle from going live.
    checksums = {path.name: checksum(path) for path in sorted(out.glob("*.safetensors"))}
    manifest = engine.bundle.manifest
    sealed = manifest.model_copy(update={"checksums": checksums | manifest.checksums})
    (out / MANIFEST).write_text(sealed.model_dump_json(indent=2) + "\n")
    return engine


def _teach(
    base: Engine, recipe: Recipe, new: list[Row], old: list[Row], data: Path, out: Path, effort: Effort
) -> None:
    """Write the scout and both adapters. `old` are the scout's base rows."""
    from chatref.training.finetune import finetune

    rng, folder = random.Random(recipe.seed), base.bundle.folder
    held = replayed(old, _SCOUT_REPLAY, lambda texts: base.bundle.scout.logits([*map(words_of, texts)]), rng)
    stressed = [replace(row, weight=row.weight * _SCOUT_WEIGHT) for row in new]
    scout = recipe.scout.model_copy(update={"iterations": 30, "l2": recipe.scout.l2 * 3})
    train_scout(scout, held + stressed, out / SCOUT, start_from=folder / SCOUT)

    for member, teacher in zip((member.stages[-1] for member in recipe.members), base.members, strict=True):
        rows = mix.draw(member.sources, data, recipe.seed, member.epochs, english=member.english_rows_only)
        readable = [row for row in new if not member.english_rows_only or mix.may_be_english(row)]
        epochs = [
            readable + replayed(rows, effort.replay * len(new), teacher.logits, rng)
            for _ in range(effort.epochs)
        ]
        # Focal loss would not rest at the teacher's answers.
        gentle = {"learning_rate": member.learning_rate * _LEARNING_RATE_SHARE, "focal_gamma": 0}
        name = teacher.spec.file
        finetune(
            member.model_copy(update=gentle), epochs, out / name, seed=recipe.seed, start_from=folder / name
        )
