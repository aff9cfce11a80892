"""A plug-in's table through the profile, on real Slurm, with a job cancelled and the config
edited on the way."""

import pytest
import yaml
from cluster.slurm import obstacle, running, until
from runs import ROOT, finish, snakemake, start

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(obstacle()), reason=obstacle())]

# So little memory that a retry asks for a second GPU.
SITE = {"gpu_partition": "heavy", "gpu_model": "pretend", "gpu_memory": 10}
SITE["gpu_constraint"] = "a100|h100"


@pytest.fixture(scope="module")
def config(tiny_config):
    own = {"plugins": [str(ROOT / "tests/plugins/ranking.py")], "tables": {"mine": ["own"]}}
    own["methods"] = {"own": {"mask": {"ranking": "own", "k": 20}}}
    return tiny_config | own | {"cluster": SITE}


@pytest.fixture(scope="module")
def submitted(config, tmp_path_factory):
    """The run's results, and Slurm's record of its jobs."""
    folder = tmp_path_factory.mktemp("on a cluster")
    options = ["--profile", ROOT / "slurm", "--slurm-init-seconds-before-status-checks", "1"]
    with running() as slurm:
        process = start(folder, config, "mine", *options, env=slurm.env)
        try:
            until(lambda: process.poll() is not None or any(folder.glob("*/*/logs/generate/*/*/*")))
            edited = config | {"run": "other", "generation": {"instruction": "Go {target}."}}
            (folder / "tiny.yaml").write_text(yaml.safe_dump(edited))
            for job in of_rule(slurm.jobs(), "generate"):
                slurm("scancel", job["JobId"])
        finally:
            finish(process)
        return folder / "results/tiny", slurm.jobs()


def of_rule(jobs, rule):
    return [job for job in jobs if job["Comment"].startswith(f"rule_{rule}_")]


def test_the_table_equals_the_local_one(submitted, config, copy_of_a_run):
    local = copy_of_a_run()
    snakemake(local, config, "mine")
    for name in ("tables/mine.csv", "tables/mine.md"):
        assert (submitted[0] / name).read_text() == (local / "results/tiny" / name).read_text()


def test_a_cancelled_job_is_retried_with_more_of_everything(submitted):
    results, jobs = submitted
    asked = ("JobState", "TresPerJob", "MinMemoryNode", "TimeLimit", "NumTasks")
    assert [[job[key] for key in asked] for job in of_rule(jobs, "generate")] == [
        ["CANCELLED", "gres:gpu:pretend:1", "4000M", "01:12:00", "1"],
        ["COMPLETED", "gres:gpu:pretend:2", "6000M", "02:24:00", "1"],
    ]
    assert {job["CPUs/Task"] for job in of_rule(jobs, "generate")} == {"2"}
    assert {job["Features"] for job in of_rule(jobs, "generate")} == {"a100|h100"}
    [log] = results.glob("logs/generate/*/*/*")
    assert "GPUs: 0, 1." in log.read_text()


def test_light_jobs_ask_for_no_gpu_and_downloads_are_not_submitted(submitted):
    jobs = submitted[1]
    places = {(job["Partition"], "TresPerJob" in job) for job in of_rule(jobs, "prepare_benchmark")}
    assert places == {("light", False)}
    assert {job["Partition"] for job in of_rule(jobs, "score")} == {"heavy"}
    assert not of_rule(jobs, "fetch_model")
