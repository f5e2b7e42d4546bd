"""A guild's lexicon as a file: one term a line, a spreadsheet's CSV, or YAML."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Literal, NamedTuple, get_args

import yaml

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.request import Entry, EntryKind
from chatref.engine.tables import (
    HEADER_LINES,
    SEPARATORS,
    parse_label,
    parse_table,
    plain_cell,
    read_lines,
    safe_cell,
)

MAX_FILE_BYTES = 5_000_000
MAX_ENTRIES = 10_000

_MAX_DEPTH = 6
_COLUMNS = ("term", "kind", "class")
_ALIASES = {
    "term": ("terms", "word", "words", "phrase", "phrases", "entry", "name", "text"),
    "kind": ("type",),
    "class": ("label",),
}
_KINDS: dict[str, EntryKind] = {kind: kind for kind in get_args(EntryKind)} | {
    "game term": "game",
    "allowed": "allow",
    "denied": "deny",
}
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Row(NamedTuple):
    line: int
    term: str
    kind: str = ""
    label: str = ""


def parse_entries(data: bytes, filename: str) -> list[Entry]:
    """Every entry of the file, in order and without repeats, or an error that names the first bad line."""
    if len(data) > MAX_FILE_BYTES:
        raise ChatrefError(f"{filename}: larger than {MAX_FILE_BYTES // 1_000_000} MB.")
    suffix = PurePath(filename).suffix.lower()
    lines = list(read_lines(data, filename))
    if suffix in (".yml", ".yaml", ".json"):
        rows = _yaml_rows("".join(lines), filename)
    else:
        rows = _text_rows(lines, filename, spreadsheet=suffix in (".csv", ".tsv"))
    entries: dict[str, tuple[int, Entry]] = {}
    for row in rows:
        try:
            entry = _entry(row)
        except ChatrefError as error:
            raise ChatrefError(f"{filename}, line {row.line}: {error}") from error
        line, first = entries.setdefault(entry.term.casefold(), (row.line, entry))
        if (first.kind, first.label) != (entry.kind, entry.label):
            raise ChatrefError(
                f"{filename}, line {row.line}: {entry.term!r} is also on line {line}, "
                "with another kind or class. Keep one of them."
            )
        if len(entries) > MAX_ENTRIES:
            raise ChatrefError(f"{filename}: more than {MAX_ENTRIES:,} entries.")
    if not entries:
        raise ChatrefError(f"{filename}: the file has no terms.")
    return [entry for _, entry in entries.values()]


def dump_entries(entries: Iterable[Entry], format: Literal["yaml", "csv"]) -> bytes:
    """A file that `parse_entries` reads back."""
    rows = [
        (entry.term, entry.kind, entry.label.value if entry.label and entry.kind == "deny" else "")
        for entry in entries
    ]
    if format == "yaml":
        items = [{key: cell for key, cell in zip(_COLUMNS, row, strict=True) if cell} for row in rows]
        dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
        text: str = yaml.dump(
            {"entries": items},
            None,
            dumper,
            allow_unicode=True,
            sort_keys=False,
            default_flow_style=None,
            width=2_000,
        )
        return text.encode()
    stream = io.StringIO()
    csv.writer(stream).writerows([_COLUMNS, *([safe_cell(cell) for cell in row] for row in rows)])
    return stream.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark.


def _entry(row: _Row) -> Entry:
    label = parse_label(row.label) if row.label else None
    # With a class and no kind, the class says which is meant.
    implied = "game" if label is None else "allow" if label is Label.NON_TOXIC else "deny"
    kind = _KINDS.get(" ".join(row.kind.casefold().split()) or implied)
    if kind is None:
        raise ChatrefError(f"the kind {row.kind[:60]!r} is not one of game, allow, deny.")
    if kind != "deny" and implied == "deny":
        raise ChatrefError(f"only a deny entry has a class, and this one's kind is {kind}.")
    return Entry(" ".join(row.term.split()), kind, label if kind == "deny" else None)


def _text_rows(lines: list[str], name: str, *, spreadsheet: bool) -> Iterator[_Row]:
    if _has_header(lines, spreadsheet=spreadsheet):
        table = parse_table(
            iter(lines), required=_COLUMNS[:1], optional=_COLUMNS[1:], aliases=_ALIASES, name=name
        )
        for number, cells in table:
            yield _Row(number, plain_cell(cells["term"]), cells["kind"], cells["class"])
    else:
        yield from _listed_rows(lines, name, spreadsheet=spreadsheet)


def _has_header(lines: list[str], *, spreadsheet: bool) -> bool:
    """Whether a row near the top titles the terms. In a plain list, "name" or "word" is itself a term."""
    top = [line.strip().casefold() for line in lines[:HEADER_LINES] if line.strip()]
    for index, line in enumerate(top):
        cells = [cell.strip().strip('"') for cell in re.split(f"[{SEPARATORS}]", line) if cell.strip()]
        may_be_header = len(cells) > 1 or (spreadsheet and (index == 0 or cells == ["term"]))
        if may_be_header and {"term", *_ALIASES["term"]}.intersection(cells):
            return True
    return False


def _listed_rows(lines: list[str], name: str, *, spreadsheet: bool) -> Iterator[_Row]:
    """One term a line. Notes (`# ...`), bullets, code fences and Excel's `sep=` line are left out."""
    for number, line in enumerate(lines, 1):
        term = re.sub(r"^[-*•]\s+", "", line.strip().strip(SEPARATORS).strip())
        if not term or re.match(r"#(\s|$)|```|sep=$", term):
            continue
        if quoted := re.fullmatch(r'"((?:[^"]|"")*)"', term):
            term = quoted[1].replace('""', '"')
        elif spreadsheet and term.startswith('"') and term.count('"') % 2:
            raise ChatrefError(f"{name}, line {number}: a quoted term does not end on its line.")
        elif "\t" in term or len(re.findall(f"[{SEPARATORS}]", term)) > (0 if spreadsheet else 1):
            raise ChatrefError(
                f"{name}, line {number}: several cells, and no header row with a 'term' column. "
                "Write one term a line, or start the file with the row: term,kind,class"
            )
        if term.strip():
            yield _Row(number, term)


