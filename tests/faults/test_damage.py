"""Full disks and damaged models. Packs, stores and the engine have such tests of their own."""

import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tiny
import torch
from cli.command import stylesteer
from runs import contents
from safetensors.torch import load_file, save_file

from stylesteer import load_pack
from stylesteer.base import storage
from stylesteer.base.errors import UserError
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.scores.judge import PretrainedJudge
from stylesteer.steering.collect import collect
from stylesteer.steering.datastore.index import build_index

JOB = """
import resource, types
from stylesteer.pipeline.job import job
from stylesteer.base.storage import write_text
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
rule = {"config": {"plugins": [], "jobs": {"batch_size": "auto"}}, "input": {}, "threads": 1}
with job(types.SimpleNamespace(log=["log"], resources={}, **rule)):
    write_text("result", "later")
"""


@contextmanager
def nearly_full_disk():
    """The system refuses to let any file grow past 4 KB."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("kind", ["json", "frame", "pack", "index"])
def test_a_full_disk_is_named_and_leaves_the_earlier_file(kind, tmp_path, pack_file):
    numbers, path = np.random.default_rng(0).random(16_000), tmp_path / "result"
    numbers.astype("<f2").tofile(tmp_path / "keys")
    path.write_text("earlier")

    def index():
        with storage.replacing(path) as temporary:
            build_index(tmp_path / "keys", 1000, 16, temporary)

    write = {
        "json": lambda: storage.write_json(path, "thing", {"a": numbers.tolist()}),
        "frame": lambda: storage.write_frame(path, "thing", pd.DataFrame({"a": numbers}), {}),
        "pack": lambda: load_pack(pack_file).save(path),
        "index": index,
    }[kind]
    before = contents(tmp_path)
    with pytest.raises(UserError, match=r"write .*result: .*too large"), nearly_full_disk():
        write()
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_no_part_of_a_datastore(tmp_path, model_folder):
    text = "\n".join(tiny.sentences()[:20])
    with pytest.raises(UserError, match="store: File too large"), nearly_full_disk():
        stylesteer("datastore", "--model", model_folder, "--out", tmp_path / "store", stdin=text)
    assert not list(tmp_path.iterdir())


def test_a_job_says_why_even_when_its_log_cannot_be_written(tmp_path):
    (tmp_path / "result").write_text("earlier")
    done = subprocess.run([sys.executable, "-c", JOB], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == f"Error: Could not write {tmp_path}/result: File too large.\n"
    assert (done.returncode, (tmp_path / "result").read_text()) == (1, "earlier")


def poisoned(folder):
    weights = Path(folder, "model.safetensors")
    save_file({name: each * torch.nan for name, each in load_file(weights).items()}, weights)
    return fetch(folder)


def test_a_model_or_scorer_that_gives_nan_is_named(tmp_path):
    texts, labels = ["hello there", "good day"], {"a": "a", "b": "b"}
    model = load(poisoned(tiny.save_model(tmp_path / "model")))
    encoder = Encoder(poisoned(tiny.save_encoder(tmp_path / "encoder")))
    judge = PretrainedJudge(poisoned(tiny.save_encoder(tmp_path / "judge", labels)), labels)
    for name, use in [
        ("model", lambda: collect(model, texts, texts)),
        ("model", lambda: perplexities(model, texts)),
        ("encoder", lambda: encoder.embed(texts)),
        ("judge", lambda: judge.probability(texts, "a")),
    ]:
        with pytest.raises(UserError, match=f"/{name} gave NaN"):
            use()
