"""One real run on tiny models, and what later runs would and would not repeat."""

import evaluate
import numpy as np
import pandas as pd
import pytest
import tiny
import torch
import transformers
import yaml
from browser import opened
from latex import compile_latex
from runs import ROOT, planned, snakemake, variants

import stylesteer
from stylesteer.base.storage import read_arrays, read_frame, read_json
from stylesteer.base.versions import __version__
from stylesteer.knnlm.variant_training import write_networks
from stylesteer.models.hub import fetch
from stylesteer.pipeline.plan import slug
from stylesteer.report.claims import published
from stylesteer.report.knn.claims import CLAIMS
from stylesteer.report.targets import TARGETS

METHODS = ["prompt", "ape", "avf", "pnma", "sneuron"]
RATED = ["knn_table2", "knn_figure4", "knn_figure5", "knn_figure6"]
UNBUILT = ["table10", "scaling", "agreement", "leaderboard", "adapter", "attribution", *RATED]
BUILT = {name: target for name, target in TARGETS.items() if name not in UNBUILT}


@pytest.fixture(scope="module")
def folder(copy_of_a_run):
    return copy_of_a_run()


@pytest.fixture(scope="module")
def results(folder):
    return folder / "results" / "tiny"


def records(results):
    return pd.concat(read_frame(path, "scores")[0] for path in results.glob("scores/*/*/*.parquet"))


def test_table2_has_every_method_and_direction_in_three_formats(results):
    table = pd.read_csv(results / "tables/table2.csv").query("benchmark != 'pooled'")
    assert table.groupby("method").size().to_dict() == dict.fromkeys(METHODS, 4)
    assert f"| Direction | {' | '.join(METHODS)} |" in (results / "tables/table2.md").read_text()
    latex = (results / "tables/table2.tex").read_text()
    assert latex.count(r"\begin{tabular}") == 1 and r"\multicolumn{2}{c}{formality}" in latex
    assert r"\caption{Main results.}\label{tab:table2}" in latex
    assert latex.count("\nsneuron & ") == 9
    assert "& vs. prompt & vs. best-of-n" in (results / "tables/beyond.tex").read_text()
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
    generation = tiny_config["generation"] | {"instruction": "Go {target}."}
    jobs = planned(folder, tiny_config | {"generation": generation})
    assert "generate" in jobs
    assert not {"collect_statistics", "prepare_judges", "prepare_benchmark"} & set(jobs)


def test_the_default_target_builds_every_result_with_its_signature(results):
    assert {path.stem for path in results.glob("tables/*.md")} == set(BUILT)
    for name, target in BUILT.items():
        assert "Signature: " in (results / f"tables/{name}.md").read_text()
        assert (results / f"figures/{name}.svg").exists() == target.figure


def test_the_controls_score_as_they_must(results):
    table = pd.read_csv(results / "tables/controls.csv").query("benchmark == 'pooled'")
    table = table.set_index("method")
    assert table.loc["copy", ["copy_rate", "similarity"]].tolist() == pytest.approx([100, 100])
    assert table.loc["reference", "accuracy"] > 70 > 30 > table.loc["copy", "accuracy"]
    assert pd.isna(table.loc["reference", "bleu"])  # it has no other reference to be compared with
    sizes = records(results).groupby("method")["mask_size"].sum()
    assert sizes["random"] == sizes["zero-source"] < sizes["keep-overlap"]


def test_beyond_counts_a_flagged_row_as_a_miss_and_every_candidate_as_a_cost(results):
    table = pd.read_csv(results / "tables/beyond.csv").query("benchmark == 'pooled'")
    table = table.set_index("method")
    assert table.loc["best-of-n", "tokens"] > 3 * table.loc["prompt", "tokens"]
    flagged = records(results).query("flagged")
    assert len(flagged) and flagged["output"].equals(flagged["input"])
    assert not flagged["hit"].any() and flagged["similarity"].isna().all()


def test_all_the_latex_compiles(results, tmp_path):
    fragments = [path.read_text() for path in sorted(results.glob("tables/*.tex"))]
    assert ": Nucleus sampling" in compile_latex(tmp_path, fragments)


