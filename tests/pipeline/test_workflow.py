"""One real run on tiny models, and what later runs would and would not repeat."""

import pandas as pd
import pytest
import yaml
from runs import planned, snakemake

from stylesteer.storage import read_frame, read_json

METHODS = ["prompt", "ape", "avf", "pnma", "sneuron"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_config):
    folder = tmp_path_factory.mktemp("run")
    snakemake(folder, tiny_config)
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return folder / "results" / "tiny"


def records(results):
    return pd.concat(read_frame(path, "scores")[0] for path in results.glob("scores/*/*/*.parquet"))


def test_table2_has_every_method_and_direction_in_three_formats(results):
    table = pd.read_csv(results / "tables/table2.csv")
    assert table.groupby("method").size().to_dict() == dict.fromkeys(METHODS, 4)
    assert f"| Direction | {' | '.join(METHODS)} |" in (results / "tables/table2.md").read_text()
    assert r"informal $\rightarrow$ formal" in (results / "tables/table2.tex").read_text()
    assert yaml.safe_load((results / "config.yaml").read_text())["tuning"]["k"] == [20, 60]


def test_metrics_are_means_of_the_test_records(results):
    table = pd.read_csv(results / "metrics.csv").set_index(["source", "method"])
    assert {"model", "benchmark", "target", "n", "accuracy", "copy_rate", "joint"} <= set(table)
    rows = records(results).query("source == 'formal' and method == 'sneuron'")
    assert rows["split"].tolist() == ["test"] * 3
    expected = 100 * rows["similarity"].mean()
    assert table.loc[("formal", "sneuron"), "similarity"] == pytest.approx(expected, rel=1e-4)


def test_k_is_chosen_on_validation_and_then_used(results):
    scores = records(results)
    assert set(scores[scores["method"].str.contains("@")]["split"]) == {"validation"}
    [path] = results.glob("tuning/*/sneuron/all.json")
    chosen = {row["source"]: row["k"] for row in read_json(path, "chosen k")["directions"]}
    assert scores.query("method == 'sneuron'").groupby("source")["k"].first().to_dict() == chosen


def test_a_second_run_does_nothing_even_with_another_batch_size(folder, tiny_config):
    config = tiny_config | {"jobs": {"split_by": "run"}}
    assert "Nothing to be done" in snakemake(folder, config)
    config["jobs"]["batch_size"] = 2
    assert set(planned(folder, config)) == {"save_config", "all"}


def test_a_new_prompt_generates_again_but_keeps_statistics_and_judges(folder, tiny_config):
    jobs = planned(folder, tiny_config | {"generation": {"instruction": "Go {target}."}})
    assert "generate" in jobs
    assert not {"collect_statistics", "prepare_judges", "prepare_benchmark"} & set(jobs)
