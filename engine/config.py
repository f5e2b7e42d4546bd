"""The shipped config.yml with the operator's file laid over it. Each package validates its own sections."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path

from chatref.engine.documents import PACKAGE_ROOT, read_yaml, validate
from chatref.engine.errors import ChatrefError

T = TypeVar("T")

DEFAULTS = PACKAGE_ROOT / "config.yml"


@dataclass(frozen=True)
class Config:
    values: Mapping[str, Any]
    source: Path

    @classmethod
    def load(cls, path: str | Path | None = None) -> "Config":
        """Read `path`, or else the file that CHATREF_CONFIG names, over the defaults."""
        defaults = cls(validate(dict[str, Any], read_yaml(DEFAULTS), DEFAULTS), DEFAULTS)
        path = path or os.environ.get("CHATREF_CONFIG")
        if not path:
            return defaults
        overrides = validate(dict[str, Any], read_yaml(Path(path)) or {}, path)
        return cls(defaults.values, Path(path)).override(overrides)

    def override(self, overrides: Mapping[str, Any]) -> "Config":
        for key in overrides.keys() - self.values.keys():
            raise ChatrefError(f"{self.source}: {key}: unknown key")
        return Config(_merge(self.values, overrides), self.source)

    def section(self, key: str, model: type[T]) -> T:
        return validate(model, self.values.get(key), self.source, key)

    @property
    def data_dir(self) -> Path:
        """The one folder that holds all state. It may not exist yet."""
        chosen = os.environ.get("CHATREF_DATA") or self.section("data_dir", str)
        return Path(chosen).expanduser() if chosen else user_data_path("chatref", appauthor=False)


def _merge(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overrides.items():
        if isinstance(base.get(key), Mapping) and (value is None or isinstance(value, Mapping)):
            # A heading whose keys are all commented out reads as None, and changes nothing.
            merged[key] = _merge(base[key], value or {})
        else:
            merged[key] = value
    return merged