def test_the_report_opens_offline_and_fits_a_phone(results):
    with opened(results / "report.html", width=380) as page:
        assert page.locator("h2").first.text_content() == "Which methods beat the plain prompt?"
        table = pd.read_csv(results / "tables/table2.csv").query("benchmark == 'pooled'")
        gain = table.set_index("method").loc["sneuron", "faithful_difference"]
        row = page.locator(".effect", has=page.get_by_text("sneuron", exact=True))
        assert f"{gain:+.1f} [" in row.text_content()
        assert page.locator(".claims li").count() == len(published()) + len(CLAIMS)
        page.locator(".claims a", has_text="kNN-LM").last.click()
        assert "A style" in page.locator("#target-knn_claims tr:target").inner_text()
        top = page.locator("#scope").inner_text()
        assert "12 test sentences in 4 directions" in top and "4 prompts" in top
        assert page.locator("nav a").nth(1).text_content() == "Table 2: main results"
        page.locator(".neuron-map button").first.press("Enter")
        assert page.locator(".neuron h3").text_content().endswith("a neuron of “informal”")
        drawn = page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
        assert drawn == [True] * sum(target.figure for target in BUILT.values())
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_run_and_its_report_say_what_made_them(results, tiny_config, model_folder):
    found = yaml.safe_load((results / "provenance.yaml").read_text())
    [software] = found["computed_with"]
    assert software["device"].startswith("CPU") and software["stylesteer"] == __version__
    assert software["transformers"] == transformers.__version__
    assert torch.__version__.startswith(software["torch"])
    scorers = [tiny_config["scorers"][role] for role in ("similarity", "nli", "sts", "fluency")]
    used = [model_folder, tiny_config["selector"], *scorers]
    assert found["models"] == {name: fetch(name).revision for name in used}
    own = [each for each in found["prompts"] if each["direction"] == "formality: informal → formal"]
    texts = {method: each["text"] for each in own[::-1] for method in each["methods"]}
    assert texts["pnma"] == (
        '<s><|turn|>user\nBe formal.\nInput: "{sentence}"<|end|>\n<|turn|>assistant\nOutput: "'
    )
    assert "{examples}" in texts["few-shot"] and "### Response:" in texts["prompt-driver"]
    with opened(results / "report.html") as page:
        shown = page.locator("#provenance").text_content()
    for fact in (*software.values(), *found["models"].values(), *texts.values()):
        assert fact in shown


def test_a_methods_records_have_a_path_of_their_own(folder, results, tiny_config, model_folder):
    path = f"results/tiny/records/{slug(model_folder)}/pnma.parquet"
    assert planned(folder, tiny_config, path) == {"write_records": 1}
    snakemake(folder, tiny_config, path)
    expected = records(results).query("method == 'pnma'").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(folder / path), expected)
    refused = snakemake(folder, tiny_config, path.replace("pnma", "pmna"), check=False)
    assert "Did you mean 'pnma'" in refused and "Traceback" not in refused


def test_the_stored_masks_are_those_that_the_run_switched_off(results):
    masks = stylesteer.load_masks(*results.glob("neurons/*/all.safetensors"))
    sizes = (
        records(results).query("method == 'sneuron'").groupby(["benchmark", "source"])["mask_size"]
    )
    assert {name: e.sum() for name, e in masks.items()} == {
        "/".join(k): n for k, n in sizes.first().items()
    }
    assert len(pd.read_csv(results / "tables/neurons.csv")) == sizes.first().sum()


def test_the_style_scores_as_an_evaluate_module_equal_the_runs(results):
    rows = records(results).query("method == 'reference' and target == 'formal'")
    scores = evaluate.load(stylesteer.STYLE_SCORES).compute(
        predictions=rows["output"].tolist(),
        references=rows["input"].tolist(),
        run=str(results),
        benchmark="formality",
        target="formal",
    )
    for name in ("joint", "meaning", "fluency", "faithful"):
        assert scores[name] == pytest.approx(100 * rows[name].mean(), rel=1e-4)
        assert scores[name] > 0


def test_an_exported_pack_gives_the_runs_outputs_and_scores(folder, results, tiny_config):
    snakemake(folder, tiny_config, "results/tiny/packs/formality.pack")
    pack = stylesteer.load_pack(results / "packs/formality.pack")
    # `unrelated` draws by a sentence's id, and `reference` is no rewrite.
    rows = records(results).query(
        "benchmark == 'formality' and split == 'test' and method not in ('unrelated', 'reference')"
    )
    shown = {method for target in BUILT.values() for method in target.methods}
    assert set(rows["method"]) == shown - {"unrelated", "reference"}
    assert {"length", "answer"} <= set(rows["stop"])
    short, long = (f"{'no ' * n}way. see ya!" for n in (1, 40))
    outputs = (pack.rewrite(text, "formal", "unrelated")[0].output for text in (short, long))
    assert [output in tiny.sentences(side=1) for output in outputs] == [True, False]  # whole, split
    for (method, target), each in rows.groupby(["method", "target"]):
        found = pack.rewrite(each["input"], target, method)
        assert [result.output for result in found] == each["output"].tolist(), method
        if method in ("prompt", "copy", "adaptive"):
            scored = pack._score_rows(each["input"], found, target)
            assert scored["flaw"].tolist() == each["flaw"].tolist()
            for column in ("style_probability", "similarity", "perplexity", "joint", "faithful"):
                np.testing.assert_allclose(scored[column], each[column], rtol=1e-3)


