"""`chatref db`."""

from pathlib import Path
from typing import Annotated

import typer

from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

app = typer.Typer()
db = typer.Typer(no_args_is_help=True, help="Back up the SQLite database, or move it to PostgreSQL.")
app.add_typer(db, name="db")


@db.command()
def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Copy the SQLite database to a file. The bot may be running."""
    from chatref.bot.store.copies import back_up

    back_up(_sqlite_file("Back it up with pg_dump."), file)
    typer.echo(f"Wrote {file} ({file.stat().st_size:,} bytes).")


@db.command()
def copy(
    url: Annotated[str, typer.Argument(help="postgresql://USER@HOST/NAME; the password is in PGPASSWORD.")],
    source: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A SQLite file. Default: the bot's own.")
    ] = None,
) -> None:
    """Copy the whole SQLite database into an empty PostgreSQL one. The file is left as it is."""
    import asyncio

    from chatref.bot.store.copies import copy_into
    from chatref.bot.store.database import database_url

    try:
        target = database_url(url, Path())
    except ChatrefError:
        raise ChatrefError("The target must be a URL such as postgresql://chatref@host/chatref.") from None
    counts = asyncio.run(copy_into(source or _sqlite_file("Name the SQLite file with --source."), target))
    typer.echo("Copied " + ", ".join(f"{count:,} {name}" for name, count in counts.items()) + ".")
    typer.echo("Set bot.database_url to the new database before you start the bot.")


def _sqlite_file(advice: str) -> Path:
    from chatref.bot.settings import BotSettings
    from chatref.bot.store.database import database_url

    config = Config.load()
    url = database_url(config.section("bot", BotSettings).database_url, config.data_dir)
    if url.get_backend_name() != "sqlite":
        raise ChatrefError(f"bot.database_url names a PostgreSQL database. {advice}")
    return Path(url.database or "")
