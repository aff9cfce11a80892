import os
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from runs import ROOT

from stylesteer import UserError
from stylesteer.cli.run import for_snakemake


@pytest.mark.slow
def test_the_wheel_alone_runs_the_workflow_from_an_empty_folder(tmp_path, tiny_config):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name.replace("stylesteer/bundled/", "") for name in wheel.namelist()}
    sources = (path for path in (ROOT / "src").rglob("*.*") if path.suffix != ".pyc")
    assert {path.relative_to(ROOT / "src").as_posix() for path in sources} <= packed
    assert {"envs/gpu.yaml", "slurm/config.yaml", "profiles/default/config.yaml"} <= packed

    (folder := tmp_path / "empty").mkdir()
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(tiny_config))
    arguments = ["table7", "--cores", "all", "--configfile", "config/open.yaml", "../mine.yaml"]
    done = subprocess.run(
        [sys.executable, "-m", "stylesteer", "run", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site"), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "site/stylesteer/bundled/config/open.yaml" in done.stdout + done.stderr
    assert "| formality |" in (folder / "results/tiny/tables/table7.md").read_text()


def test_a_users_own_file_wins_over_a_preset_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config").mkdir()
    (tmp_path / "config/open.yaml").touch()
    given = ["slurm", "--profile=slurm", "--configfile", "config/open.yaml", "config/paper.yaml"]
    assert for_snakemake(given, None) == [
        *("slurm", f"--profile={ROOT}/slurm"),
        *("--configfile", "config/open.yaml", f"{ROOT}/config/paper.yaml"),
    ]


def test_config_that_is_given_twice_is_merged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.yaml").touch()
    with pytest.raises(UserError, match="no config file table2"):
        for_snakemake(["--configfile", "a.yaml", "table2"], None)
    (tmp_path / "b.yaml").touch()
    given = "table2 --config seed=1 --configfile a.yaml -n --configfile=b.yaml -C run=x --cores 2"
    merged = "table2 -n --cores 2 --configfile a.yaml b.yaml --config seed=1 run=x"
    assert for_snakemake(given.split(), None) == merged.split()


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_a_conda_environment_has_every_dependency_at_the_tested_version(device):
    def pins(lines):
        pairs = (re.split("=+", line.lower().replace("_", "-")) for line in lines if "=" in line)
        return {name.replace("pytorch-cpu", "torch"): version for name, version in pairs}

    *conda, pip = yaml.safe_load((ROOT / f"envs/{device}.yaml").read_text())["dependencies"]
    found = pins([*conda, *(each.partition(";")[0] for each in pip["pip"])])
    tested = pins(e.partition(";")[0] for e in (ROOT / "requirements.txt").read_text().splitlines())
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [each.split(">")[0] for each in needed if not each.startswith(("snakemake", "faiss"))]
    assert set(found) == {*names, "python", "faiss-cpu", f"faiss-{device}"}
    assert {name: found[name] for name in names} == {name: tested[name] for name in names}
