"""YAML files read into validated models, with errors that name the file, the key and the reason."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from chatref.engine.errors import ChatrefError

T = TypeVar("T")

PACKAGE_ROOT = Path(__file__).parent.parent


class Strict(BaseModel):
    """A frozen model that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except OSError as error:
        raise ChatrefError(f"{path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise ChatrefError(f"{path}: not valid YAML: {error}") from error


def validate(model: type[T], data: object, source: object, prefix: str = "") -> T:
    try:
        return TypeAdapter(model).validate_python(data)
    except ValidationError as error:
        lines = []
        for problem in error.errors()[:10]:
            key = ".".join(str(part) for part in (prefix, *problem["loc"]) if part != "")
            reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
            lines.append(f"{source}: {key or 'top level'}: {reason}")
        raise ChatrefError("\n".join(lines)) from error


def load_yaml(model: type[T], path: Path) -> T:
    return validate(model, read_yaml(path), path)
