"""kill -9 of Snakemake and all its jobs, in each stage that takes long."""

import json
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from runs import contents, finish, snakemake, start

from stylesteer.base.storage import read_json

TARGETS = ("mine", "knn_figure3")
STAGES = ["statistics", "completions", "outputs", "scores", "tables"]
STAGES += ["knn/finetuned", "knn/datastores", "knn/retrieval"]


@pytest.fixture(scope="module")
def run(copy_of_a_run, tiny_config):
    """Killed in statistics and training, then in generation and a datastore, then left to end."""
    folder, config = copy_of_a_run(), tiny_config | {"tables": {"mine": ["ape"]}}
    results = folder / "results/tiny"
    snakemake(folder, config, *TARGETS)
    run = SimpleNamespace(results=results, undisturbed=contents(results))
    for stage in STAGES:
        shutil.rmtree(results / stage)

    def killed(points):
        env = {"PYTHONPATH": str(Path(__file__).with_name("killer")), "KILL_AT": json.dumps(points)}
        process = start(folder, config, *TARGETS, env=env)
        output = finish(process, check=False)
        assert process.returncode == -signal.SIGKILL, output
        for mark in folder.glob("reached.*"):
            mark.unlink()
        return contents(results)

    run.first = killed({"/statistics/": 1, ".checkpoint": 2})
    run.second = killed({"/completions/": 6, "datastore.json": 2})
    snakemake(folder, config, *TARGETS)
    run.last = contents(results)
    return run


def under(files, folder):
    return {path: data for path, data in files.items() if path.is_relative_to(folder)}


def visible(files):
    return [path for path in files if not any(part.startswith(".") for part in path.parts)]


def test_nothing_half_written_has_the_name_of_a_result(run):
    for files, stage in [(run.first, "statistics"), (run.second, "knn/datastores")]:
        assert under(files, stage)
        assert not visible(under(files, stage))
        assert set(under(run.last, stage)) == set(under(run.undisturbed, stage))
    assert not under(run.first, "knn/finetuned")
    assert not under(run.second, "outputs")


def test_the_same_command_ends_with_the_same_tables(run):
    for folder in ("statistics", "knn/finetuned", "knn/datastores"):
        assert under(run.last, folder) == under(run.undisturbed, folder) != {}
    tables = under(run.last, "tables")
    assert len(tables) == 3 * len(TARGETS)
    assert tables.items() <= run.undisturbed.items()


def test_training_goes_on_from_its_checkpoint(run):
    assert b"Going on from epoch 1, step 1." in run.second[Path("logs/finetune/scratch.log")]


def test_generation_goes_on_from_its_saved_parts(run):
    def saved(files):
        parts = (run.results / path for path in visible(under(files, "completions")))
        return sum(len(read_json(part, "completions")["completions"]) for part in parts)

    # Three sentences in each of four directions, and none twice.
    assert (saved(run.second), saved(run.last)) == (5, 12)
