"""People's CSV, TSV and text files, read as a stream and written safely."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import LABELS, Label

MAX_LINE_LENGTH = 1_000_000
HEADER_LINES = 30  # The header may stand under a title, but no further down than this.
SEPARATORS = ",;\t|"

_ONE_COLUMN = "\0"  # No line holds it, so commas in a one-column table stay part of the cell.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


class MissingColumnsError(ChatrefError):
    """No row near the top of the file names the columns that are needed."""


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    titles: list[str]
    columns: dict[str, int]


def read_lines(source: Path | bytes, name: str | None = None) -> Iterator[str]:
    """The lines of a UTF-8 file, with their endings."""
    name = _name_of(source, name)
    advice = "Save it again as UTF-8 (in a spreadsheet, as 'CSV UTF-8')."
    try:
        raw = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
        with io.TextIOWrapper(raw, encoding="utf-8-sig", newline="") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if "\0" in line:
                    raise ChatrefError(f"{name}, line {number}: a NUL byte, so not UTF-8 text. {advice}")
                if len(line) > MAX_LINE_LENGTH:
                    raise ChatrefError(f"{name}, line {number}: longer than {MAX_LINE_LENGTH:,} characters.")
                yield line
    except UnicodeDecodeError as error:
        raise ChatrefError(f"{name}: not UTF-8 text. {advice}") from error
    except OSError as error:
        raise ChatrefError(f"{name}: {error.strerror}") from error


def read_table(
    source: Path | bytes,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    name: str | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield (line number, cells) for each row that is not empty.

    The cells are trimmed and keyed by the names in `required` and `optional`; an optional column that the
    file lacks reads as "". `aliases` gives a column's other titles, best first. `name` is for errors.
    """
    return parse_table(
        read_lines(source, name),
        required=required,
        optional=optional,
        aliases=aliases,
        name=_name_of(source, name),
    )


def parse_table(
    lines: Iterator[str],
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    name: str,
) -> Iterator[tuple[int, dict[str, str]]]:
    """`read_table`, over lines from `read_lines`."""
    titles = {
        column: [_fold(title) for title in (column, *(aliases or {}).get(column, ()))]
        for column in (*required, *optional)
    }
    top = list(islice(lines, HEADER_LINES))
    header = _find_header(top, titles, required, name)
    width = len(header.titles)
    for number, cells in _records(chain(top[header.line :], lines), header, name):
        if not any(cells) or cells == ["```"] or (width > 1 and _repeats(cells, header)):
            continue
        if any(cells[width:]):
            raise ChatrefError(
                f"{name}, line {number}: {len(cells)} cells under a header of {width}. "
                f"Put double quotes around a cell that holds {header.separator!r}."
            )
        cells += [""] * (width - len(cells))
        yield number, dict.fromkeys(titles, "") | {key: cells[at] for key, at in header.columns.items()}


def parse_label(cell: str) -> Label:
    """The class that a cell names: `hate`, `Hate & Harassment` or GameTox's `3`, in any letter case."""
    label = _LABELS.get(_fold(cell))
    if number := re.fullmatch(r"\s*([0-5])(?:[.,]0+)?\s*", cell):
        label = LABELS[int(number[1])]
    if label is None:
        raise ChatrefError(f"{cell[:60]!r} is not a class. Use one of {', '.join(LABELS)}, or 0 to 5.")
    return label


def safe_cell(text: str) -> str:
    """`text` as a cell that no spreadsheet runs as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def plain_cell(cell: str) -> str:
    """Undo `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _name_of(source: Path | bytes, name: str | None) -> str:
    return name or ("The file" if isinstance(source, bytes) else str(source))


def _fold(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold().replace("&", "and"))


_LABELS = {_fold(name): label for label in LABELS for name in (label.value, label.display)} | {
    "insultsandflaming": Label.INSULT,
    "otheroffensivetexts": Label.OFFENSIVE,
}


def _find_header(
    top: Sequence[str], titles: Mapping[str, Sequence[str]], required: Sequence[str], name: str
) -> _Header:
    """Of the rows that name every required column, the first that names the most columns."""
    candidates = []
    for number, line in enumerate(top, 1):
        for separator in [mark for mark in SEPARATORS if mark in line] or [_ONE_COLUMN]:
            try:
                cells = [_fold(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
            except csv.Error:
                continue
            found = {key: [title for title in names if title in cells] for key, names in titles.items()}
            columns = {key: cells.index(present[0]) for key, present in found.items() if present}
            candidates.append(_Header(number, separator, cells, columns))
    if not any(line.strip() for line in top):
        raise ChatrefError(f"{name}: the file is empty.")
    header = max(
        candidates, key=lambda row: (row.columns.keys() >= set(required), len(row.columns)), default=None
    )
    missing = [key for key in required if header is None or key not in header.columns]
    if header is None or missing:
        wanted = " and ".join(f"{key!r}" for key in missing)
        raise MissingColumnsError(
            f"{name}: no {wanted} column. The file needs a header row that names {', '.join(required)}, "
            "with commas, semicolons or tabs between the columns."
        )
    for key, at in header.columns.items():
        if header.titles.count(header.titles[at]) > 1:
            raise ChatrefError(f"{name}, line {header.line}: two {key!r} columns. Remove or rename one.")
    return header


def _repeats(cells: Sequence[str], header: _Header) -> bool:
    """Whether the row is the header again, as in files that were joined."""
    return len(cells) == len(header.titles) and all(
        _fold(cell) == title for cell, title in zip(cells, header.titles, strict=True)
    )


def _records(lines: Iterator[str], header: _Header, name: str) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        line = returned.popleft() if returned else next(lines, "")
        if line:
            taken.append(line)
        return line

    number = header.line + 1
    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if header.separator not in ("\t", _ONE_COLUMN):
                raise ChatrefError(f"{name}, line {number}: {_explain(error)}") from error
            # These files are often written without quoting, and then a quotation mark is only text.
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split(header.separator)
        if cells is None:
            return
        yield number, [cell.strip() for cell in cells]
        number += len(taken)


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell has over {csv.field_size_limit():,} characters, or its quotation mark is never closed."
        )
    return 'a quoted cell does not end at its closing quotation mark. Inside such a cell, write " as "".'
