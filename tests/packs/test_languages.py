"""Text in another language than a pack's. The sentences are model-written."""

import german
import pytest
import tiny

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.base.languages import is_foreign, proves_foreign
from stylesteer.packs.settings import LearnSettings
from stylesteer.rewriting.prompt import CarefulPrompt
from stylesteer.scores.scorer import MULTILINGUAL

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


@pytest.fixture
def german_pack(model_folder, selector_folder, encoder_folder):
    named = {"selector": selector_folder, "similarity": encoder_folder}
    return stylesteer.learn(german.STYLES, model_folder, statistics=10, **named)


def test_a_german_pack_shows_no_english_score_and_says_why(german_pack, caplog):
    scores = german_pack.score(*german.STYLES.values(), "formal")
    assert scores["perplexity"] is scores["meaning"] is scores["faithful"] is None
    assert scores["well_formed"] == 100 and scores["joint"] > 50
    assert "no model for them in German: perplexity" in caplog.text
    assert german_pack._contents.settings["instruction"].endswith("Answer in German.")
    assert german_pack._open_as_saved().checker is None


def test_a_translation_earns_nothing(german_pack):
    source, output = german.STYLES["informal"][0], "Could you bring me the report today?"
    [row] = german_pack._score_rows([source], [output], "formal").itertuples()
    assert (row.flaw, row.joint) == ("translated", 0)


def test_a_german_pack_that_was_learnt_with_english_scorers_drops_them(german_pack):
    contents = german_pack._contents
    del contents.judge["language"]
    contents.models.update({e: {"name": getattr(LearnSettings(), e)} for e in MULTILINGUAL})
    contents.judge.update(ceilings={"informal": 90, "formal": 90}, encoder={"name": "english"})
    assert german_pack._scorer.names == {"similarity": MULTILINGUAL["similarity"]}
    judge = german_pack._scorer.judges["formal"]
    assert judge["ceilings"]["formal"] is None and "encoder" not in judge


def test_an_english_pack_does_not_score_german_text(pack_file):
    pack = stylesteer.load_pack(pack_file)
    with pytest.raises(UserError, match=r"for text in English, but .* is in German"):
        pack.score(*german.STYLES.values(), "casual")
    assert pack.score(["gg ez"], ["Well played."], "casual")["n"] == 1


def test_shorthand_is_spelt_out_only_in_english():
    tokenizer = tiny.tokenizer()
    prompt = CarefulPrompt(tokenizer, "Be {target}.", "casual", "formal")
    spanish = "yo ya tengo los billetes para mañana"
    assert spanish in tokenizer.decode(prompt.encode(spanish)[0])
    assert "hey you" in tokenizer.decode(prompt.encode("yo ya got the tickets")[0])
