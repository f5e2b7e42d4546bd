"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Games = Annotated[list[str] | None, typer.Option("--game", metavar="PACK", help="A game pack; repeatable.")]
Terms = Annotated[list[str] | None, typer.Option("--term", metavar="WORD", help="A game term; repeatable.")]
Profile = Annotated[Literal["full", "lite"] | None, typer.Option(help="Default: engine.profile.")]
Model = Annotated[Path | None, typer.Option(metavar="DIR", help="A bundle folder. Default: the live one.")]
Data = Annotated[
    Path | None, typer.Option(help="The corpora folder. Default: the one that `chatref data fetch` fills.")
]
