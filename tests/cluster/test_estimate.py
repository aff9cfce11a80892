import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import yaml
from runs import LIBRARY, planned, snakemake

from stylesteer.pipeline.config import Cluster
from stylesteer.pipeline.costs import measuring
from stylesteer.pipeline.costs.dag import Dag, Job
from stylesteer.pipeline.costs.decoding import Outputs, cache_mb, decoding
from stylesteer.pipeline.costs.estimate import job_costs, wall_seconds
from stylesteer.pipeline.costs.jobs import job_work
from stylesteer.pipeline.costs.limits import too_large
from stylesteer.pipeline.costs.papers import knn_jobs
from stylesteer.pipeline.costs.work import Cost, Rates, Work
from stylesteer.pipeline.plan import Plan, slug

MODEL = "nobody/a-8B"


@pytest.fixture
def estimate(tmp_path, tiny_config):
    def estimate(*arguments, status=0, **changes):
        (tmp_path / "mine.yaml").write_text(yaml.safe_dump(tiny_config | changes))
        command = [sys.executable, "-X", "importtime", "-m", "stylesteer", "estimate"]
        done = subprocess.run(
            [*command, *arguments, "--configfile", "mine.yaml"],
            cwd=tmp_path,
            env=os.environ | {"HF_HUB_OFFLINE": "1", "CUDA_VISIBLE_DEVICES": ""},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr[-2000:]
        assert bool(re.search(r"\| +torch$", done.stderr, re.M)) == ("--measure" in arguments)
        chatter = ("import time", "Using ")  # Snakemake names its profiles.
        errors = [line for line in done.stderr.splitlines() if not line.startswith(chatter)]
        assert len(errors) == status, errors
        return errors[0] if status else done.stdout

    return estimate


def test_it_counts_the_jobs_of_a_dry_run_on_one_screen_and_runs_none(
    estimate, tiny_config, tmp_path
):
    screen = estimate()
    assert not (tmp_path / "results").exists()
    assert f": {sum(planned(tmp_path, tiny_config).values())} jobs to run, 0 done" in screen
    assert len(screen.splitlines()) < 24
    assert max(map(len, screen.splitlines())) <= 80
    assert "stated for" in screen
    assert "A GPU" not in screen


def test_a_job_that_is_done_counts_again_only_when_its_settings_change(
    estimate, tiny_config, tmp_path
):
    splits = "results/tiny/data/formality/splits.parquet"
    snakemake(tmp_path, tiny_config, splits)
    assert estimate(splits).startswith("Nothing to do")
    assert "to run, 1 done" in estimate("table2")
    assert "1 jobs to run, 0 done" in estimate(splits, "--config", "seed=1")


def test_a_cluster_has_gpu_hours_that_follow_the_stated_rate(estimate):
    def total(*rate):
        screen = estimate("table2", "--profile", "slurm", *rate, models=[MODEL])
        assert "on a cluster" in screen
        assert "GB more, 16 GB of it models" in screen
        assert ("TFLOP/s, as you stated" in screen) == bool(rate)
        return float(re.search(r"^total +\d+ +\S+ +(\S+)", screen, re.M)[1])

    assert 0 < 10 * total() < total("--tflops", "0.01")


def test_a_measured_rate_is_called_so(estimate):
    assert "GFLOP/s, measured here" in estimate("table2", "--measure")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tabel2"], "No rule to produce tabel2"),
        (["--config", "sed=1"], "Did you mean 'seed'"),
        (["--config", "seed"], "name=value"),
        (["--config", "sentences.test=8"], "--config 'sentences={test: 8}'"),
        (["--gflops", "0"], "give a rate above 0"),
        (["--bandwidth", "-1"], "give a rate above 0"),
    ],
)
def test_bad_input_gets_one_line(estimate, arguments, message):
    assert message in estimate(*arguments, status=1)


