"""`python -m chatref.training.reclaim RECIPE... --data FILE`: compare recipes by cross-validation."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from chatref.engine.errors import ChatrefError
from chatref.training.reclaim import cross_validate


def compare(
    recipes: list[Path],
    data: Annotated[Path, typer.Option(help="A table with text and label columns, or the corpora folder.")],
    folds: Annotated[int, typer.Option(min=2)] = 3,
) -> None:
    """Cross-validate reclaimed-language recipes, on the same folds, split by template."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("chatref").setLevel(logging.INFO)
    try:
        for recipe in recipes:
            Console().print(*cross_validate(recipe, data, folds), sep="\n")
    except ChatrefError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    typer.run(compare)
