"""Run the real workflow in a scratch folder."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from stylesteer.knnlm.spec import VariantsSpec
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan

ROOT = Path(__file__).parent.parent
LIBRARY = ROOT / "config" / "benchmarks"


def preset(name):
    return yaml.safe_load((ROOT / "config" / f"{name}.yaml").read_text())


def start(folder, config, *arguments, root=ROOT, env=None):
    """In a process group of its own. The Hub is off, so that nothing here needs a network."""
    name = f"{config['run']}.yaml"
    # The order matters: a subset of a corpus may name only earlier ones.
    (folder / name).write_text(yaml.safe_dump(config, sort_keys=False))
    command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", root / "Snakefile"]
    return subprocess.Popen(
        [*command, "--cores", "2", "--configfile", name],
        cwd=folder,
        env={**os.environ, "HF_HUB_OFFLINE": "1", **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process, check=True, timeout=900):
    """Everything that it printed."""
    try:
        output = process.communicate(timeout=timeout)[0]
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode == 0) == check, output
    return output


def snakemake(folder, config, *arguments, check=True, **options):
    return finish(start(folder, config, *arguments, **options), check)


def variants(config, shard, splits, **inputs):
    """As the job that trains on `splits` gets them."""
    from stylesteer.knnlm.variants import Variants  # which imports torch

    spec = params.variants(Plan(config, LIBRARY), shard, splits, "validation")
    return Variants(VariantsSpec(**spec), inputs)


def contents(folder):
    """Every file under it, with its bytes."""
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def planned(folder, config, *targets, **options):
    """How many jobs of each rule a run would start."""
    output = snakemake(folder, config, *targets, "--dry-run", **options)
    summary = output.partition("Job stats:")[2].partition("\ntotal")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", summary, re.M)}
