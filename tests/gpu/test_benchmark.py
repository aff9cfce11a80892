import subprocess
import sys

import pytest
from runs import ROOT

# All that stylesteer needs beyond torch, triton, transformers, pydantic and what those need.
ABSENT = "accelerate chardet datasets evaluate faiss fastapi matplotlib openpyxl pandas peft pooch"
ABSENT += " py3langid pyarrow sacrebleu sacremoses scipy sentence_transformers sentencepiece"
ABSENT += " sentencex sklearn snakemake spacy starlette tenacity uvicorn"
BARE = f"""
import runpy, sys
sys.modules |= dict.fromkeys({ABSENT.split()})
sys.path.insert(0, "benchmarks")
sys.argv[1:] = ["tiny", "--backend", "cuda"]
runpy.run_path("benchmarks/shapes.py", run_name="__main__")
"""


@pytest.mark.slow
def test_the_benchmark_prints_its_table_on_a_bare_machine(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    printed = subprocess.check_output([sys.executable, "-c", BARE], cwd=ROOT, text=True)
    rows = [line.split(" | ") for line in printed.splitlines() if line.startswith("| ")][1:]
    assert "back end cuda" in printed
    assert [row[1] for row in rows] == ["", "60%", "60%", "7 ms", "all"]
    assert rows[-1][3] == "met"
