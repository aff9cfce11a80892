"""Run the real workflow in a scratch folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
LIBRARY = ROOT / "config" / "benchmarks"


def preset(name):
    return yaml.safe_load((ROOT / "config" / f"{name}.yaml").read_text())


def snakemake(folder, config, *arguments, check=True):
    """Everything that it printed. The Hub is off, so that nothing here needs a network."""
    (folder / "run.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", ROOT / "Snakefile"]
    result = subprocess.run(
        [*command, "--cores", "2", "--configfile", "run.yaml"],
        cwd=folder,
        env={**os.environ, "HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (result.returncode == 0) == check, result.stdout
    return result.stdout


def planned(folder, config, *targets):
    """How many jobs of each rule a run would start."""
    output = snakemake(folder, config, *targets, "--dry-run")
    summary = output.partition("Job stats:")[2].partition("\ntotal")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", summary, re.M)}
