"""What a change runs again. The run's files are empty, since only Snakemake's plan matters."""

import json
import os
import shutil
from pathlib import Path

import pytest
import tiny
import yaml
from filelock import FileLock
from runs import ROOT, contents, finish, planned, snakemake, start

pytestmark = pytest.mark.slow
BOTH = ("office", "sentiment")
GROUPS = ("prompt", "sweep.sneuron", "sneuron", "sweep.own", "own")
CODE = "EDITED = True\n"
TABLE = {"tables", "summaries", "metrics.csv", "provenance.yaml"}


@pytest.fixture(scope="module")
def original(tmp_path_factory, tiny_config):
    folder = tmp_path_factory.mktemp("original")
    for name in ("config", "envs", "profiles", "slurm", "src", "workflow"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    shutil.copy(ROOT / "Snakefile", folder)
    tiny.save_model(folder / "rewriter")
    (folder / "data").mkdir()
    files = {"chat": "chat.txt", "letter": "letter.txt"}
    for name in files.values():
        (folder / "data" / name).write_text("A line.\n" * 200)
    office = {"name": "office", "styles": [*files], "sources": [{"files": files}]}
    config = tiny_config | {"models": ["rewriter"], "benchmarks": [office, "sample/sentiment"]}
    config |= {"jobs": {"split_by": "benchmark"}, "tables": {"mine": ["prompt", "sneuron", "own"]}}
    shutil.copy(ROOT / "tests/plugins/ranking.py", folder)
    shutil.copy(ROOT / "tests/length_ratio.py", folder)
    config |= {"plugins": ["ranking.py"], "methods": {"own": {"mask": {"ranking": "own"}}}}
    metric = {"name": "length", "path": "length_ratio.py", "key": "ratio"}
    config["scorers"] = config["scorers"] | {"evaluate": [metric]}
    for path in pending(folder, config):
        (folder / "results/tiny" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "results/tiny" / path).touch()
    snakemake(folder, config, "mine", "--touch", "--forceall", root=folder)
    return folder, config


@pytest.fixture
def again(original):
    """What would be made again after a change, by stage: `scores/prompt/office` and the like."""
    folder, config = original

    def again(edited=None, added="\n", **change):
        path = folder / (edited or "Snakefile")
        before, times = path.read_bytes(), path.stat()
        path.write_bytes(before + added.encode() * bool(edited))
        try:
            paths = pending(folder, config | change)
        finally:
            path.write_bytes(before)
            os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        return {stage(path) for path in paths} - {"config.yaml"}

    return again


def pending(folder, config):
    lines = snakemake(folder, config, "mine", "--summary", root=folder).splitlines()
    paths = (line.split("\t")[0] for line in lines if line.endswith("update pending"))
    return [Path(path).relative_to("results/tiny") for path in paths]


def stage(path):
    if path.parts[0] in (*TABLE, "config.yaml"):
        return path.parts[0]
    parts = path.parent.parts if path.parts[0] == "data" else path.with_suffix("").parts
    return "/".join(part for part in parts if part != "rewriter")


def generated(groups=GROUPS, benchmarks=BOTH):
    found = {f"{s}/{g}/{b}" for s in ("outputs", "scores") for g in groups for b in benchmarks}
    swept = [group.removeprefix("sweep.") for group in groups if group.startswith("sweep.")]
    found |= {f"tuning/{ranking}/{name}" for ranking in swept for name in benchmarks}
    return TABLE | found | {"measures/mine/length"}


def of(stages, benchmarks=BOTH):
    return {f"{each}/{name}" for each in stages.split() for name in benchmarks}


def test_no_change_and_a_new_cluster_run_nothing(again):
    assert again() == again(cluster={"gpu_memory": 24, "account": "other"}) == set()


def test_a_changed_corpus_runs_its_own_benchmark_again(again):
    expected = of("data judges statistics", ["office"]) | generated(benchmarks=["office"])
    assert again("data/chat.txt") == expected


def test_a_changed_model_keeps_the_splits_and_judges(again):
    assert again("rewriter/config.json") == {"models"} | of("statistics") | generated()


def test_a_changed_prompt_keeps_the_statistics_too(again):
    assert again(generation={"instruction": "Go {target}.", "dtype": "float32"}) == generated()


def test_a_changed_seed_keeps_only_the_models(again):
    assert again(seed=1) == of("data judges statistics") | generated()


def test_a_changed_decoder_runs_only_the_method_that_uses_it(again):
    normed = {"mask": {"ranking": "sneuron"}, "decoding": {"name": "dola", "final_norm": True}}
    assert again(methods={"sneuron": normed, "own": {"mask": {"ranking": "own"}}}) == generated(
        ["sneuron"]
    )


@pytest.mark.parametrize(
    "edited", ["src/stylesteer/base/errors.py", "workflow/scripts/generate.py", "envs/gpu.yaml"]
)
def test_an_edit_of_our_code_runs_nothing(again, edited):
    assert again(edited, "# A comment.\n" if edited.endswith("yaml") else CODE) == set()


def test_a_raised_result_version_runs_its_stage_and_what_follows(again):
    def raised(stage):
        return again("src/stylesteer/base/versions.py", f"VERSIONS[{stage!r}] += 1\n")

    assert raised("statistics") == of("statistics") | generated() - of(
        "outputs/prompt scores/prompt"
    )
    assert raised("tables") == TABLE


def test_keys_of_ones_own_run_nothing(again):
    assert again(extra={"my_key": 1}) == set()


def test_a_copy_of_the_project_in_another_place_has_nothing_to_do(original, tmp_path):
    folder, config = original
    assert pending(shutil.copytree(folder, tmp_path / "copy", symlinks=True), config) == []


def test_the_results_of_the_first_release_are_kept(tmp_path, tiny_config):
    snakemake(tmp_path, tiny_config, "table7")
    splits = "results/tiny/data/formality/splits.parquet"
    call = json.dumps({"function": "prepare.write_splits", "arguments": {}, "code": "0"})
    outputs = [splits, "results/tiny/tables/table7.md"]
    rule = f"rule old:\n output: {outputs!r}\n params: call=lambda w: {call!r}\n shell: 'true'\n"
    (tmp_path / "Snakefile").write_text(rule)
    snakemake(tmp_path, tiny_config, "--touch", "--forceall", root=tmp_path)
    (tmp_path / "Snakefile").unlink()
    (tmp_path / "results/tiny/provenance.yaml").unlink()
    saved = yaml.safe_load((tmp_path / "results/tiny/config.yaml").read_text())
    del saved["scorers"]["fluency"]
    saved["knn"]["continuations"]["contrast"] = {"strength": 2, "frequency": 1, "cutoff": 0.05}
    (tmp_path / "results/tiny/config.yaml").write_text(yaml.safe_dump(saved))

    before = contents(tmp_path / "results")
    assert "once more, with --touch" in snakemake(tmp_path, tiny_config, "table7", check=False)
    other = snakemake(tmp_path, tiny_config | {"seed": 1}, "table7", "--touch", check=False)
    assert "was made with other `seed`" in other
    snakemake(tmp_path, tiny_config, "table7", "--touch")
    jobs = planned(tmp_path, tiny_config, "table7")
    assert "write_table" in jobs and "prepare_benchmark" not in jobs  # Only tables have changed.
    assert contents(tmp_path / "results") == before
    assert "prepare_benchmark" in planned(tmp_path, tiny_config | {"seed": 1}, "table7")


def test_a_changed_ranking_of_a_plug_in_runs_its_sweep_and_method_only(again):
    groups = ["sweep.own", "own"]
    assert again("ranking.py", CODE) == generated(groups)


def test_a_changed_metric_file_runs_only_its_measure(again):
    assert again("length_ratio.py", CODE) == TABLE | {"measures/mine/length"}


def test_two_runs_share_a_folder_but_no_file_and_one_run_has_one_snakemake(tmp_path, tiny_config):
    first, second = (tiny_config | {"run": f"run{n}", "seed": n} for n in (1, 2))
    snakemake(tmp_path, first, "table7")
    with FileLock(tmp_path / "results/run1/.lock"):
        before = contents(tmp_path / "results/run1")
        both = [start(tmp_path, config, "table7", "--forceall") for config in (first, second)]
        assert "Another Snakemake is working in results/run1" in finish(both[0], check=False)
        finish(both[1])
        assert contents(tmp_path / "results/run1") == before
    other = contents(tmp_path / "results/run2")
    assert set(other) - {Path(".lock")} == set(before) - {Path(".lock")}
    assert other[Path("tables/table7.md")] != before[Path("tables/table7.md")]
