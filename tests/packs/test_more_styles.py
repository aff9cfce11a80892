"""Packs of one style, and of three."""

import json

import pytest
import tiny
from cli.command import stylesteer as command

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.packs import neutral, restyling
from stylesteer.rewriting.rewriter import Rewrite

CASUAL, FORMAL = tiny.sentences(side=0), tiny.sentences(side=1)
COUNTS = [f"sum {n} + {n * 7} = {n * 8}" for n in range(60)]


@pytest.fixture(scope="module")
def three(tmp_path_factory, model_folder, pack_settings):
    styles = {"casual": CASUAL, "formal": FORMAL, "sums": COUNTS}
    path = tmp_path_factory.mktemp("three") / "three.pack"
    stylesteer.learn(styles, model_folder, statistics=12, **pack_settings).save(path)
    return path


@pytest.fixture
def sources(monkeypatch):
    """The description of each sentence's source style."""
    found, rewrite_all = [], restyling.rewrite_all

    def recorded(rewriter, inputs):
        found.extend(each.pair.source.description for each in inputs)
        return rewrite_all(rewriter, inputs)

    monkeypatch.setattr(restyling, "rewrite_all", recorded)
    return found


def test_each_sentences_style_is_found_unless_it_is_given(three, sources):
    texts = ["sum 91 + 5 = 96", "gimme the file lol"]
    load_pack(three).rewrite(texts, "formal", "prompt", instruction="Be {target}.")
    assert sources == ["sums", "casual"]
    options = ["--from", "sums", "--method", "prompt", "--set", "instruction=Be {target}."]
    printed = command("rewrite", three, "--to", "formal", *options, "--json", stdin=texts[1])
    assert sources[2:] == ["sums"] and json.loads(printed)["input"] == texts[1]


def test_each_of_three_styles_is_judged_against_the_rest(three):
    pack, texts = load_pack(three), [f"sum {n} + 1 = {n + 1}" for n in range(70, 80)]
    right, wrong = (pack.score(CASUAL[:10], texts, to)["accuracy"] for to in ("sums", "formal"))
    assert right > 80 and wrong < 20


def test_one_style_gets_a_neutral_side_from_the_model(model_folder, pack_settings, monkeypatch):
    plain = dict(zip(FORMAL, CASUAL, strict=True))

    def rewrite(self, tasks, finished):
        return [Rewrite(plain.get(each.text, ""), "", "answer", 1) for each in tasks]

    monkeypatch.setattr(neutral.Rewriter, "rewrite", rewrite)
    pack = stylesteer.learn({"house": FORMAL}, model_folder, statistics=20, **pack_settings)
    assert pack.styles == ("neutral", "house")
    written = pack._contents.style_model.examples[0]
    assert len(written) >= 10 and set(written) <= set(CASUAL)


def test_a_model_that_writes_no_neutral_side_is_named(model_folder, pack_settings):
    with pytest.raises(UserError, match="in plain words"):
        stylesteer.learn({"house": FORMAL[:12]}, model_folder, **pack_settings)
