import subprocess
import sys

import pytest
import yaml
from runs import ROOT, variants

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.knnlm.variant_training import write_networks


def test_the_processes_of_training_import_what_their_job_does(tmp_path, monkeypatch):
    run, printed = subprocess.run, []

    def without_installed_packages(command, **options):
        code = "import stylesteer.pipeline as p, yaml; print(p.__path__[0], yaml.__file__); exit(1)"
        done = run([sys.executable, "-S", "-c", code], stdout=subprocess.PIPE, text=True, **options)
        printed.extend(done.stdout.split())
        return done

    stored = ROOT / "tests/stored/version1/training"
    inputs = {"corpora": [stored / "corpus.parquet"], "vocabulary": [stored / "vocabulary.json"]}
    config = yaml.safe_load((stored / "config.yaml").read_text())
    networks = variants(config, "scratch", "pretraining", **inputs)

    # Snakemake's own libraries come last on a job's path, and must not hide the job's.
    (tmp_path / "yaml.py").touch()
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(subprocess, "run", without_installed_packages)
    with pytest.raises(UserError, match="several devices failed"):
        write_networks(networks, tmp_path, tmp_path / "out", processes=2)
    assert printed == [f"{stylesteer.__path__[0]}/pipeline", yaml.__file__]
