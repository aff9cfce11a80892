"""Run the walk-throughs' code blocks as they are printed, but with smaller models."""

import os
import re
import shlex
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pandas as pd
import pytest
import yaml
from runs import ROOT

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


def script(page, folder, added):
    """Saves the page's files, and returns its commands. `added` has arguments, by subcommand."""
    for name in ("src", "examples", "config"):
        (folder / name).symlink_to(ROOT / name)
    cases = "".join(f"{name}) more=({shlex.join(each)});; " for name, each in added.items())
    call = 'command stylesteer "$@" "${more[@]}"'
    lines = [f"stylesteer() {{ more=(); case $1 in {cases}esac; {call}; }}"]
    for language, code in re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(), re.S):
        if language == "sh":
            lines.append(code)
        else:
            (folder / code.partition("\n")[0].removeprefix("# ")).write_text(code)
    return ["bash", "-e", "-o", "pipefail", "-c", "\n".join(lines)]


@pytest.mark.slow
def test_comparing_a_method(tmp_path, tiny_config):
    small = tiny_config | {"run": "quick", "knn": None, "benchmarks": ["sample/formality"]}
    (tmp_path / "small.yaml").write_text(yaml.safe_dump(small))
    added = {"run": ["small.yaml"], "estimate": ["small.yaml", "--config", "run=open"]}
    command = script("docs/compare-a-method.md", tmp_path, added)
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "| prompt | zero-source | sneuron | my-method |" in done.stdout
    assert "difference from prompt" in done.stdout and "The faithful score is" in done.stdout
    assert "my-method" in (tmp_path / "results/quick/report.html").read_text()


@pytest.mark.slow
def test_a_house_style(tmp_path):
    """Needs the Hub once."""
    added = {"learn": ["--model", "HuggingFaceTB/SmolLM2-135M-Instruct"], "serve": ["--port", "0"]}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    command, printed = script("docs/house-style.md", tmp_path, added), ""
    with subprocess.Popen(
        command, cwd=tmp_path, env=ENVIRONMENT, start_new_session=True, **pipes
    ) as process:
        try:
            while not (ready := re.search(r"Ready at (\S+)", printed)):
                line = process.stdout.readline()
                assert line, printed
                printed += line
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert "stylesteer" in direct.open(ready[1], timeout=60).read().decode()
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    assert re.search(r"^accuracy +\d", printed, re.M) and re.search(r"^meaning +\d", printed, re.M)
    notice = (tmp_path / "results/house/notice.md").read_text()
    assert (
        notice.startswith("# Maintenance") and "Acme Cloud" in notice and "`acme doctor`" in notice
    )
    replies = pd.read_csv(tmp_path / "results/house/rewritten.csv")
    assert [*replies] == ["ticket", "body", "output", "flag"] and "{name}" in replies["output"][0]
    assert (replies["output"] != replies["body"]).any()
