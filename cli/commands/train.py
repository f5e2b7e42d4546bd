"""`chatref train` and `chatref calibrate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from chatref.cli import options
from chatref.engine.config import Config
from chatref.engine.documents import load_yaml, validate

app = typer.Typer()


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A YAML file, or a shipped recipe's name such as `default`.")],
    data: Annotated[Path | None, typer.Option(help="The corpora folder, or a reclaim recipe's CSV.")] = None,
    out: Annotated[Path | None, typer.Option(help="Where the model goes. Default: runs/RECIPE.")] = None,
) -> None:
    """Train a model. Run the same command again to resume."""
    from chatref.training.fetch import default_folder
    from chatref.training.recipe import Recipe, find_recipe

    config = Config.load()
    path = find_recipe(recipe)
    data, out = data or default_folder(config), out or Path("runs") / path.stem
    document = load_yaml(dict[str, Any], path)
    if document.get("kind") == "tagger":
        from chatref.training import tagger

        tagger.train(path, data, out)
    elif document.get("kind") == "reclaim":
        from chatref.training import reclaim

        reclaim.train(path, data, out)
    else:
        from chatref.training.build import train_bundle

        train_bundle(validate(Recipe, document, path), data, out, config)
    typer.echo(f"Wrote {out}. Measure it with: chatref evaluate --model {out}", err=True)


@app.command()
def calibrate(
    bundle: Annotated[Path, typer.Argument(help="A bundle folder.")], data: options.Data = None
) -> None:
    """Fit a bundle's probabilities and thresholds again, after a rule or the quantisation has changed."""
    from chatref.training.build import calibration_rows, finish, recipe_of
    from chatref.training.fetch import default_folder

    config = Config.load()
    recipe = recipe_of(bundle)
    engine = finish(recipe, bundle, calibration_rows(recipe, data or default_folder(config)), config)
    typer.echo(f"{bundle} is now {engine.version}.", err=True)
