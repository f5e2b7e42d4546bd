"""A candidate bundle: the base bundle, taught the new labels among replayed base data."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from chatref.engine.bundle import MANIFEST, SCOUT, STATISTICS, checksum
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.policy import load_ladder
from chatref.engine.words import words_of
from chatref.training import corpora, counting, mix
from chatref.training.build import calibration_rows, copy_companions, finish, recipe_of
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.recipe import Recipe
from chatref.training.retraining.lessons import Lessons
from chatref.training.retraining.replay import Replay, answered
from chatref.training.retraining.reports import weighed
from chatref.training.rows import Row, merge_repeats
from chatref.training.scouting import train_scout

_LEARNING_RATE_SHARE = 0.6  # Of the recipe's: these adapters are already trained.
_SCOUT_REPLAY = 30_000
_SCOUT_WEIGHT = 5.0


@dataclass(frozen=True)
class Effort:
    epochs: int = 3
    replay: float = 2  # Base rows in each epoch, for each new label.


def build_candidate(
    base: Path, lessons: Lessons, data: Path, out: Path, config: Config, effort: Effort
) -> Engine:
    recipe, teacher = recipe_of(base), Engine.load(base, profile="full", config=config)
    old = mix.draw(recipe.scout.sources, data, recipe.seed, 0)
    new, aside = (
        weighed(Outcomes.of(teacher, rows, load_ladder(config)), old)
        for rows in (merge_repeats(lessons.train), lessons.calibration)
    )
    _teach_scout(teacher, recipe, new, old, out)
    _teach_members(teacher, recipe, new, old, out, effort)
    # Counted afresh, so that erased or expired text is in no later memory.
    corpus = corpora.load(recipe.statistics, data, "train")
    counting.count(corpus, lessons.train, everyday=old).save(out / STATISTICS)
    copy_companions(base, out)
    named, before = recipe.model_copy(update={"name": "retrained"}), teacher.bundle
    del teacher  # The candidate's members are loaded next.
    engine = finish(named, out, [*calibration_rows(recipe, data), *aside], config, before)
    # The copied tagger and safeguard too, so that damage to any file keeps the bundle from going live.
    checksums = {path.name: checksum(path) for path in sorted(out.glob("*.safetensors"))}
    manifest = engine.bundle.manifest
    sealed = manifest.model_copy(update={"checksums": checksums | manifest.checksums})
    (out / MANIFEST).write_text(sealed.model_dump_json(indent=2) + "\n")
    return engine


def _teach_scout(base: Engine, recipe: Recipe, new: list[Row], old: list[Row], out: Path) -> None:
    chosen = random.Random(recipe.seed).sample(old, min(_SCOUT_REPLAY, len(old)))
    held = answered(chosen, lambda texts: base.bundle.scout.logits([*map(words_of, texts)]))
    stressed = [replace(row, weight=row.weight * _SCOUT_WEIGHT) for row in new]
    scout = recipe.scout.model_copy(update={"iterations": 30, "l2": recipe.scout.l2 * 3})
    train_scout(scout, held + stressed, out / SCOUT, start_from=base.bundle.folder / SCOUT)


def _teach_members(
    base: Engine, recipe: Recipe, new: list[Row], old: list[Row], out: Path, effort: Effort
) -> None:
    from chatref.training.finetune import finetune

    replay = Replay(old, base.bundle.scout, recipe.seed)
    for member, teacher in zip((member.stages[-1] for member in recipe.members), base.members, strict=True):
        english = member.english_rows_only
        readable = [row for row in new if not english or mix.may_be_english(row)]
        epochs = [
            readable + replay.draw(effort.replay * len(new), teacher.logits, english=english)
            for _ in range(effort.epochs)
        ]
        # Focal loss would not rest at the teacher's answers.
        gentle = {"learning_rate": member.learning_rate * _LEARNING_RATE_SHARE, "focal_gamma": 0}
        name = teacher.spec.file
        start = base.bundle.folder / name
        finetune(member.model_copy(update=gentle), epochs, out / name, seed=recipe.seed, start_from=start)
