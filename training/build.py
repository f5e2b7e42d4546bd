"""From a recipe to a bundle. Each part is skipped if it is already there, so a stopped run resumes."""

import hashlib
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from chatref.engine import reclaim, tagger
from chatref.engine.bundle import (
    CALIBRATION,
    FORMAT_VERSION,
    MANIFEST,
    SCOUT,
    SHIPPED,
    STATISTICS,
    Bundle,
    Manifest,
    MemberSpec,
    checksum,
    read_manifest,
)
from chatref.engine.calibration import Calibration
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.documents import validate
from chatref.engine.errors import ChatrefError
from chatref.engine.policy import load_ladder
from chatref.training import corpora, counting, mix
from chatref.training.calibrate import calibrate
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.recipe import Member, Recipe
from chatref.training.restraint import restrained
from chatref.training.rows import Row
from chatref.training.scouting import train_scout

log = logging.getLogger(__name__)

_STARTED = "recipe.json"


def train_bundle(recipe: Recipe, data: Path, out: Path, config: Config) -> None:
    _claim(out, recipe)
    aside = calibration_rows(recipe, data)
    if not (out / SCOUT).exists():
        log.info("Training the scout")
        train_scout(recipe.scout, mix.draw(recipe.scout.sources, data, recipe.seed, 0), out / SCOUT)
    for member in recipe.members:
        train_member(member, data, out, recipe.seed)
    counting.count(corpora.load(recipe.statistics, data, "train")).save(out / STATISTICS)
    copy_companions(SHIPPED, out)
    finish(recipe, out, aside, config)
    (out / _STARTED).unlink()


def train_member(member: Member, data: Path, out: Path, seed: int) -> Path:
    """Train the stages that are not yet done. Each one's weights take the place of those before."""
    from chatref.training.finetune import finetune

    files = [out / f"{member.name}.{number + 1}.safetensors" for number in range(len(member.then))]
    files.append(out / f"{member.name}.safetensors")
    done = max((number + 1 for number, file in enumerate(files) if file.exists()), default=0)
    for number, stage in list(enumerate(member.stages))[done:]:
        epochs = [
            mix.draw(stage.sources, data, seed + number, epoch, english=member.english_rows_only)
            for epoch in range(stage.epochs)
        ]
        start, blend = (files[number - 1], member.then[number - 1].blend) if number else (None, 0.0)
        finetune(stage, epochs, files[number], seed=seed, start_from=start, blend=blend)
    for file in files[:-1]:
        file.unlink(missing_ok=True)
    return files[-1]


def calibration_rows(recipe: Recipe, data: Path) -> list[Row]:
    rows = [
        row
        for source in recipe.calibration
        for row in mix.sample(corpora.load(source.name, data, "calibration"), source, recipe.seed)
    ]
    if not rows:
        raise ChatrefError("The recipe's calibration sources are too small: no row was set aside.")
    return rows


def copy_companions(source: Path, out: Path) -> None:
    """The tagger and the reclaim safeguard have recipes of their own."""
    for name in (tagger.FILE_NAME, reclaim.FILE_NAME):
        if (source / name).exists() and not (out / name).exists():
            shutil.copyfile(source / name, out / name)


def finish(
    recipe: Recipe, out: Path, aside: Sequence[Row], config: Config, base: Bundle | None = None
) -> Engine:
    """Mine, calibrate and write the manifest. Run it again when a model, a rule or the quantisation changes.

    `base` is the bundle that this one was retrained from.
    """
    if not (out / CALIBRATION).exists():  # An older one stays, so that an interrupted run loses nothing.
        (out / CALIBRATION).write_text(Calibration().model_dump_json())
    _seal(recipe, out, {})
    engine = Engine.load(out, profile="full", config=config)
    earlier = base.calibration if base else None
    calibration, scores = calibrate(engine.bundle, engine.members, engine.settings, aside, earlier)
    statistics = counting.mine(
        engine.bundle.statistics, aside, scores, engine.settings.lim.profanity_precision, engine.lexicons
    )
    statistics.save(out / STATISTICS)
    ladder = load_ladder(config)

    def judged(calibration: Calibration) -> tuple[Engine, Outcomes]:
        bundle = replace(engine.bundle, calibration=calibration, statistics=statistics)
        judge = Engine(bundle, engine.members, engine.settings)
        return judge, Outcomes.of(judge, aside, ladder)

    if base and "others_punished" in base.manifest.scores:
        calibration = restrained(*judged(calibration), ladder, base.manifest.scores["others_punished"])
    (out / CALIBRATION).write_text(calibration.model_dump_json(indent=2) + "\n")
    _seal(recipe, out, judged(calibration)[1].summary())
    return Engine(Bundle.load(out), engine.members, engine.settings)


def _claim(out: Path, recipe: Recipe) -> None:
    """Refuse a folder whose files are not this recipe's: they would be taken for finished parts."""
    started, wanted = out / _STARTED, recipe.model_dump_json(indent=2)
    if started.exists() and started.read_text() == wanted:
        return
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ChatrefError(f"{out} is not empty, nor an unfinished run of this recipe. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    started.write_text(wanted)


def _seal(recipe: Recipe, out: Path, scores: Mapping[str, float]) -> None:
    first, second = (
        MemberSpec(
            name=member.name,
            backbone=str(Path(member.backbone).resolve())
            if Path(member.backbone).is_dir()
            else member.backbone,
            multilingual=member.multilingual,
            lora_scale=member.lora.alpha / member.lora.rank if member.lora else 0,
        )
        for member in recipe.members
    )
    checksums = {
        name: checksum(out / name) for name in (first.file, second.file, SCOUT, STATISTICS, CALIBRATION)
    }
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        version=f"{recipe.name}-{hashlib.sha256(repr(checksums).encode()).hexdigest()[:8]}",
        members=(first, second),
        sources=tuple(Path(name).name for name in recipe.source_names),
        recipe=recipe.model_dump(mode="json", exclude_defaults=True),
        scores=dict(scores),
        checksums=checksums,
    )
    (out / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")


def recipe_of(bundle: Path) -> Recipe:
    return validate(Recipe, read_manifest(bundle).recipe, bundle / MANIFEST, "recipe")
