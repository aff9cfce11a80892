"""Our own caches, with zeros written over a part that keeps its size and its time."""

import os
import subprocess
import sys

import pytest
import tiny
import torch

from stylesteer.models import caching, folders, kernels
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/stylesteer"


def zero(path, start, end):
    content, before = bytearray(whole := path.read_bytes()), path.stat()
    part = slice(int(start * len(whole)), int(end * len(whole)))
    content[part] = bytes(len(content[part]))
    assert content != whole
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("part", [(0, 0.001), (0.4, 0.5), (0.99, 1), (0, 1)], ids=str)
def test_int8_weights_are_converted_again(cache, model_folder, part):
    def logits():
        with torch.no_grad():
            return load(fetch(model_folder), "int8").network(torch.arange(9)[None]).logits.tolist()

    expected = logits()
    [path] = cache.glob("int8/[!.]*")
    whole = path.read_bytes()
    zero(path, *part)
    assert logits() == expected
    assert [each.read_bytes() for each in cache.glob("int8/[!.]*")] == [whole]


@pytest.mark.skipif(not kernels.supported(), reason="no kernels for this CPU")
@pytest.mark.slow
def test_a_kernel_is_compiled_again(cache):
    def compiled():
        code = "from stylesteer.models import kernels; assert kernels.available()"
        subprocess.run([sys.executable, "-c", code], check=True)
        [path] = cache.glob("kernels/[!.]*")
        return path

    whole = (path := compiled()).read_bytes()
    zero(path, 0.1, 0.6)
    assert compiled().read_bytes() == whole


def test_a_remembered_digest_is_computed_again(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_LARGE", 0)
    snapshot = fetch(folder := tiny.save_model(tmp_path / "model"))
    remembered = [*cache.glob("digests/[!.]*")]
    assert remembered
    for path in remembered:
        zero(path, 0.5, 1)
    assert fetch(folder) == snapshot


def test_a_file_that_an_earlier_release_named_by_its_size_is_replaced(cache):
    (cache / "kind").mkdir(parents=True)
    (cache / "kind/name.1.3").write_text("old")
    with caching.cached_file("kind", "name", "1", lambda path: path.write_text("new")) as path:
        assert ([*cache.glob("kind/[!.]*")], path.read_text()) == ([path], "new")
