import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatref.engine.entry_files import MAX_ENTRIES, MAX_FILE_BYTES, dump_entries, parse_entries
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.request import Entry

MIXED = [Entry("Old King"), Entry("no", "allow"), Entry("007", "deny", Label.HATE)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeff# Bosses\r\nOld  King\r\n\r\nname\r\nold king\r\nмаус"),
        ("a.csv", "sep=,\nOld King,\nname,\nмаус,\n"),
        ("a.csv", "```csv\nterm,kind\nOld King\nname\nмаус\n```\n"),
        ("a.txt", "```\nOld King\nname\nмаус\n```\n"),
        ("a", "- Old King\n- name\n- маус\n"),
        ("a.csv", '"Old King"\nname\nмаус\n'),
        ("a.CSV", "Word\nOld King\nname\nмаус\n"),
        ("a.txt", "Term\tNotes\nOld King\tboss\nname\nмаус\t\n"),
        ("a.yml", "- Old King\n- name\n- маус\n"),
        ("a.yaml", "name: Pack\nterms:\n  bosses: [Old King]\n  bosses: [[name, маус]]\n"),
    ],
)
def test_lists_of_game_terms(name, text):
    assert parse_entries(text.encode(), name) == [Entry("Old King"), Entry("name"), Entry("маус")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Our words;;\nTerm;Type;Label\nOld King;;\nno;Allow;\n007;DENY;Hate & Harassment\n"),
        ("a.csv", "term,class\nOld King\nno,non_toxic\n007,3\n"),
        (
            "a.yml",
            "entries:\n- Old King\n- {term: no, kind: allow}\n- {term: 007, kind: deny, class: hate}\n",
        ),
    ],
)
def test_kinds_and_classes(name, text):
    assert parse_entries(text.encode(), name) == MIXED


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "\n", "no terms"),
        ("a.txt", "fine\n" + "x" * 101, "line 2: A term must"),
        ("a.txt", "one, two, three", "one term a line"),
        ("a.csv", 'boss\n"two\nlines"', "line 2: a quoted term"),
        ("a.csv", "boss,deny\n", "no header row"),
        ("a.csv", "term,kind\nboss,banned\n", "line 2: the kind 'banned'"),
        ("a.csv", "term,kind\nboss,deny\n", "line 2: .* needs a class"),
        ("a.csv", "term,kind,class\nboss,allow,hate\n", "only a deny entry"),
        ("a.csv", "term,kind\nboss,game\nBoss,allow\n", "line 3: 'Boss' is also on line 2"),
        ("a.yml", "entries: [", "not valid YAML"),
        ("a.yml", "one\ntwo\n", "under `entries:`"),
        ("a.yml", "entrys: [a]", "line 1: unknown key"),
        ("a.yml", "entries:\n- {term: a, knd: deny}", "line 2: an entry has"),
        ("a.yml", "- &a [x]\n- *a", "references"),
        pytest.param("a.yml", "[" * 100_000, "nest", id="deep"),
        pytest.param("a.txt", "\n".join(map(str, range(MAX_ENTRIES + 1))), "more than 10,000", id="many"),
        pytest.param("a.txt", "a" * (MAX_FILE_BYTES + 1), "larger than 5 MB", id="large"),
    ],
)
def test_one_bad_line_refuses_the_file(name, text, cause):
    with pytest.raises(ChatrefError, match=cause):
        parse_entries(text.encode(), name)


TERMS = st.text("=@-'\",;|#*:[{ no1ёß💀", min_size=1).map(lambda term: " ".join(term.split())).filter(bool)


@pytest.mark.parametrize("format", ["yaml", "csv"])
@settings(max_examples=50, deadline=None)
@given(st.lists(TERMS, unique_by=str.casefold, max_size=5))
def test_exports_read_back(format, terms):
    entries = [*MIXED, *(Entry(term) for term in terms if term != "no")]
    assert parse_entries(dump_entries(entries, format), f"export.{format}") == entries


def test_the_largest_lexicon_reads_back():
    entries = [Entry(f"term {number}", "deny", Label.INSULT) for number in range(MAX_ENTRIES)]
    assert parse_entries(dump_entries(entries, "yaml"), "export.yml") == entries


def test_csv_export_holds_no_formula():
    assert b"\n'=1+1," in dump_entries([Entry("=1+1")], "csv")
