"""Files as each version wrote them. Never make these again: later code must read them as is."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from cli.command import stylesteer
from runs import variants
from scipy.special import expit

from stylesteer import Result, load_pack
from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_arrays, read_frame, write_frame
from stylesteer.base.versions import VERSIONS
from stylesteer.knnlm.trained import TrainedNetwork
from stylesteer.knnlm.variant_training import write_networks
from stylesteer.models.hub import fetch
from stylesteer.packs.contents import Contents
from stylesteer.packs.migrations import read_pack
from stylesteer.packs.models import identity
from stylesteer.pipeline.publish import rebuild
from stylesteer.rewriting.selector import Selector
from stylesteer.scores.judge import open_judge
from stylesteer.scores.ngrams import TrainedJudge
from stylesteer.scores.summary import KEYS

STORED = Path(__file__).with_name("version1")
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("version", ["version1", "version2"])
def test_a_pack_rewrites_as_it_did(version):
    pack = load_pack(STORED.with_name(version) / "office.pack", STORED / "model")
    assert (pack.styles, pack.has_examples) == (("casual", "formal"), True)
    for method, output in EXPECTED["rewrites"].items():
        [result] = pack.rewrite("gimme the file", "formal", method, instruction="Be {target}.")
        assert result.output == output


@pytest.mark.parametrize("gone", [False, True], ids=["with its selector", "without"])
@pytest.mark.slow
def test_an_old_pack_keeps_its_judge_and_gains_the_meaning_scores(scorers, selector_folder, gone):
    """Needs the Hub once. The pack names models that are not here, so others stand in."""
    pack = load_pack(STORED / "office.pack", STORED / "model")
    for role in ("similarity", "perplexity", "selector"):
        pack._contents.models[role] = identity(fetch(scorers.get(role, selector_folder)))
    if gone:
        pack._contents.models["selector"]["name"] += "-gone"
    source, output = "gimme the file", "Please give me the file."
    [row] = pack._score_rows([source], [Result(source, output)], "formal").itertuples()
    [expected] = TrainedJudge(**pack._contents.judge["trained"]).probability([output], "formal")
    assert row.style_probability == pytest.approx(expected) and row.meaning > 0.6


def test_a_datastore_steers_as_it_did():
    options = ["--model", STORED / "model", "--datastore", STORED / "store", "--set", "lambda=0.9"]
    printed = stylesteer("continue", *options, "--max-new-tokens", 12, stdin="Could you")
    assert printed == EXPECTED["continuation"]


def test_a_packs_selector_and_judge_come_through_the_migration():
    arrays, header = read_arrays(STORED / "office.pack", "style pack")
    contents = Contents.read(STORED / "office.pack")
    points = np.random.default_rng(0).normal(size=(5, len(arrays["selector/centre"])))
    weights = arrays["selector/weights"]
    formal = expit((points - arrays["selector/centre"]) @ weights[:-1] + weights[-1])
    for source, expected in [(0, formal), (1, 1 - formal)]:
        selector = contents.style_model.pair(source, 1 - source, None, 0).target.learnt(Selector)
        assert selector.style(source, points) == pytest.approx(expected)
    assert list(contents.judge["ceilings"].values()) == header["ceilings"]
    texts = ["gimme that lol", "I would be most grateful."]
    assert (open_judge(contents.judge, None).probability(texts, "formal") > 0.5).tolist() == [0, 1]


def test_a_pack_that_is_saved_again_loses_nothing(tmp_path):
    load_pack(STORED / "office.pack").save(tmp_path / "again.pack", examples=True)
    found, expected = (
        read_pack(path)
        for path in (tmp_path / "again.pack", STORED.with_name("version2") / "office.pack")
    )
    np.testing.assert_equal(found, expected)


def test_training_that_was_killed_goes_on_from_its_checkpoint(tmp_path, caplog, monkeypatch):
    folder = shutil.copytree(STORED / "training", tmp_path / "training")
    config = yaml.safe_load((folder / "config.yaml").read_text())
    inputs = {"corpora": [folder / "corpus.parquet"], "vocabulary": [folder / "vocabulary.json"]}
    networks = variants(config, "scratch", "pretraining", **inputs)
    with caplog.at_level("INFO", "stylesteer"):
        with monkeypatch.context() as patch:
            patch.setitem(VERSIONS, "knn_training", 2)
            copy = shutil.copytree(folder / "checkpoints", tmp_path / "copy")
            write_networks(networks, copy, tmp_path / "afresh")
        assert "Going on" not in caplog.text
        # The checkpoint belongs to result version 1, whichever is the current one.
        monkeypatch.setitem(VERSIONS, "knn_training", 1)
        write_networks(networks, folder / "checkpoints", tmp_path / "out")
    assert "Going on from epoch 2, step 2." in caplog.text
    for name, losses in json.loads((folder / "losses.json").read_text()).items():
        assert TrainedNetwork.open(tmp_path / "out" / name, None).identity["name"] in name
        header = read_arrays(tmp_path / "out" / name, "style model")[1]
        assert header["validation_losses"] == pytest.approx(losses, rel=1e-4)


def test_the_published_tables_are_built_from_its_records(tmp_path):
    rebuild(STORED / "published", tmp_path)
    built, then = (
        pd.read_csv(each / "metrics.csv", dtype=str).sort_values(KEYS, ignore_index=True)
        for each in (tmp_path, STORED / "published")
    )
    pd.testing.assert_frame_equal(built[then.columns], then)
    assert built.drop(columns=then.columns).isna().all(axis=None)
    assert "+7.5" in (tmp_path / "tables/knn_control.md").read_text()
    assert "scores of stylesteer 0.1.0" in (tmp_path / "tables/table2.md").read_text()


def test_its_scores_are_not_mixed_with_todays(tmp_path):
    copy = shutil.copytree(STORED / "published", tmp_path / "copy")
    path = next(copy.glob("scores/*/prompt/*"))
    records, header = read_frame(path, "scores")
    write_frame(path, "scores", records, header | {"scores_version": VERSIONS["scores"]})
    with pytest.raises(UserError, match=r"would mix scores .* --forcerun prepare_judges"):
        rebuild(copy, tmp_path / "out")
