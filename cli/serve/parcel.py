"""A bundle and the operator's lexicons as one value, for replicas that share no disk with the command."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.registry import live_bundle
from chatref.engine.request import Request
from chatref.engine.settings import EngineSettings
from chatref.engine.verdict import Profile, Verdict


@dataclass(frozen=True)
class Parcel:
    key: str
    files: Mapping[str, bytes]  # Under bundle/ and lexicons/.


class Watcher:
    """Packs the live bundle whenever it is another one than last time."""

    def __init__(self, config: Config, model: Path | None = None) -> None:
        self._config = config
        self._model = model
        self._seen = ""

    def changed(self) -> Parcel | None:
        """A bundle that does not load raises ChatrefError, once, and so never reaches a replica."""
        bundle = self._model or live_bundle(self._config)
        paths = {f"bundle/{path.relative_to(bundle).as_posix()}": path for path in bundle.rglob("*")}
        if lexicons := self._config.section("engine", EngineSettings).lexicons:
            paths |= {
                f"lexicons/{path.relative_to(lexicons).as_posix()}": path for path in lexicons.glob("*/*.yml")
            }
        try:
            stats = {name: path.stat() for name, path in sorted(paths.items()) if path.is_file()}
            stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
            key = hashlib.sha256(repr((bundle, stamps)).encode()).hexdigest()
            if key == self._seen:
                return None
            parcel = Parcel(key, {name: paths[name].read_bytes() for name in stats})
        except OSError as error:
            raise ChatrefError(f"{error.filename}: {error.strerror}") from error
        self._seen = key
        Engine.load(bundle, profile="lite", config=self._config)
        return parcel


class Unpacked:
    """A `Judge` on a parcel. Its files last as long as it does, so a batch outlives a swap."""

    def __init__(self, parcel: Parcel, config: Config) -> None:
        self._folder = TemporaryDirectory(prefix="chatref-")
        folder = Path(self._folder.name)
        for name, data in parcel.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        lexicons = folder / "lexicons"
        config = config.override({"engine": {"lexicons": lexicons if lexicons.exists() else None}})
        self._engine = Engine.load(folder / "bundle", config=config)
        self._engine.judge([Request("ready", thorough=True)])  # A bundle that cannot judge fails here.

    @property
    def version(self) -> str:
        return self._engine.version

    @property
    def profile(self) -> Profile:
        return self._engine.profile

    def judge(self, requests: Sequence[Request]) -> list[Verdict]:
        return self._engine.judge(requests)
