import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylesteer.rewriting.paragraphs import LONGEST_SENTENCE, pieces, sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained.  We left!\nFine", ["It rained.", "We left!", "Fine"]),
        ("Dr. Hale paid 3.50 at 9 a.m. today.", ["Dr. Hale paid 3.50 at 9 a.m. today."]),
        ('"Why?" she asked. Well... no.', ['"Why?" she asked.', "Well... no."]),
        ("- first thing\n2. second thing", ["first thing", "second thing"]),
        ("下雨了。我们走吧。", ["下雨了。", "我们走吧。"]),
        ("--- 🙂\nhttps://example.org/a", []),
        (f"See https://example.org/{'a' * 400} now.", ["See", "now."]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@settings(derandomize=True, deadline=None)
@given(st.text('ab .!?"\n-1。🙂', max_size=40), st.integers(1, 30))
def test_the_pieces_give_the_text_back_and_none_is_too_long(part, times):
    text = part * times
    assert "".join(piece for piece, _ in pieces(text)) == text
    assert all(len(sentence) <= LONGEST_SENTENCE for sentence in sentences(text))
