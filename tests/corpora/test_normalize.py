import pytest

from stylesteer.corpora.normalize import detokenize, recase, usual_spellings


@pytest.mark.parametrize(
    ("tokenized", "natural"),
    [
        ("i do n't know , and ca n't ask .", "i don't know, and can't ask."),
        ("we don &apos;t sell &quot; kits &quot; &amp; such", 'we don\'t sell "kits" & such'),
        ("the miller ’ s cat ’ ll nap", "the miller's cat'll nap"),
        ("hush , ’ tis th ’ owl o ’ er the barn", "hush, 'tis th' owl o'er the barn"),
        ("he s sure we didn t knock", "he's sure we didn't knock"),
        ("it 's gon na cost $ 5 ( or 9 % ) ! !", "it's gonna cost $5 (or 9%)!!"),
        ("what is ' slow toast ' , then ?", "what is 'slow toast', then?"),
        ("the bakers ' ovens and the cooks ' pans", "the bakers' ovens and the cooks' pans"),
        ("we were walkin ' to the 'old mill'", "we were walkin' to the 'old mill'"),
        ("an e - mail - at last : )", "an e-mail - at last :)"),
    ],
)
def test_detokenized_text_looks_natural_and_stays_so(tokenized, natural):
    assert detokenize(tokenized) == natural
    assert detokenize(natural) == natural


def test_recasing_keeps_names_and_drops_the_capitals_of_verse():
    spellings = usual_spellings(["We met Ida and sang", "Ask Ida and go", "Sit, And eat"])

    for text in ("see ida, And wait. i'm DONE", "SEE IDA, AND WAIT. I'M DONE"):
        assert recase(text, spellings) == "See Ida, and wait. I'm done"
