"""Making a retrained bundle live, and taking it back. Running processes follow by themselves."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from chatref.engine import registry
from chatref.engine.bundle import read_manifest
from chatref.engine.config import Config
from chatref.engine.documents import load_yaml
from chatref.engine.errors import ChatrefError
from chatref.engine.rounds import REPORT, Report


def live_version(config: Config) -> str:
    return read_manifest(registry.live_bundle(config)).version


def propose(config: Config, version: str) -> None:
    """Let a candidate wait for approval, in the place of any that waited before."""
    with _changing(config) as roster:
        registry.set_promotions(config, list(roster.promoted), waiting=version)


def promote(config: Config, version: str | None = None) -> str:
    """By default the candidate that waits. Returns its version."""
    with _changing(config) as roster:
        if not (version := version or roster.waiting):
            raise ChatrefError("No model is waiting for approval.")
        folder = registry.models_folder(config) / version
        if fault := registry.damage(folder):
            raise ChatrefError(f"{version} was not promoted, because it is damaged: {fault}")
        report = load_yaml(Report, folder / REPORT)
        if not report.passed or report.live != (live := live_version(config)):
            reason = f"it was compared with {report.live}, not {live}" if report.passed else "it was refused"
            raise ChatrefError(f"{version} was not promoted, because {reason}. Retrain again.")
        registry.set_promotions(config, [*(v for v in roster.promoted if v != version), version])
    return version


def roll_back(config: Config) -> str:
    """Returns the version that is then live. A waiting candidate goes too: its comparison no longer holds."""
    with _changing(config) as roster:
        live = registry.live_bundle(config)
        if live == registry.base_bundle(config):
            raise ChatrefError("No retrained model is live, so there is nothing to roll back.")
        registry.set_promotions(config, list(roster.promoted[: roster.promoted.index(live.name)]))
        return live_version(config)


def retire(config: Config, keep: int) -> set[str]:
    """Forget all but the last `keep` whole promotions. Returns the versions that are still wanted."""
    with _changing(config) as roster:
        whole = [v for v in roster.promoted if not registry.damage(registry.models_folder(config) / v)]
        oldest = roster.promoted.index(whole[-keep]) if len(whole) > keep else 0
        if oldest:
            registry.set_promotions(config, list(roster.promoted[oldest:]), roster.waiting)
        return {*roster.promoted[oldest:], *([roster.waiting] if roster.waiting else [])}


def describe(config: Config) -> list[str]:
    """A line for each bundle, newest first, with its scores on the rows set aside for calibration."""
    roster, live, models = (
        registry.roster(config),
        registry.live_bundle(config),
        registry.models_folder(config),
    )
    listed = [(models / roster.waiting, "waiting for approval")] if roster.waiting else []
    listed += [(models / version, "earlier") for version in reversed(roster.promoted)]
    lines = []
    for folder, role in (*listed, (registry.base_bundle(config), "base")):
        if registry.damage(folder):
            lines.append(f"{folder.name} (damaged, so not used)")
            continue
        manifest = read_manifest(folder)
        scores = ", ".join(f"{name.replace('_', ' ')} {value:.1%}" for name, value in manifest.scores.items())
        lines.append(f"{manifest.version} ({'live' if folder == live else role}): {scores}")
    return lines


@contextmanager
def _changing(config: Config) -> Iterator[registry.Roster]:
    models = registry.models_folder(config)
    try:
        models.mkdir(parents=True, exist_ok=True)
        with FileLock(models / "live.lock"):
            yield registry.roster(config)
    except OSError as error:
        raise ChatrefError(f"The live model is unchanged: {error}") from error
