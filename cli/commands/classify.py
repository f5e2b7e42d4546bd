"""`chatref classify`."""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from chatref.cli import options
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.policy import first_action, load_ladder

app = typer.Typer()

_BATCH = 256


@app.command()
def classify(
    texts: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", help="Messages to judge.")] = None,
    file: Annotated[Path | None, typer.Option(help="A UTF-8 file with one message a line.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a message.")] = False,
    game: options.Games = None,
    term: options.Terms = None,
    profile: options.Profile = None,
    model: options.Model = None,
    tags: Annotated[bool, typer.Option("--tags", help="Add each word's role.")] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Run every stage, with no early exit.")
    ] = False,
) -> None:
    """Judge messages. With no TEXT and no --file, read one message a line from standard input."""
    from chatref.cli.verdicts import show

    config = Config.load()
    ladder = load_ladder(config)
    messages: Iterable[str] = texts or []
    if file:
        messages = [*messages, *_read(file)]
    elif not texts:
        messages = _lines(sys.stdin.buffer, "Standard input")
    engine = Engine.load(model, profile=profile, config=config)
    engine.lexicons.check_games(name.lower() for name in game or ())
    size = 1 if not texts and not file and sys.stdin.isatty() else _BATCH
    remaining = iter(messages)
    while batch := list(islice(remaining, size)):
        verdicts = engine.classify_many(
            batch, games=game or (), terms=term or (), tags=tags, thorough=thorough
        )
        for text, verdict in zip(batch, verdicts, strict=True):
            action = first_action(verdict, ladder)
            if as_json:
                fields = {"text": text, **verdict.to_dict(), "action": action}
                if not tags:
                    del fields["tags"]
                print(json.dumps(fields))
            else:
                show(text, verdict, action, tags=tags)
        sys.stdout.flush()


def _read(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            return list(_lines(file, str(path)))
    except OSError as error:
        raise ChatrefError(f"{path}: {error.strerror}") from error


def _lines(lines: Iterable[bytes], name: str) -> Iterator[str]:
    """Blank lines are messages too, so that the output lines up with the input."""
    for number, line in enumerate(lines, 1):
        try:
            yield line.decode("utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError as error:
            raise ChatrefError(f"{name}, line {number}: this is not UTF-8 text. Save it as UTF-8.") from error