def test_the_adapter_target_trains_once_and_its_pack_has_the_adapters(copy_of_a_run, tiny_config):
    # A random model keeps no meaning, so pairs are written with no check of it.
    folder, pack = copy_of_a_run(), "results/tiny/packs/formality.pack"
    config = tiny_config | {"plugins": [str(ROOT / "tests/true_pairs.py")]}
    config["tables"] = {"adapter": ["prompt", "checked", "adapter"]}
    snakemake(folder, config, "adapter", pack)
    rows = records(folder / "results/tiny").query("method == 'adapter' and target == 'formal'")
    found = stylesteer.load_pack(folder / pack).rewrite(rows["input"], "formal", "adapter")
    assert [each.output for each in found] == rows["output"].tolist() != []
    more = config | {"sentences": config["sentences"] | {"test": 4}}
    assert {"generate"} == {"generate", "train_adapters"} & {*planned(folder, more, "adapter")}


def test_training_on_two_devices_gives_one_trained_model(results, tiny_config, tmp_path):
    inputs = {"corpora": [results / "knn/data/politeness.parquet"]}
    inputs["parents"] = [results / "knn/pretrained/scratch"]
    networks = variants(tiny_config, "scratch", "train", **inputs)
    write_networks(networks, tmp_path / "checkpoints", tmp_path / "out", processes=2)
    two, one = (
        read_arrays(place / "scratch.style.politeness.safetensors", "style model")[1]
        for place in (tmp_path / "out", results / "knn/finetuned/scratch")
    )
    before, after = two["validation_losses"]
    assert after < before == pytest.approx(one["validation_losses"][0])


def test_the_rated_targets_wait_for_answers_and_then_count_them(folder, results, tiny_config):
    snakemake(folder, tiny_config, "knn_table2", "knn_figure4")
    assert "needs people's ratings" in (results / "tables/knn_table2.md").read_text()

    key = read_frame(results / "knn/survey_key.parquet", "survey key")[0]
    theirs = key["ours"].map({"A": "B", "B": "A"})
    [archived] = results.glob("knn/survey_keys/*")
    assert read_frame(archived, "survey key")[0].equals(key)
    (folder / "returned/tiny").mkdir(parents=True)
    for rater in ("one", "two"):
        answers = key[["item"]].assign(rater=rater, fluency=theirs, style=key["ours"])
        answers.to_csv(folder / f"returned/tiny/{rater}.csv", index=False)
    config = tiny_config | {"knn": tiny_config["knn"] | {"survey": {"answers": "returned"}}}
    snakemake(folder, config, *RATED)
    table = pd.read_csv(results / "tables/knn_table2.csv")
    assert set(zip(table["aspect"], table["preferred"], table["agreement"], strict=True)) == {
        ("fluency", 0, 100),
        ("style", 100, 100),
    }
    figure = pd.read_csv(results / "tables/knn_figure5.csv")
    assert set(figure.query("aspect == 'fluency'")["tendency"]) == {-100}


def test_a_deleted_table_a_new_one_or_a_new_scorer_generates_nothing(
    folder, results, tiny_config, length_metric
):
    (results / "tables/table4.md").unlink()
    config = tiny_config | {"tables": {"mine": ["sneuron", "copy"]}}
    config["scorers"] = config["scorers"] | {"evaluate": [length_metric]}
    assert not {"generate", "score"} & set(planned(folder, config))
    snakemake(folder, config, "mine", "table10")
    mine = pd.read_csv(results / "tables/mine.csv")
    assert set(mine.query("method == 'copy'")["length"]) == {1}
    assert "needs a second model" in (results / "tables/table10.md").read_text()
    # The other tables were built with other settings, so their rows are not mixed in.
    assert set(pd.read_csv(results / "metrics.csv")["method"]) == {"sneuron", "copy"}


@pytest.mark.slow
def test_a_users_own_corpus_is_a_benchmark_through_config_alone(tmp_path, tiny_config):
    (tmp_path / "data").mkdir()
    files = {"chat": "chat.txt", "letter": "letter.txt"}
    for side, name in enumerate(files.values()):
        (tmp_path / "data" / name).write_text("\n".join(tiny.sentences(side=side)), "utf-8")
    own = {"name": "office", "styles": [*files], "sources": [{"files": files}]}
    config = {"benchmarks": [own | {"validation": 5, "test": 5}], "tables": {"mine": ["copy"]}}
    snakemake(tmp_path, tiny_config | config, "mine")
    table = pd.read_csv(tmp_path / "results/tiny/tables/mine.csv").query("benchmark == 'office'")
    assert table[["source", "n"]].values.tolist() == [["chat", 3], ["letter", 3]]
