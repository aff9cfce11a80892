import os
import subprocess
import sys
import warnings

import pytest
import torch

from stylesteer.base.errors import UserError
from stylesteer.pipeline import gpu_check

# With a torch that has no CUDA, whichever is installed.
JOB = """
import sys, types
from stylesteer.pipeline.job import job
if sys.argv[2] == "torch":
    import torch
    torch.backends.cuda.is_built = lambda: False
rule = {"config": {"plugins": [], "jobs": {"batch_size": "auto"}}, "input": {}, "threads": 1}
with job(types.SimpleNamespace(log=[sys.argv[1]], resources={"gpu": 1}, **rule)):
    print("worked", "torch" in sys.modules)
"""
# An nvidia-smi from before it knew of compute_cap.
OLD_DRIVER = 'case "$1" in *compute_cap*) exit 2;; esac; echo "GPU-a, 16000"'


def run_job(folder, nvidia_smi, imports="torch", **more):
    (folder / "nvidia-smi").write_text(f"#!/bin/sh\n{nvidia_smi}\n")
    (folder / "nvidia-smi").chmod(0o755)
    env = {k: v for k, v in os.environ.items() if not k.startswith(("CUDA", "SLURM", "STYLESTEER"))}
    env |= {"PATH": f"{folder}:{env['PATH']}", "TMPDIR": str(folder), **more}
    command = [sys.executable, "-c", JOB, folder / "log", imports]
    return subprocess.run(command, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("nvidia_smi", ['echo "GPU-a, 24000, 8.6"', OLD_DRIVER])
def test_a_job_that_cannot_use_its_gpu_fails_before_its_work(tmp_path, nvidia_smi):
    done = run_job(tmp_path, nvidia_smi)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "no CUDA" in line and "STYLESTEER_ALLOW_CPU=1" in line


def test_it_may_be_allowed_to_go_on_with_a_warning(tmp_path):
    done = run_job(tmp_path, "exit 1", CUDA_VISIBLE_DEVICES="0", STYLESTEER_ALLOW_CPU="1")
    assert done.stdout == "worked True\n" and "runs on the CPU" in done.stderr


def test_a_machine_with_no_gpu_is_not_checked(tmp_path):
    done = run_job(tmp_path, "exit 1", imports="nothing")
    assert (done.stdout, done.stderr) == ("worked False\n", "")


@pytest.fixture
def v100(monkeypatch):
    """A build for CUDA 13, on a machine with one V100."""
    monkeypatch.delenv(gpu_check.ALLOW_CPU, raising=False)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    answers = {"is_available": True, "device_count": 1, "get_device_capability": (7, 0)}
    answers |= {"get_device_name": "Tesla V100", "get_arch_list": ["sm_75", "sm_80"]}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *arguments, answer=answer: answer)


def test_an_old_driver_is_named(v100, monkeypatch):
    def is_available():
        warnings.warn("The driver is too old (found version 12040).", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    with pytest.raises(UserError, match=r"CUDA 13\.0 finds no GPU .*too old .*12040"):
        gpu_check.check_gpus()


def test_a_card_passes_only_if_something_runs_on_it(v100, monkeypatch):
    def fail(*arguments, **keywords):
        raise RuntimeError("CUDA error: no kernel image\nand more")

    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))
    gpu_check.check_gpus()
    monkeypatch.setattr(torch, "ones", fail)
    with pytest.raises(UserError, match=r"sm_75, sm_80.*V100 \(capability 7\.0\).*image\. Install"):
        gpu_check.check_gpus()


def test_a_gpu_that_fails_its_trial_is_hidden_where_the_cpu_is_allowed(v100, monkeypatch, caplog):
    monkeypatch.setenv(gpu_check.ALLOW_CPU, "1")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-that-is-not-there")
    gpu_check.check_gpus()
    assert os.environ["CUDA_VISIBLE_DEVICES"] == ""
    assert "cannot use its GPU: torch" in caplog.text
