"""The labels that a round may learn from, and why the others wait."""

import asyncio
import shutil
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import ValidationError

from chatref.bot.settings import BotSettings, RetrainingSettings
from chatref.bot.store.database import Database, database_url
from chatref.bot.store.labels import ConfirmedLabel, LabelStore
from chatref.cli.retraining.shares import cap
from chatref.engine.bundle import checksum
from chatref.engine.cleaning import digest
from chatref.engine.config import Config
from chatref.engine.documents import Strict
from chatref.engine.errors import ChatrefError
from chatref.engine.registry import models_folder, replace_file
from chatref.training.corpora import read_labelled
from chatref.training.rows import Row, allow

_SUFFIXES = (".csv", ".tsv")
_TRIED = "tried.json"


class _Tried(Strict):
    """The labels of the last round that reached the gate, as checksums too short to identify a text."""

    marks: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Material:
    rows: list[Row]
    new: int  # Distinct labels that the last round did not have.
    waiting: int
    notes: tuple[str, ...]

    def mark_tried(self, config: Config) -> None:
        replace_file(models_folder(config) / _TRIED, _Tried(marks=_marks(self.rows)))


def imports_folder(config: Config) -> Path:
    return config.data_dir / "labels"


def gather(config: Config, now: datetime, extra: Path | None = None) -> Material:
    settings = config.section("retraining", RetrainingSettings)
    stored = asyncio.run(_stored(config, now))
    permitted = stored if settings.discord_permission else []
    listed = [label for label in permitted if label.guild_id in settings.guilds]
    used = cap(listed, settings)
    imported = _imported(config, extra)
    rows = [*imported, *(Row(label.text, allow(label.label)) for label in used)]
    new = len(_marks(rows) - _tried(config))
    reasons = {
        "Discord's Developer Policy forbids training on messages without Discord's permission, and "
        "retraining.discord_permission does not confirm that you have it": len(stored) - len(permitted),
        "their servers are not in retraining.guilds": len(permitted) - len(listed),
        "they are over one server's or one moderator's share": len(listed) - len(used),
    }
    notes = (
        f"Labels to learn from: {len(used):,} from Discord and {len(imported):,} imported; {new:,} new.",
        *(f"Discord labels that wait: {n:,}, because {reason}." for reason, n in reasons.items() if n),
    )
    return Material(rows, new, len(stored) - len(used), notes)


def keep(config: Config, file: Path) -> Path:
    """Every round starts from the base bundle, so later ones need this file too."""
    folder = imports_folder(config)
    if file.resolve().parent == folder.resolve() and file.suffix.lower() in _SUFFIXES:
        return file
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = folder / f"{file.stem.lstrip('.')}-{checksum(file)[:8]}.csv"
        return Path(shutil.copyfile(file, kept.with_suffix(".partial"))).replace(kept)
    except OSError as error:
        raise ChatrefError(f"{file} could not be kept in {folder}: {error.strerror}") from error


async def _stored(config: Config, now: datetime) -> list[ConfirmedLabel]:
    settings = config.section("bot", BotSettings)
    url = database_url(settings.database_url, config.data_dir)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").exists():
        return []
    database = await Database.open(url)
    try:
        labels = await LabelStore(database).all()
    finally:
        await database.close()
    # The sweep that erases expired labels runs only while the bot does.
    oldest = now - timedelta(days=settings.label_retention_days)
    return [label for label in labels if label.decided_at >= oldest]


def _imported(config: Config, extra: Path | None) -> list[Row]:
    """A newer file replaces what older ones say about the same words."""
    found = [p for p in imports_folder(config).glob("[!.]*") if p.suffix.lower() in _SUFFIXES and p.is_file()]
    rows: list[Row] = []
    for path in (*sorted(found, key=lambda p: (p.stat().st_mtime_ns, p)), *([extra] if extra else [])):
        newer = [row for row in read_labelled(path) if row.text]
        if path is extra and not newer:
            raise ChatrefError(f"{path} holds no labelled text.")
        texts = {digest(row.text) for row in newer}
        rows = [row for row in rows if digest(row.text) not in texts] + newer
    return rows


def _marks(rows: Sequence[Row]) -> frozenset[int]:
    return frozenset(zlib.crc32(digest(row.text) + bytes(sorted(row.allowed))) for row in rows)


def _tried(config: Config) -> frozenset[int]:
    try:
        return _Tried.model_validate_json((models_folder(config) / _TRIED).read_bytes()).marks
    except (OSError, ValidationError):
        return frozenset()
