import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatref.engine.cleaning import clean, fingerprint
from chatref.engine.windows import windows
from chatref.engine.words import words_of


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("you i\u200bdi\u2060ot", "you idiot"),
        ("y\u043eu \u0456di\u043et", "you idiot"),
        ("you id||io||t", "you idiot"),
        ("you **i**di__o__t", "you idiot"),
        ("y o u  i d i o t", "you idiot"),
        ("y o u i d i o t", "you idiot"),
        ("you i.d.i.o.t", "you idiot"),
        ("y0u 1d1ot", "you idiot"),
        ("ｙｏｕ 𝐢𝐝𝐢𝐨𝐭", "you idiot"),
        ("ʏᴏᴜ i̷d̷i̷o̷t̷", "you idiot"),
        ("youuuu idiooooot", "you idiot"),
        ("> ## you [idiot](https://example.com/a)", "## you idiot"),
        ("<@123> look <:big_mad:456> https://example.com/x", "@user look :big mad: link"),
        ("sh!t, f*ck", "shit, fuck"),
        ("ты пpидуpoк", "ты придурок"),
        ("&lt;3", "<3"),
    ],
)
def test_text_is_read_as_a_reader_sees_it(written, read):
    assert clean(written).text == read


@pytest.mark.parametrize(
    "text",
    [
        "t30 e50 2v2 is7 m4a1 kv1s t110e5 40g 1488 3rd",
        "сосед, ты хорошо сыграл, ок",
        "grid a 1 b 2",
        "u r a legend",
        "f**k this s**t, *** team",
        "çok güzel, schöne grüße, zażółć",
        "καλημέρα σε όλους",
        "नमस्ते दोस्तों",
        "gg 🇩🇪🇵🇱",
    ],
)
def test_cleaning_invents_nothing(text):
    cleaned = clean(text)
    assert (cleaned.text, cleaned.disguises) == (text, ())


def test_spans_point_into_the_original():
    cleaned = clean("Well **İ** say: ID||10||T <@1>")
    start = cleaned.text.index("idiot")
    assert cleaned.original[slice(*cleaned.locate(start, start + 5))] == "ID||10||T"


def test_the_same_words_have_one_fingerprint():
    assert fingerprint("Hahaha, you're DEAD!") == fingerprint("haha youre dead")
    assert len({fingerprint(text) for text in ("you are dead", "we are dead", "!!", "??", "🔪", "🌹")}) == 6


def test_emoji_and_unspaced_scripts_are_words():
    assert words_of("gg🔪 你好 you're") == ["gg", "🔪", "你", "好", "youre"]


@given(st.text(st.characters() | st.sampled_from("*|_ .<@1>a\u200b\u0301ıİ\ud800")))
def test_every_cleaned_character_has_an_origin(text):
    cleaned = clean(text)
    for at in range(len(cleaned.text)):
        start, end = cleaned.locate(at, at + 1)
        assert 0 <= start < end <= len(text)


@given(st.lists(st.sampled_from(["word ", "a. ", "x" * 150, "!", "several more words here "]), max_size=80))
def test_windows_are_short_and_leave_nothing_out(pieces):
    text = "".join(pieces)
    spans = windows(text)
    assert {at for start, end in spans for at in range(start, end)} == set(range(len(text)))
    assert all(end - start <= 220 for start, end in spans)
