"""`chatref augment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chatref.cli import options
from chatref.engine.errors import ChatrefError

if TYPE_CHECKING:
    from chatref.training.augment.generate import Journal
    from chatref.training.augment.plan import Task

app = typer.Typer()


@app.command()
def augment(
    out: Annotated[Path, typer.Option(help="The folder for the results. Give it again to resume.")],
    data: options.Data = None,
    candidates: Annotated[
        list[Path] | None, typer.Option(help="Gate a table of label and text, and ask nobody. Repeatable.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="The seed bundle. Default: the live bundle.")] = None,
    profile: options.Profile = None,
    claude_model: Annotated[str, typer.Option(help="The model that writes.")] = "claude-opus-4-6",
    price: Annotated[
        tuple[float, float] | None, typer.Option(metavar="IN OUT", help="Its dollars for a million tokens.")
    ] = None,
    requests: Annotated[
        int, typer.Option(min=1, max=100, help="Requests of 20 lines for each boundary.")
    ] = 4,
    min_similarity: Annotated[float, typer.Option(min=0, max=1, help="The cosine gate's lower bound.")] = 0.3,
    max_similarity: Annotated[float, typer.Option(min=0, max=1, help="Its upper bound.")] = 0.95,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan and cost; write nothing.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend without asking.")] = False,
) -> None:
    """Add synthetic training lines for the rare classes, written by Claude or taken from a file."""
    from chatref import Engine
    from chatref.engine.claude import KEY_VARIABLE, has_key
    from chatref.engine.config import Config
    from chatref.training.augment import prompts, run
    from chatref.training.augment.candidates import read_candidates
    from chatref.training.augment.generate import Journal
    from chatref.training.fetch import default_folder

    if min_similarity >= max_similarity:
        raise ChatrefError("--min-similarity must be below --max-similarity.")
    if not (candidates or dry_run or has_key() or (out / run.JOURNAL).exists()):
        raise ChatrefError(f"Set {KEY_VARIABLE}, or use --dry-run to see the cost, or --candidates FILE.")
    if {path.resolve() for path in candidates or ()} & {(out / name).resolve() for name in run.FILES}:
        raise ChatrefError("The results would overwrite the candidates. Choose another folder with --out.")
    config = Config.load()
    lines = [line for path in candidates or () for line in read_candidates(path)]
    augmenter = run.Augmenter(data or default_folder(config))
    try:
        if not dry_run:
            out.mkdir(parents=True, exist_ok=True)
        if not candidates:
            pairs = augmenter.confusions(Engine.load(model, profile=profile, config=config))
            for pair, count in pairs.most_common():
                typer.echo(f"Confused in {count:,} set-aside rows: {' and '.join(sorted(pair))}")
            journal = Journal(out / run.JOURNAL)
            tasks = [task for task in augmenter.tasks(pairs, requests) if task.key not in journal.answers]
            price = price or prompts.PRICES.get(claude_model)
            typer.echo(f"{len(tasks)} requests to {claude_model} are left; {len(journal.answers)} are done.")
            typer.echo(f"Estimated at most: {prompts.estimate(tasks).describe(price)}.")
            if dry_run:
                return
            if tasks and (yes or typer.confirm("Send them?", abort=True)):
                _generate(tasks, journal, claude_model, price)
            lines = journal.candidates()
        gated = augmenter.gate(lines, low=min_similarity, high=max_similarity)
        typer.echo(run.counts_table(gated))
        if not dry_run:
            run.write_results(gated, out)
            typer.echo(f"Read {out / run.SAMPLE}, then add {out / run.ACCEPTED} to a recipe's sources.")
    except OSError as error:
        raise ChatrefError(f"{error.filename or out}: {error.strerror}") from error


def _generate(tasks: "list[Task]", journal: "Journal", model: str, price: tuple[float, float] | None) -> None:
    import asyncio

    from chatref.training.augment.generate import generate

    cost = asyncio.run(generate(tasks, journal, model))
    outcomes = [journal.answers[task.key].outcome for task in tasks]
    typer.echo(f"Used: {cost.describe(price)}.")
    typer.echo(f"Refused: {outcomes.count('refused')}. Unreadable: {outcomes.count('malformed')}.")
