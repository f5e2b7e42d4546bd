"""`chatref scan`."""

from pathlib import Path
from typing import Annotated

import typer

from chatref.cli import options

app = typer.Typer()


@app.command()
def scan(
    file: Annotated[
        Path,
        typer.Argument(help="DiscordChatExporter JSON or CSV, a CSV with a text column, or plain lines."),
    ],
    out: Annotated[Path, typer.Option(help="The folder for summary.txt, verdicts.csv and report.html.")],
    game: options.Games = None,
    term: options.Terms = None,
    lexicon: Annotated[
        Path | None, typer.Option(help="A file that `/lexicon import` takes.", exists=True, dir_okay=False)
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="The column that holds the messages.")] = None,
    profile: options.Profile = None,
    model: options.Model = None,
) -> None:
    """See what Chatref would have done to a chat export, before you invite it."""
    from chatref import Engine
    from chatref.cli.scan import run
    from chatref.engine.config import Config
    from chatref.engine.entry_files import MAX_FILE_BYTES, parse_entries
    from chatref.engine.lexicons import Lexicons
    from chatref.engine.request import Entry, GuildContext
    from chatref.engine.settings import EngineSettings

    config = Config.load()
    games = tuple(pack.lower() for pack in game or ())
    Lexicons.load(config.section("engine", EngineSettings).lexicons).check_games(games)
    entries = [Entry(word) for word in term or ()]
    if lexicon:
        with lexicon.open("rb") as stream:
            entries += parse_entries(stream.read(MAX_FILE_BYTES + 1), str(lexicon))
    tally = run.scan(
        file,
        out,
        lambda: Engine.load(model, profile=profile, config=config),
        GuildContext(games, tuple(entries)),
        config,
        text_column,
    )
    typer.echo(f"{tally.summary()}\nOpen {out / run.REPORT} to see the messages and the reasons.")
