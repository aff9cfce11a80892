import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylesteer.packs.paragraphs import LONGEST_SENTENCE, sentences, spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained.  We left!\nFine", ["It rained.", "We left!", "Fine"]),
        ("Dr. Hale paid 3.50 at 9 a.m. today.", ["Dr. Hale paid 3.50 at 9 a.m. today."]),
        (
            "we need approx. 40 chairs. ask dr. varga",
            ["we need approx. 40 chairs.", "ask dr. varga"],
        ),
        (
            "Fig. 2 of Li et al. came at 5 p.m. today.",
            ["Fig. 2 of Li et al. came at 5 p.m. today."],
        ),
        ("." * 20_000, []),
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
def test_every_letter_is_in_one_sentence_and_none_is_too_long(part, times):
    text = part * times
    edges = [edge for span in spans(text) for edge in span]
    assert edges == sorted(edges)
    assert [*filter(str.isalpha, "".join(sentences(text)))] == [*filter(str.isalpha, text)]
    assert all(len(sentence) <= LONGEST_SENTENCE for sentence in sentences(text))
