import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.tables import parse_label, plain_cell, read_table, safe_cell

ROWS = [{"text": "gg, wp", "label": "0"}, {"text": "ты нуб", "label": "1"}]


def read(data: str | bytes, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_table(data, name="chat.csv", **({"required": ["text", "label"]} | options)))


@pytest.mark.parametrize(
    "text",
    [
        'text,label\n"gg, wp",0\nты нуб,1',
        "\ufeffText;LABEL\r\ngg, wp;0\r\nты нуб;1\r\n",
        "sep=;\ntext;label\ngg, wp;0\nты нуб;1\n",
        "label\ttext\r0\tgg, wp\r1\tты нуб\r",
        "text|label\ngg, wp|0\nты нуб|1\n",
        'Our chat,,\n\n,text , label,\n,"gg, wp",0,\n,,\n\n, ты нуб , 1,,\n',
        'text,label\n"gg, wp",0\ntext,label\nты нуб,1\n',
    ],
)
def test_ways_of_saving_give_the_same_rows(text):
    assert [cells for _, cells in read(text)] == ROWS


def test_line_numbers_count_titles_and_line_breaks_in_cells():
    rows = read('Title\ntext,label\n"two\nlines",0\n\nlast,1\n')
    assert [(number, cells["text"]) for number, cells in rows] == [(3, "two\nlines"), (6, "last")]


def test_own_name_beats_an_alias_and_absent_optional_columns_are_empty():
    options = {"required": ["text"], "optional": ["author"], "aliases": {"text": ["content"]}}
    assert read("content,text\na,b\n", **options) == [(2, {"text": "b", "author": ""})]
    assert read("Content\na, b\n", **options) == [(2, {"text": "a, b", "author": ""})]


def test_quotation_marks_in_unquoted_tsv_are_text():
    rows = read('label\ttext\n0\t"never closed\n1\t"kys" he said\n2\t"a\tb"\n')
    assert [(n, cells["text"]) for n, cells in rows] == [
        (2, '"never closed'),
        (3, '"kys" he said'),
        (4, "a\tb"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("text,score\ngg,0\n", "no 'label' column"),
        ("text,label,Text\n", "two 'text' columns"),
        ("text,label\ngg, wp,0\n", "line 2: 3 cells"),
        ('text,label\nok,0\n"open,0\nnext,1\n', "line 3: a quoted cell"),
        pytest.param("text,label\n" + "a" * 200_000 + ",0\n", "line 2: a cell has over", id="long cell"),
        pytest.param("text,label\n" + "a" * 2_000_000, "line 2: longer than", id="long line"),
        ("text,label\nнуб,1\n".encode("cp1251"), "not UTF-8"),
        ("text,label\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_errors_name_the_file_and_the_cause(data, cause):
    with pytest.raises(ChatrefError, match=f"chat.csv.*{cause}"):
        read(data)


def test_missing_file(tmp_path):
    with pytest.raises(ChatrefError, match=r"gone\.csv: No such file"):
        list(read_table(tmp_path / "gone.csv", required=["text"]))


@pytest.mark.parametrize("cell", ["hate", " HATE ", "Hate & Harassment", "hate and harassment", "3", "3.0"])
def test_label_spellings(cell):
    assert parse_label(cell) is Label.HATE


@pytest.mark.parametrize("cell", ["", "6", "-1", "0.3", "toxic"])
def test_unknown_labels(cell):
    with pytest.raises(ChatrefError, match="not a class"):
        parse_label(cell)


@given(st.text("=+-@' \t\na1"))
def test_safe_cells_are_never_formulas_and_can_be_undone(text):
    assert not safe_cell(text).lstrip().startswith(tuple("=+-@"))
    assert plain_cell(safe_cell(text)) == text
