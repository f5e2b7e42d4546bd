"""The `chatref` command. Modules import what is heavy inside their commands, so that it starts quickly."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from chatref.engine.errors import ChatrefError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def options(
    config: Annotated[
        Path | None, typer.Option(help="Your settings, laid over the defaults.", envvar="CHATREF_CONFIG")
    ] = None,
) -> None:
    """Discord moderation that knows game talk from abuse."""
    if config:
        # Through the environment, the extension and retraining's subprocess read the same file.
        os.environ["CHATREF_CONFIG"] = str(config.resolve())


def _register() -> None:
    import importlib
    import pkgutil

    from chatref.cli import commands

    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)


_register()


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("chatref").setLevel(logging.INFO)
    try:
        app()
    except ChatrefError as error:
        Console(stderr=True).print(f"Error: {error}", markup=False, highlight=False, soft_wrap=True)
        raise SystemExit(2) from None
