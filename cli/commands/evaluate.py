"""`chatref evaluate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console, RenderableType

from chatref.cli import options
from chatref.engine.bundle import MANIFEST
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.policy import load_ladder
from chatref.engine.verdict import Profile

app = typer.Typer()


@app.command()
def evaluate(
    model: Annotated[
        Path | None, typer.Option(help="A folder that `train` wrote. Default: the live bundle.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="The corpora folder, or a CSV with text and label.")
    ] = None,
    profile: options.Profile = None,
    ablation: Annotated[bool, typer.Option(help="Add the paper's table 4 and each rule's effect.")] = True,
) -> None:
    """Measure a model: the whole suite for a corpora folder, or each class's figures for one CSV."""
    from chatref.training.fetch import default_folder

    config = Config.load()
    data = data or default_folder(config)
    if model and not (model / MANIFEST).exists():
        tables = _companion(model, data)
    else:
        tables = _bundle(model, data, profile, ablation, config)
    console = Console()
    if not console.is_terminal:
        console.width = 160
    for table in tables:
        console.print(table)


def _companion(model: Path, data: Path) -> Iterable[RenderableType]:
    from chatref.training import reclaim, tagger

    owners = [kind for kind in (tagger, reclaim) if kind.owns(model)]
    if not owners:
        raise ChatrefError(f"{model} holds no bundle, tagger or reclaim model.")
    return [table for kind in owners for table in kind.evaluate(model, data)]


def _bundle(
    model: Path | None, data: Path, profile: Profile | None, ablate: bool, config: Config
) -> Iterable[RenderableType]:
    from chatref.training import corpora
    from chatref.training.evaluation.outcomes import Outcomes
    from chatref.training.evaluation.report import class_report, release_report

    ladder = load_ladder(config)
    rows = corpora.read_labelled(data) if data.is_file() else corpora.load("gametox", data, "test")
    if not rows:
        raise ChatrefError(f"{data} holds no rows.")
    engine = Engine.load(model, profile=profile, config=config)
    if data.is_file():
        return class_report(data.name, Outcomes.of(engine, rows, ladder))
    return release_report(engine, ladder, data, ablate=ablate)
