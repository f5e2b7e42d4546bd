"""`chatref serve`."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from chatref.cli import options
from chatref.engine.errors import ChatrefError

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Anything but loopback needs CHATREF_ENGINE_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster to join. Default: start a local Ray.")
    ] = None,
    replicas: Annotated[int, typer.Option(min=1, help="Copies of the engine.")] = 1,
    max_replicas: Annotated[
        int | None, typer.Option(min=1, help="Let Ray add copies under load, up to this.")
    ] = None,
    cpus: Annotated[float, typer.Option(min=0.1, help="Cores for each replica.")] = 1,
    gpus: Annotated[float, typer.Option(min=0, max=1, help="The share of a GPU for each replica.")] = 0,
    profile: options.Profile = None,
    model: Annotated[
        Path | None, typer.Option(help="A bundle folder. Default: follow the live bundle.")
    ] = None,
) -> None:
    """Run the engine as a service, for bots whose engine.url points at it."""
    from chatref.cli.serve import cluster
    from chatref.cli.serve.options import Options
    from chatref.cli.serve.parcel import Watcher
    from chatref.engine.config import Config
    from chatref.engine.settings import EngineSettings
    from chatref.engine.wire import read_token

    chosen = Options(host, port, address, replicas, max_replicas, cpus, gpus, read_token())
    if not (find_spec("ray") and find_spec("starlette")):
        raise ChatrefError("`chatref serve` needs Ray. In Chatref's folder, run: pip install '.[serve]'")
    config = Config.load()
    settings = config.section("engine", EngineSettings)
    engine = {
        "url": None,  # The bot's own file may be given, and its address is this service.
        "profile": profile or settings.profile,
        "threads": settings.threads or math.ceil(cpus),
        "device": "cpu" if settings.device == "auto" and not gpus else settings.device,
    }
    config = config.override({"engine": engine})
    cluster.run(config, chosen, Watcher(config, model))
