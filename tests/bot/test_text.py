import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatref.bot.views.text import escape, quote, size


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**a** ||b|| `c` \\", r"\*\*a\*\* \|\|b\|\| \`c\` " + "\\\\"),
        ("a\n# b\n> c", r"a ⏎ \# b ⏎ \> c"),
        ("- a", r"\- a"),
        ("1. a", r"1\. a"),
        ("@everyone <@&1> <@2>", "@\u200beveryone \\<@\u200b&1\\> <@2>"),
        ("[a](https://b)", "\\[a\\](https:\u200b//b)"),
        ("a\u202eb", "ab"),
    ],
)
def test_escape(text, shown):
    assert escape(text) == shown


@given(
    st.text(st.sampled_from("ab *_`\\\n😀"), max_size=300),
    st.lists(st.integers(0, 300), unique=True),
    st.integers(20, 200),
)
def test_a_quote_fits_and_its_only_markup_is_ours(text, cuts, limit):
    cuts.sort()
    shown = quote(text, list(zip(cuts[::2], cuts[1::2], strict=False)), limit)
    assert size(shown) <= limit
    assert re.fullmatch(r"([^*_`\n]|\*\*__[^*_`\n]+__\*\*)*", re.sub(r"\\.", "x", shown))