def _yaml_rows(text: str, name: str) -> Iterator[_Row]:
    """Nodes are read and not values, so that `no` and `1.10` stay as typed and each has its line."""
    try:
        _check_shape(text, name)
        root = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        raise ChatrefError(f"{name}: not valid YAML: {error}") from error
    if isinstance(root, yaml.SequenceNode):
        yield from _items(root, name)
    elif isinstance(root, yaml.MappingNode):
        for key, value in root.value:
            if key.value == "terms" and isinstance(value, yaml.MappingNode):  # A game pack's groups.
                for _, group in value.value:
                    yield from _items(group, name)
            elif key.value in ("entries", "terms"):
                yield from _items(value, name)
            elif key.value != "name":
                raise ChatrefError(
                    f"{name}, line {_line(key)}: unknown key. List the terms under `entries:`."
                )
    elif root is not None:
        raise ChatrefError(f"{name}: list the terms under `entries:`, each on a line that starts with `- `.")


def _check_shape(text: str, name: str) -> None:
    """Refuse what would cost far more to build than its size suggests."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, _LOADER)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise ChatrefError(
                f"{name}: YAML references are not read. Put quotes around a term that starts with *."
            )
        if depth > _MAX_DEPTH:
            raise ChatrefError(f"{name}: nested more than {_MAX_DEPTH} levels deep.")
        if count > MAX_ENTRIES * 10:
            raise ChatrefError(f"{name}: more than {MAX_ENTRIES:,} entries.")


def _items(node: yaml.Node, name: str) -> Iterator[_Row]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _items(item, name)
    elif isinstance(node, yaml.MappingNode):
        cells: dict[str, str] = {}
        for key, value in node.value:
            column = "class" if key.value == "label" else str(key.value)
            if column not in _COLUMNS or column in cells or not isinstance(value, yaml.ScalarNode):
                raise ChatrefError(
                    f"{name}, line {_line(key)}: an entry has one `term`, and may have `kind` and `class`."
                )
            cells[column] = "" if column != "term" and value.value in ("null", "~") else value.value
        yield _Row(_line(node), *(cells.get(column, "") for column in _COLUMNS))
    elif node.value:
        yield _Row(_line(node), node.value)


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
