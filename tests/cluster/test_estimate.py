import os
import re
import subprocess
import sys

import pytest
import yaml
from runs import LIBRARY, planned, snakemake

from stylesteer.pipeline.costs.dag import Dag, Job
from stylesteer.pipeline.costs.estimate import Cost, job_costs, wall_seconds
from stylesteer.pipeline.costs.jobs import job_work
from stylesteer.pipeline.costs.work import Rates, Work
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
