"""`chatref retrain` and `chatref model`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from chatref.cli import options
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

app = typer.Typer()
model = typer.Typer()
app.add_typer(model, name="model")

_FOLLOWED = "A running bot follows within a minute."


@app.command()
def retrain(
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More labels: a CSV with text and label columns.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would happen.")] = False,
    data: options.Data = None,
) -> None:
    """Train a candidate on the kept labels, and promote it if it passes the gate. Exits 1 if it is refused."""
    from chatref.cli.retraining.round import Plan
    from chatref.engine import journal

    config = Config.load()
    plan = Plan.make(config, datetime.now(UTC), labels, data)
    typer.echo("\n".join(plan.material.notes))
    if dry_run:
        typer.echo("\n".join(plan.forecast()))
        return
    ended = plan.run()
    journal.record(config, ended)
    if ended.ending in ("failed", "skipped", "no labels"):
        raise ChatrefError(" ".join(ended.result))
    typer.echo("\n".join(ended.result))
    if ended.ending == "refused":
        raise typer.Exit(1)


@model.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """List the model's versions and the last retraining round, approve a candidate, or roll back."""
    from chatref.engine import journal, promotion

    if context.invoked_subcommand is None:
        config = Config.load()
        typer.echo("\n".join(promotion.describe(config)))
        if last := journal.last_round(config):
            typer.echo("\n".join(["", f"Last round, {last.at:%Y-%m-%d %H:%M} UTC:", *last.lines]))


@model.command()
def approve() -> None:
    """Promote the candidate that passed the gate and is waiting."""
    from chatref.engine import promotion

    typer.echo(f"{promotion.promote(Config.load())} is now live. {_FOLLOWED}")


@model.command()
def rollback() -> None:
    """Go back to the model that was live before this one."""
    from chatref.engine import promotion

    typer.echo(f"{promotion.roll_back(Config.load())} is now live. {_FOLLOWED}")
