"""`chatref data`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
data = typer.Typer(no_args_is_help=True, help="The public data sets that training and evaluation use.")
app.add_typer(data, name="data")


@data.command()
def fetch(
    sets: Annotated[list[str] | None, typer.Argument(metavar="[SET]...", help="Default: every set.")] = None,
    folder: Annotated[
        Path | None, typer.Option("--data", help="Where to put them. Default: corpora/ in the data folder.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(help="A server to use in place of GitHub's raw files.")
    ] = None,
) -> None:
    """Download the data sets and verify their checksums. Much of their text is abusive."""
    from chatref.engine.config import Config
    from chatref.training import fetch as downloads

    folder = folder or downloads.default_folder(Config.load())
    fetched = downloads.fetch(folder, sets or None, base_url=mirror or downloads.BASE_URL)
    present = len(downloads.sources(sets or None)) - len(fetched)
    typer.echo(f"{folder}: {len(fetched)} files downloaded, {present} already there, all verified.")
