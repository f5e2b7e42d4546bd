"""Download the public data sets that recipes use, each file pinned to a commit and a SHA-256."""

import csv
import hashlib
import io
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from urllib.parse import quote

import httpx2
from filelock import FileLock
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from chatref.engine.config import Config
from chatref.engine.documents import PACKAGE_ROOT, Strict, load_yaml
from chatref.engine.errors import ChatrefError

BASE_URL = "https://raw.githubusercontent.com"
SOURCES = PACKAGE_ROOT / "training" / "sources.json"
MAX_DOWNLOAD_BYTES = 100_000_000


class Derivation(Strict):
    """Keep some columns of a CSV file, in the rows where the CRC-32 of one cell is even."""

    even_crc32_of: str
    columns: tuple[str, ...]

    def apply(self, data: bytes) -> bytes:
        kept = io.StringIO()
        writer = csv.writer(kept, lineterminator="\n")
        writer.writerow(self.columns)
        for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), restval=""):
            if zlib.crc32(row[self.even_crc32_of].encode()) % 2 == 0:
                writer.writerow(row[column] for column in self.columns)
        return kept.getvalue().encode()


class Source(Strict):
    """One file. `sha256` and `size` are those of the file as it is kept, after any derivation."""

    file: str
    repo: str
    commit: str
    path: str
    sha256: str
    size: int
    derived: Derivation | None = None

    @property
    def set(self) -> str:
        return self.file.partition("/")[0]

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


def default_folder(config: Config) -> Path:
    return config.data_dir / "corpora"


def sources(sets: Iterable[str] | None = None) -> list[Source]:
    """The files of the named sets, or of all of them."""
    listed = load_yaml(list[Source], SOURCES)
    known = {source.set for source in listed}
    wanted = known if sets is None else set(sets)
    if unknown := sorted(wanted - known):
        raise ChatrefError(f"There is no data set {unknown[0]!r}. The sets are: {', '.join(sorted(known))}.")
    return [source for source in listed if source.set in wanted]


def fetch(folder: Path, sets: Iterable[str] | None = None, *, base_url: str = BASE_URL) -> list[Path]:
    """Download what is missing from `folder` or differs from its checksum, and return those files.

    One failure does not stop the other files. With nothing missing, the folder is only read.
    """
    wanted = sources(sets)
    try:
        if all(_present(folder, source) for source in wanted):
            return []
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            return _fetch(folder, [source for source in wanted if not _present(folder, source)], base_url)
    except OSError as error:
        raise ChatrefError(f"{error.filename or folder}: {error.strerror}") from error


def _present(folder: Path, source: Source) -> bool:
    path = folder / source.file
    return path.is_file() and source.matches(path.read_bytes())


def _fetch(folder: Path, missing: list[Source], base_url: str) -> list[Path]:
    fetched, failures = [], []
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with (
        httpx2.Client(follow_redirects=True, timeout=30) as client,
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        task = progress.add_task("", total=sum(source.size for source in missing))
        for source in missing:
            progress.update(task, description=source.file)
            url = f"{base_url.rstrip('/')}/{source.repo}/{source.commit}/{quote(source.path)}"
            try:
                data = _verified(source, _download(client, url, partial(progress.advance, task)))
            except (
                httpx2.ConnectError,
                httpx2.ConnectTimeout,
                httpx2.InvalidURL,
                httpx2.UnsupportedProtocol,
            ) as error:
                raise ChatrefError(
                    f"{base_url} cannot be reached ({error}). Finished files are kept."
                ) from error
            except (httpx2.HTTPError, ChatrefError) as error:
                failures.append(f"  {source.file}: {str(error) or 'the download broke off'} ({url})")
            else:
                fetched.append(_store(folder / source.file, data))
    if failures:
        raise ChatrefError("\n".join(["These files were not fetched. Finished files are kept.", *failures]))
    return fetched


def _download(client: httpx2.Client, url: str, advance: Callable[[int], None]) -> bytes:
    data = bytearray()
    with client.stream("GET", url) as response:
        if response.status_code != 200:
            raise ChatrefError(f"the server answered {response.status_code}")
        for chunk in response.iter_bytes():
            data += chunk
            advance(len(chunk))
            if len(data) > MAX_DOWNLOAD_BYTES:
                raise ChatrefError(f"larger than {MAX_DOWNLOAD_BYTES // 1_000_000} MB")
    return bytes(data)


def _verified(source: Source, data: bytes) -> bytes:
    try:
        data = source.derived.apply(data) if source.derived else data
    except (KeyError, UnicodeDecodeError, csv.Error) as error:
        raise ChatrefError(f"not the table that was expected: {error}") from error
    if not source.matches(data):
        raise ChatrefError("its SHA-256 is not the pinned one")
    return data


def _store(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(data)
    if path.is_file():
        path.replace(path.with_name(f"{path.name}.old"))  # It may have been edited on purpose.
    return draft.replace(path)