@pytest.fixture
def flops(tiny_config):
    def flops(rule="generate", test=3, method=None, needs=(), **changes):
        own = {"methods": {"own": method or {}}, "tables": {"mine": ["own"]}}
        own |= {"models": [MODEL], "sentences": {"test": test}, **changes}
        wildcards = {"model": slug(MODEL), "group": "own", "shard": "all"}
        before = [Job("score", wildcards, done=done) for done in needs]
        return job_work(Plan(tiny_config | own, LIBRARY), Job(rule, wildcards, needs=before)).flops

    return flops


def test_generation_costs_more_with_more_sentences_seeds_and_tokens(flops):
    assert flops(test=9) - flops(test=6) == pytest.approx(flops(test=6) - flops())
    assert flops(method={"decoding": "nucleus"}, seeds=[0, 1]) == flops(test=6) > flops()
    method = {"mask": {"ranking": "sneuron"}, "decoding": "dola"}
    assert flops() < flops(method=method) < flops(method=method | {"prompt": "driver"}) / 1.5


def test_a_further_score_counts_outputs_that_are_already_there(flops):
    assert flops("measure", needs=[True, False]) == 2 * flops("measure", needs=[False]) > 0


def test_an_unknown_rule_has_a_small_cost(tiny_config):
    job = Job("something_new", {"shard": "all"})
    assert 0 < job_costs(Dag(Plan(tiny_config, LIBRARY), [job], 1), Rates(), 0)[job].seconds < 10


def test_only_training_is_faster_on_more_gpus():
    def speed_up(work):
        return work.duration(Rates(), 1, 1) / work.duration(Rates(), 1, 4)

    assert [speed_up(Work(flops=1e18, batches=n)) for n in (0, 24)] == pytest.approx([1, 4])


def test_a_run_takes_as_long_as_its_longest_chain_or_its_busiest_device():
    first = Job("a", needs=[Job("done", done=True)])
    jobs = [first, *(Job("b", needs=[first]) for _ in range(5))]
    found = dict.fromkeys(jobs, Cost(10, threads=2, gpus=1, memory_mb=0, vram_mb=0, disk_mb=0))
    machines = [(None, 4), (100, 100), (4, 100), (100, 1)]
    assert [wall_seconds(found, *each) for each in machines] == [20, 20, 30, 60]


def test_float32_does_not_get_the_rate_of_bfloat16(tiny_config):
    assert Work(flops=1e15, float32=1).duration(Rates(), 1, 1) == pytest.approx(1e3 / 19.5 / 0.4)
    plan, named = Plan(tiny_config, LIBRARY), {"shard": "scratch"}
    rules = ("pretrain", "finetune", "build_datastores", "score_curves")
    assert [job_work(plan, Job(rule, named)).float32 for rule in rules] == [0, 0, 1, 1]


def test_small_batches_wait_for_memory_and_large_ones_for_the_products(tiny_config):
    def seconds(batch_size, dtype="auto", **rates):
        changes = {"jobs": {"batch_size": batch_size}, "generation": {"dtype": dtype}}
        outputs = Outputs(count=10_000, prompt=26, usual=16, cap=48, run_on=0, billions=8)
        work = decoding(Plan(tiny_config | changes, LIBRARY).config, MODEL, [outputs])
        return replace(work, float32=dtype == "float32").duration(Rates(**rates), 1, 1)

    a_step = 16 / (0.7 * 2039)  # GB of weights, and GB/s
    assert seconds(1) == seconds(1, tflops=990) == pytest.approx(160_000 * a_step, rel=0.01)
    assert seconds(1, bandwidth=2 * 2039) == pytest.approx(seconds(1) / 2)
    assert seconds(1, "float32") == pytest.approx(2 * seconds(1))
    assert seconds("auto") == pytest.approx(160_000 * 16e9 / (0.4 * 312e12) + 16 * a_step)
    # However large the batch, each token reads those before it.
    cache = 160_000 * (26 + 8) * cache_mb(MODEL) / 1000 / (0.7 * 2039)
    assert seconds(160_000, tflops=1e9) == pytest.approx(cache + 17 * a_step)


