import subprocess
import sys

import pytest
import yaml

from stylesteer.base.errors import UserError
from stylesteer.corpora.benchmark import load_benchmark

ENTRY = {
    "name": "law",
    "styles": ["plain", "legal"],
    "sources": [{"files": {"plain": "plain.txt", "legal": "legal.txt"}}],
}


def test_mapping_name_and_path_give_the_same_benchmark(tmp_path):
    path = tmp_path / "mine" / "law.yaml"
    path.parent.mkdir()
    path.write_text(yaml.safe_dump(ENTRY))

    inline = load_benchmark(ENTRY, tmp_path)

    assert inline == load_benchmark("mine/law", tmp_path) == load_benchmark(str(path), tmp_path)
    assert inline.corpus == "law"
    with pytest.raises(UserError, match="Did you mean 'mine/law'"):
        load_benchmark("mine/lav", tmp_path)


@pytest.mark.parametrize("text", ["name: [", "- a list", ""])
def test_file_that_is_no_entry_is_named(text, tmp_path):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(UserError, match=r"bad\.yaml"):
        load_benchmark("bad", tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tests": 3}, "Did you mean 'test'"),
        ({"styles": ["plain", "Plain"]}, "two different names"),
        ({"offensive": ["rude"]}, "offensive: unknown style 'rude'"),
        ({"classifier": {"model": "m", "labels": {"plain": "A"}}}, "each of the two styles"),
        ({"sources": []}, "at least one"),
        ({"sources": [{"files": {"plane": "a"}}]}, "Did you mean 'plain'"),
        ({"sources": [{"files": {"plain": "a"}, "aligned": True}]}, "aligned needs"),
        ({"sources": [{"files": {"plain": {"path": "a", "url": "http://x"}}}]}, "its sha256"),
        ({"sources": [{"files": {"plain": {"path": "a", "encoding": "x"}}}]}, "not an encoding"),
        ({"sources": [{"text": "t", "label": "l"}]}, "one of files, table and hub"),
        ({"sources": [{"table": "a", "text": "t"}]}, "one of the keys columns, label and score"),
        ({"sources": [{"table": "a", "text": "t", "score": "s"}]}, "thresholds and quantiles"),
        ({"sources": [{"table": "a", "text": "t", "label": 2}]}, "name every column"),
    ],
)
def test_bad_entry_names_the_cause(change, message, tmp_path):
    with pytest.raises(UserError, match=message):
        load_benchmark(ENTRY | change, tmp_path)


def test_planning_imports_no_heavy_library():
    code = "import sys, stylesteer.corpora.files; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"numpy", "pandas", "pooch", "datasets", "sacremoses"} & set(modules)
