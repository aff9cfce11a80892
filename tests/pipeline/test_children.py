import subprocess
import sys

import pytest
import yaml
from runs import LIBRARY, ROOT

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.pipeline import knn_params
from stylesteer.pipeline.call import bound
from stylesteer.pipeline.plan import Plan


def test_the_processes_of_training_import_what_their_job_does(tmp_path, monkeypatch):
    run, printed = subprocess.run, []

    def without_installed_packages(command, **options):
        code = "import stylesteer.pipeline as p, yaml; print(p.__path__[0], yaml.__file__); exit(1)"
        done = run([sys.executable, "-S", "-c", code], stdout=subprocess.PIPE, text=True, **options)
        printed.extend(done.stdout.split())
        return done

    stored = ROOT / "tests/stored/version1/training"
    plan = Plan(yaml.safe_load((stored / "config.yaml").read_text()), LIBRARY)
    inputs = {"corpora": [stored / "corpus.parquet"], "vocabulary": [stored / "vocabulary.json"]}
    context = {"inputs": inputs, "checkpoints": tmp_path, "out": tmp_path / "out", "processes": 2}
    train = bound(knn_params.train(plan.knn, "scratch", "pretrained"), context)

    # Snakemake's own libraries come last on a job's path, and must not hide the job's.
    (tmp_path / "yaml.py").touch()
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(subprocess, "run", without_installed_packages)
    with pytest.raises(UserError, match="several devices failed"):
        train()
    assert printed == [f"{stylesteer.__path__[0]}/pipeline", yaml.__file__]
