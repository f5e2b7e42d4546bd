"""The operator's sections of config.yml, and what each guild chooses from Discord."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StrictBool,
    field_validator,
    model_validator,
)

from chatref.bot import cron
from chatref.engine.documents import Strict
from chatref.engine.labels import LABELS, Label
from chatref.engine.request import Sensitivity

Mode = Literal["shadow", "enforce", "paused"]

OFFENCES = LABELS[1:]


class BotSettings(Strict):
    database_url: str
    retention_days: PositiveInt
    label_retention_days: PositiveInt
    leave_grace_days: NonNegativeInt
    review_days: PositiveInt
    incident_seconds: PositiveInt
    punishments_per_minute: NonNegativeInt
    notices_per_minute: NonNegativeInt
    reports_per_hour: PositiveInt
    batch_size: PositiveInt
    queue_size: PositiveInt
    overflow_size: PositiveInt
    drain_seconds: NonNegativeInt
    shard_count: PositiveInt | None
    shard_ids: tuple[NonNegativeInt, ...] | None

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if (ids := self.shard_ids) is not None:
            if self.shard_count is None:
                raise ValueError("shard_ids needs shard_count")
            if not ids or len(set(ids)) < len(ids) or max(ids) >= self.shard_count:
                raise ValueError(f"shard_ids must be distinct numbers from 0 to {self.shard_count - 1}")
        return self


class RetrainingSettings(Strict):
    schedule: str | None
    min_new_labels: PositiveInt
    promotion: Literal["automatic", "approved"]
    discord_permission: StrictBool
    guilds: tuple[PositiveInt, ...]
    guild_share: Annotated[float, Field(gt=0, le=1)]
    moderator_share: Annotated[float, Field(gt=0, le=1)]
    uncapped_labels: NonNegativeInt
    keep_bundles: PositiveInt
    epochs: PositiveInt
    replay: PositiveFloat

    @field_validator("schedule")
    @classmethod
    def _check_schedule(cls, line: str | None) -> str | None:
        if line and cron.next_after(line, datetime.now(UTC)) is None:
            raise ValueError("that day never comes")
        return line


class MonitoringSettings(Strict):
    host: Annotated[str, Field(min_length=1)]
    port: Annotated[int, Field(ge=0, le=65_535)] | None


class GuildSettings(BaseModel):
    """Stored as JSON, so fields are only ever added, with a default."""

    model_config = ConfigDict(frozen=True)

    review_channel: int | None = None
    moderator_roles: tuple[int, ...] = ()
    games: tuple[str, ...] = ()
    contact: str = ""  # How a banned member reaches the moderators.
    modes: dict[Label, Mode] = {}
    ladder: dict[str, Any] = {}  # The keys of config.yml's `ladder` that this guild has changed.
    sensitivity: Sensitivity = "normal"
    reclaimed: Literal["review", "allow"] = "review"
    second_opinion: bool = False
    exempt_roles: tuple[int, ...] = ()
    exempt_channels: tuple[int, ...] = ()  # Categories too.

    def mode(self, label: Label) -> Mode:
        return self.modes.get(label, "shadow")

    @property
    def paused(self) -> bool:
        return all(self.mode(label) == "paused" for label in OFFENCES)
