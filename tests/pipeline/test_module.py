"""The workflow as a part of someone else's, in another folder."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from runs import ROOT

from stylesteer.pipeline.plan import slug


def run(folder, snakefile, *arguments):
    (folder / "Snakefile").write_text(snakefile)
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def module(config):
    return (
        f"module steer:\n snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n config: {config!r}\n"
        "use rule * from steer as steer_*\n"
    )


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_a_module_needs_only_the_keys_that_it_changes(tmp_path):
    own = "rule mine:\n default_target: True\n input: 'results/lab/tables/table2.csv'\n"
    printed = run(tmp_path, module({"run": "lab"}) + own, "--dry-run")
    assert "results/lab/outputs/HuggingFaceTB--SmolLM2-135M-Instruct/sneuron/all" in printed


def test_a_renamed_target_builds_just_its_own_table(tmp_path, tiny_config):
    printed = run(tmp_path, module(tiny_config), "steer_table7", "steer_report", "--dry-run")
    assert re.search(r"^steer_write_table +1$", printed, re.M) and "steer_generate" not in printed


@pytest.mark.slow
def test_the_manuals_example_reads_a_methods_records(tmp_path, tiny_config, model_folder):
    [example] = re.findall(
        r"```snakemake\n(.*?)```", (ROOT / "docs/building-on.md").read_text(), re.S
    )
    example = example.replace("../stylesteer", str(ROOT))
    example = example.replace('{"run": "lab"}', repr(tiny_config | {"run": "lab"}))
    run(tmp_path, example.replace("HuggingFaceTB--SmolLM2-135M-Instruct", slug(model_folder)))
    worst = pd.read_csv(tmp_path / "worst.csv")
    assert set(worst["method"]) == {"pnma"} and len(worst) == 10
