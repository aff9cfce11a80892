"""Try the libraries that only the kNN-LM uses, which a run would first meet hours in."""

import tempfile
from pathlib import Path

import numpy as np

from stylesteer.knnlm.networks import PaperNetwork
from stylesteer.knnlm.settings import Backbone, Training
from stylesteer.knnlm.training import Trainer
from stylesteer.knnlm.vocabulary import END, UNKNOWN
from stylesteer.steering.datastore.index import Index, build_index
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.states import Window


def try_index() -> None:
    """With the most quantizers, which ask the most of a GPU."""
    count, width = 1000, 128
    keys = np.random.default_rng(0).random((count, width), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        keys.astype("<f2").tofile(Path(folder, "keys"))
        build_index(Path(folder, "keys"), count, width, Path(folder, "index"))
        Index(Path(folder, "index")).search(keys[:2], Search().neighbours)


def try_training() -> None:
    """One step, on one device."""
    backbone = Backbone(name="trial", layers=1, width=32, style_width=8, ffn_width=32)
    network = PaperNetwork(backbone, [END, UNKNOWN, *"abcdef"], styled=True)
    text = [Window(np.arange(8, dtype=np.int32), style=1, document=0)]
    with tempfile.TemporaryDirectory() as folder:
        Trainer(network, Training(epochs=1), 0, Path(folder, "checkpoint")).fit(text, text)
