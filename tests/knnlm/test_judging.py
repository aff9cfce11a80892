from types import SimpleNamespace

import numpy as np
import pandas as pd

from stylesteer.base.storage import read_frame, write_frame
from stylesteer.knnlm import judging


def test_fluency_reads_the_prompt_too_and_allows_for_the_corpus(tmp_path, monkeypatch):
    doubts = {"The soup was cold": 6.25, "Thou art kind": 10, "The soup!": 0}
    rows = [("plain", "The soup", " was cold"), ("old", "Thou", " art kind")]
    rows += [("plain", "The soup", "!")]
    frame = pd.DataFrame(rows, columns=["corpus", "input", "output"])
    write_frame(tmp_path / "in", "continuations", frame, {})
    styles = {"ceilings": {"a": 1, "b": 1}}
    scorer = SimpleNamespace(
        judges={"plain": styles, "old": styles | {"doubts": {"a": 1, "b": 4}}},
        doubts=lambda texts: np.array([doubts[text] for text in texts]),
        perplexities=lambda texts: np.ones(len(texts)),
        perplexity="any",
        snapshot=lambda name: SimpleNamespace(identity={}),
    )
    judge = SimpleNamespace(probability=lambda texts, style: np.ones(len(texts)))
    monkeypatch.setattr(judging, "open_judge", lambda *_: judge)
    judging.write_scores(scorer, [tmp_path / "in"], tmp_path / "out")
    scores = read_frame(tmp_path / "out", "continuation scores")[0]
    assert scores["fluency"].tolist() == [0.5, 0.5, 0]
