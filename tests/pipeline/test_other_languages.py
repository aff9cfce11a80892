"""Runs with a benchmark that is not in English."""

import german
import pandas as pd
import pytest
import tiny
import yaml
from runs import LIBRARY, planned, preset, snakemake

from stylesteer.base.errors import UserError
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan
from stylesteer.pipeline.rescore import score_texts
from stylesteer.rewriting.selector import MULTILINGUAL_ENCODER
from stylesteer.scores.scorer import MULTILINGUAL

GERMAN = "optional/formality-de"


def plan(*benchmarks, **keys):
    return Plan(preset("config") | {"benchmarks": [*benchmarks], "knn": None} | keys, LIBRARY)


def test_a_german_run_fetches_no_english_model_and_asks_for_german():
    alone = plan(GERMAN, targets=["table2", "adapter"])
    expected = {*alone.config.models, MULTILINGUAL["similarity"], MULTILINGUAL_ENCODER}
    assert {*alone.usual_models.values()} == expected
    assert alone.tuned_by.name == "joint"
    instruction = alone.config_in("all.de").generation.instruction
    assert "{target} German style" in instruction and instruction.endswith("Answer in German.")
    assert Plan(alone.resolved, LIBRARY).languages["de"].tuning.by == "joint"  # as a cluster job


def test_each_job_of_a_mixed_run_has_one_language():
    english, mixed = plan("sample/formality"), plan("sample/formality", GERMAN)
    assert mixed.shards() == ["all", "all.de"] and mixed.within("all") == english.within("all")
    assert [mixed.tuned_in(each).name for each in mixed.shards()] == ["faithful", "joint"]
    judges = params.judges(mixed, mixed.benchmarks.values())
    assert judges.pop("formality-de")["encoder"] == MULTILINGUAL["similarity"]
    assert judges == params.judges(english, english.benchmarks.values())
    assert {each.model: each.languages for each in mixed.content_scores} == {
        english.config.scorers.similarity: ("en",),
        "chrf": ("en", "de"),
        MULTILINGUAL["similarity"]: ("de",),
    }


def test_a_user_names_the_models_of_a_language():
    own = {"perplexity": "a/lm", "nli": "a/nli", "sts": "a/sts", "judge": None, "checker": "a/b"}
    assert plan(GERMAN, languages={"de": own}).tuned_by.name == "joint"
    own |= {"fluency": "a/masked", "instruction": "Schreibe {target}."}
    named = plan(GERMAN, languages={"de": own})
    config = named.config_in("all.de")
    assert [*config.scorers.standard] == ["similarity", "perplexity", "nli", "sts", "fluency"]
    assert named.tuned_by.name == "faithful" and named.checker("all.de") == "a/b"
    assert config.generation.instruction == "Schreibe {target}."
    assert not named.judge_models(named.benchmarks.values())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"languages": {"de": {"perplexty": "a/b"}}}, "languages.de: .*Did you mean 'perplexity'"),
        ({"languages": {"de": {"similarity": None}}}, "similarity needs a model"),
        ({"languages": {"de": {"nli": 3}}}, "languages.de: nli: .*string"),
        ({"languages": {"deu": {}}}, "unknown language 'deu'"),
        ({"languages": {"en": {}}}, "under `scorers`"),
        ({"languages": {"de": {"similarity": MULTILINGUAL_ENCODER}}}, "de: selector: .*flatter"),
        ({"tuning": {"by": "meaning"}}, "no model for German.*nli and sts under languages.de"),
    ],
)
def test_bad_settings_of_a_language_are_named(keys, message):
    with pytest.raises(UserError, match=message):
        plan(GERMAN, **keys)


@pytest.mark.slow
def test_german_joins_a_finished_english_run(tmp_path, tiny_config):
    english = tiny_config | {"benchmarks": ["sample/formality"], "knn": None}
    english["tables"] = {"mine": ["prompt", "zero-source", "checked"]}
    encoder, selector = (tiny.save_encoder(tmp_path / str(n), seed=n) for n in (5, 6))
    mixed = english | {
        "benchmarks": ["sample/formality", german.benchmark(tmp_path, language="de")],
        "languages": {"de": {"similarity": encoder, "selector": selector, "content": [encoder]}},
        "tables": english["tables"] | {"table11": ["prompt"]},
    }
    snakemake(tmp_path, english, "mine")
    before = pd.read_csv(tmp_path / "results/tiny/tables/mine.csv")
    assert planned(tmp_path, mixed, "mine")["prepare_judges"] == 1

    pack = "results/tiny/packs/anrede.pack"
    snakemake(tmp_path, mixed, "mine", "table11", "sweep", "preflight", pack)
    run = tmp_path / "results/tiny"
    after = pd.read_csv(run / "tables/mine.csv").set_index("benchmark")
    assert after.loc["anrede", ["perplexity", "meaning", "faithful"]].isna().all(axis=None)
    assert after.loc["anrede", "joint"].notna().all()
    for score in ("meaning", "similarity", "perplexity"):
        expected = before.set_index("benchmark").loc["formality", score]
        pd.testing.assert_series_equal(after.loc["formality", score], expected)
    notes = (run / "tables/mine.md").read_text()
    assert "anrede is in German" in notes and "left out there: perplexity" in notes
    assert "tuned on the joint score" in (run / "tables/sweep.md").read_text()
    content = pd.read_csv(run / "tables/table11.csv").set_index("benchmark")
    assert content.loc["anrede", f"content:{encoder}"].notna().all()
    assert content.loc["formality", f"content:{encoder}"].isna().all()
    for prompt in yaml.safe_load((run / "provenance.yaml").read_text())["prompts"]:
        assert ("in German" in prompt["text"]) == prompt["direction"].startswith("anrede")
    scores = score_texts(run, "anrede", "formal", *german.STYLES.values())
    assert pd.isna(scores["perplexity"]) and scores["similarity"] > 0
