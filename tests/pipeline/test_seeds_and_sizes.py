"""One small run of the scale preset's target, with two models and three seeds."""

import pandas as pd
import pytest
import tiny
from browser import opened
from corpora.layouts import write_paper_layouts
from runs import LIBRARY, planned, preset, snakemake

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_frame
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.pipeline.publish import export, rebuild
from stylesteer.pipeline.split_sizes import check_splits


@pytest.fixture(scope="module")
def run(copy_of_a_run, tiny_config, model_folder):
    folder = copy_of_a_run()
    tiny.save_model(folder / "second", "qwen2")
    config = tiny_config | {"models": [model_folder, "second"], "seeds": [0, 1, 2]}
    config["tables"] = {"mine": ["prompt", "random", "unrelated"]}
    before = scores(folder / "results/tiny", slug(model_folder))
    snakemake(folder, config, "scaling", "mine", "report")
    return folder / "results/tiny", before


def scores(results, model):
    frames = (read_frame(path, "scores")[0] for path in results.glob(f"scores/{model}/*/*"))
    return pd.concat(frames).query("split == 'test'")


def test_seeds_repeat_only_what_is_random_and_on_the_same_sentences(run, model_folder):
    results, before = run
    after = scores(results, slug(model_folder))
    assert len(after.query("method == 'prompt'")) == 12
    for method in ("random", "unrelated"):
        outputs = after[after["method"] == method].pivot(
            index="id", columns="seed", values="output"
        )
        assert outputs.shape == (12, 3) and outputs.notna().all(axis=None)
        assert (outputs[1] != outputs[0]).any() and (outputs[1] != outputs[2]).any()
        earlier = before[before["method"] == method].set_index("id")["output"]
        assert outputs[0].to_dict() == earlier.to_dict()


def test_a_table_pools_the_seeds_and_counts_each_sentence_once(run, model_folder):
    results = run[0]
    table = pd.read_csv(results / "tables/mine.csv").query("method == 'random'")
    assert table["n"].tolist() == [3, 3, 3, 3, 12]
    rows = scores(results, slug(model_folder)).query("method == 'random'")
    assert table["similarity"].iloc[-1] == pytest.approx(100 * rows["similarity"].mean(), rel=1e-4)
    assert "seeds 0, 1, 2" in (results / "tables/mine.md").read_text()


def test_scaling_sets_each_method_against_its_own_baseline_for_each_model(run):
    results = run[0]
    table = pd.read_csv(results / "tables/scaling.csv").query("score == 'similarity'")
    assert table.groupby("model").size().tolist() == [5, 5]
    means = 100 * scores(results, "second").groupby("method")["similarity"].mean()
    found = table.query("model == 'second'").set_index("method")["difference"]
    assert found["vector"] == pytest.approx(means["vector"] - means["prompt"], abs=1e-3)
    driver = means["sneuron-driver"] - means["prompt-driver"]
    assert found["sneuron-driver"] == pytest.approx(driver, abs=1e-3)
    metrics = pd.read_csv(results / "metrics.csv").query("method == 'vector'")
    assert metrics.groupby("model")["similarity_low"].count().tolist() == [4, 4]


def test_scaling_can_be_published(run, tmp_path):
    export(run[0], tmp_path / "copy")
    rebuild(tmp_path / "copy", tmp_path)
    for name in ("scaling.csv", "mine.csv"):
        assert (tmp_path / "tables" / name).read_text() == (run[0] / "tables" / name).read_text()


def test_the_report_shows_just_the_targets_that_were_asked_for(run):
    with opened(run[0] / "report.html") as page:
        links = ["Effects against the model's size", "mine", "The rewrites themselves"]
        links += ["What made these results"]
        assert page.locator("nav a").all_text_contents() == links
        assert page.locator("img").count() == 1


@pytest.mark.slow
def test_a_report_of_one_table_needs_no_other_job(tmp_path, tiny_config):
    assert "pretrain" in planned(tmp_path, tiny_config, "report")
    by_path = planned(tmp_path, tiny_config, "results/tiny/tables/table7.tex", "report")
    assert by_path["write_table"] == 1 and "generate" not in by_path
    snakemake(tmp_path, tiny_config, "table7", "report")
    assert {path.name for path in tmp_path.glob("results/tiny/logs/*")} == {
        *("prepare_benchmark", "write_table", "write_report.log"),
        *("gather_metrics.log", "save_config.log", "write_provenance.log"),
    }
    with opened(tmp_path / "results/tiny/report.html") as page:
        links = ["Table 7: corpus sizes", "What made these results"]
        assert page.locator("nav a").all_text_contents() == links


def test_the_scale_preset_runs_its_own_methods_on_four_models_and_nothing_else(tmp_path):
    jobs = planned(tmp_path, preset("scale"))
    assert (jobs["collect_statistics"], jobs["choose_k"], jobs["write_figure"]) == (4, 4, 1)
    assert not {"pretrain", "write_table", "build_style_stores"} & set(jobs)


def test_more_sentences_than_a_split_has_get_a_warning_when_planning(tmp_path, tiny_config):
    config = tiny_config | {"sentences": {"test": 21}}
    output = snakemake(tmp_path, config, "--dry-run")
    assert "sentences.test asks for 21 sentences of each style, but formality has 20" in output
    mixed = Plan(config | {"benchmarks": ["sample/formality", "open/sentiment"]}, LIBRARY)
    assert "formality has 20." in next(check_splits(mixed))


def test_a_built_in_benchmark_over_placeholder_files_is_planned_with_a_warning(tmp_path):
    write_paper_layouts(tmp_path)
    plan = Plan(preset("paper") | {"data_dir": str(tmp_path)}, LIBRARY)
    assert "'formality' has at most 90 'informal' sentences" in next(check_splits(plan))


def test_files_with_too_few_lines_are_refused_when_planning(tmp_path, tiny_config):
    def check(lines):
        for name, count in [("a", 30), ("b", lines)]:
            (tmp_path / name).write_text("A line.\n" * count)
        own = {"name": "own", "styles": ["a", "b"], "sources": [{"files": {"a": "a", "b": "b"}}]}
        own |= {"validation": 5, "test": 5}
        config = tiny_config | {"benchmarks": [own], "data_dir": str(tmp_path)}
        return list(check_splits(Plan(config, LIBRARY)))

    assert check(11) == []
    with pytest.raises(UserError, match="'own' has at most 10 'b' sentences"):
        check(10)