@pytest.mark.parametrize(("size", "cache"), [(1, 2**30), (6, 4e9), (70, 5 * 2**30)])
def test_the_estimate_has_the_batches_that_a_job_gets(tiny_config, size, cache):
    def work(batch_size):
        changes = {"jobs": {"batch_size": batch_size}, "generation": {"dtype": "auto"}}
        config = Plan(tiny_config | changes, LIBRARY).config
        return decoding(config, model, [Outputs(10_000, 26, 16, 48, 0, size)])

    model = f"nobody/a-{size}B"
    assert work("auto") == work(int(cache / 1e6 / cache_mb(model) / (26 + 48)))


def test_a_job_serves_the_knn_lm_if_nothing_else_needs_it(tiny_config):
    shared, own = Job("fetch_model"), Job("fetch_corpus")
    scoring = Job("score_continuations", needs=[shared, own])
    tables = [Job("write_table", {"table": "knn_methods"}, needs=[scoring])]
    tables += [Job("write_table", {"table": "table2"}, needs=[shared])]
    others = [Job("write_report", needs=tables), Job("fetch", has_script=False, needs=[own])]
    dag = Dag(Plan(tiny_config, LIBRARY), [shared, own, scoring, *tables, *others], 1)
    assert knn_jobs(dag) == {own, scoring, tables[0]}


FITS = Cost(2880 * 60, threads=1, gpus=4, memory_mb=240_000, vram_mb=320_000, disk_mb=0)


@pytest.mark.parametrize(
    ("cost", "asked", "warning"),
    [
        ({"memory_mb": 265_000}, {}, "265 GB of memory, but the limit is 240"),
        ({"seconds": 3000 * 60}, {}, "3000 minutes, but the limit is 2880"),
        ({"vram_mb": 330_000}, {}, "330 GB on GPUs, but the limit is 320"),
        ({"vram_mb": 90_000, "splits": False}, {}, "90 GB on one GPU, but the limit is 80"),
        ({}, {"gpus": 8}, "8 GPUs, but the limit is 4"),
        ({}, {"memory_mb": 300_000}, "300 GB of memory"),
        ({}, {"minutes": 4000}, "4000 minutes"),
    ],
)
def test_a_job_that_no_node_holds_gets_a_warning(cost, asked, warning):
    large = replace(FITS, **cost)
    found = {Job("a"): FITS, Job("a", **asked): large, Job("a", local=True, **asked): large}
    [given] = too_large(Cluster(), found)
    assert f"1 job of a needs {warning}" in given


def test_the_screen_has_each_papers_share_and_the_sites_limits(estimate):
    asked = ["--profile", "slurm", "--bandwidth", "3350", "--set-resources", "score:runtime=4000"]
    screen = estimate(*asked, models=[MODEL], cluster={"gpu_memory": 12, "gpus_per_node": 1})
    assert max(map(len, screen.splitlines())) <= 80
    hours = re.findall(r"^(?:total| sNeuron\D+| the style\D+) +\d+ +\S+ +(\S+)", screen, re.M)
    total, first, second = map(float, hours)
    assert total == pytest.approx(first + second, abs=0.011)
    share = int(re.search(r"of the GPU hours, the style kNN-LM (\d+)%", screen)[1])
    assert share == pytest.approx(100 * second / total, abs=2)
    text = " ".join(screen.split())
    assert "of generate need up to 45 GB on GPUs, but the limit is 12" in text
    assert "of score need up to 4000 minutes" in text
    assert "3350 GB/s, as you stated. Nothing has been run on a GPU" in text


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpus_rates_are_measured_in_the_units_of_their_options():
    assert 1 < measuring.measured_tflops() < 10_000
    assert 50 < measuring.measured_bandwidth() < 50_000
