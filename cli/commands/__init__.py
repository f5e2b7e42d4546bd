"""One module for each command. Each has a `typer.Typer` named `app`, which `cli.main` mounts."""
