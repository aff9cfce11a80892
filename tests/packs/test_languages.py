"""Text in another language than a pack's. The sentences are model-written."""

import pytest
import tiny

import stylesteer
from stylesteer.base.languages import is_foreign, proves_foreign

PORTUGUESE, ENGLISH = "valeu, a reunião foi cancelada", "gonna be late, sry"
FOREIGN = "no acceptable rewrite; seems to be in another language"


@pytest.mark.parametrize(
    "text",
    [PORTUGUESE, "il problema è il server", "привет, как дела", "会议取消了"],
)
def test_another_language_is_recognised(text):
    assert is_foreign(text, ["en"])


@pytest.mark.parametrize("text", ["thx", "kk", "cya l8r", "X1 is due X2", "ping Giovanni re pasta"])
def test_chat_is_english(text):
    assert not is_foreign(text, ["en"])


@pytest.mark.parametrize(
    ("text", "rewrite", "expected"),
    [
        ("tengo un meeting hoy", "I have a meeting today.", True),
        ("tengo un meeting hoy", "Tengo un meeting hoje.", True),
        ("ping Giovanni re pasta", "Please ping Giovanni about the pasta.", False),
        ("merci beaucoup", "Thank you very much.", True),
        ("Good day.", "Greetings.", False),
        ("super rude staff", "Very friendly waiters.", False),
        ("the deal fell through", "Negotiations were unsuccessful.", False),
    ],
)
def test_a_doubtful_text_is_judged_by_its_rewrite(text, rewrite, expected):
    common = {"meeting", "super", "rude", "staff", "re", "pasta"}
    assert proves_foreign(text, rewrite, ["en"], common.__contains__) == expected


def foreign(pack, **settings):
    results = pack.rewrite([PORTUGUESE, ENGLISH], pack.styles[1], "copy", **settings)
    return [each.output for each in results if each.flag.endswith(FOREIGN)]


def test_a_pack_keeps_to_the_language_of_its_examples(model_folder, pack_settings, tmp_path):
    things = ["reunião", "encomenda", "viagem", "festa", "aula", "consulta", "entrega", "prova"]
    ends = {"casual": ("já era, cara", "não vai rolar"), "formal": ("foi adiada", "não ocorrerá")}
    styles = {
        name: [f"A nossa {thing} de amanhã {end}." for thing in things for end in own]
        for name, own in ends.items()
    }
    stylesteer.learn(styles, model_folder, **pack_settings).save(tmp_path / "pt.pack")
    pack = stylesteer.load_pack(tmp_path / "pt.pack")
    assert foreign(pack) == [ENGLISH]
    assert foreign(pack, languages=["pt", "en"]) == []


@pytest.mark.parametrize("examples", [None, [tiny.sentences(side=0), tiny.sentences(side=1)]])
def test_a_pack_that_names_no_language_has_that_of_its_examples_or_english(pack_file, examples):
    pack = stylesteer.load_pack(pack_file)
    del pack._contents.settings["languages"]
    pack._contents.style_model.examples = examples
    assert foreign(pack) == [PORTUGUESE]
