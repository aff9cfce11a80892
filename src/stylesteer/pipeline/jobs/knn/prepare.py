"""Store a kNN corpus's documents and prompts, and the vocabulary of all of them."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from stylesteer.base.storage import (
    Inputs,
    digest,
    read_frame,
    seed_for,
    write_frame,
    write_json,
)
from stylesteer.corpora.files import locate
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.documents import read_documents, read_prompts
from stylesteer.knnlm.settings import MOST_PROMPTS
from stylesteer.knnlm.vocabulary import build_vocabulary

# The paper draws them around the median, and gives no spread.
_RANDOM_STYLE_SPREAD = 0.5


def write_corpus(
    corpus: Corpus, random_styles: bool, seed: int, data_dir: Path, download_dir: Path, out: str
) -> None:
    find = partial(locate, data_dir=data_dir, download_dir=download_dir)
    frame = read_documents(corpus, find, seed)
    if random_styles:
        random = np.random.default_rng(seed_for(seed, "styles"))
        frame["value"] = random.normal(0, _RANDOM_STYLE_SPREAD, len(frame))
    else:
        prompts = read_prompts(corpus, frame, find, seed, MOST_PROMPTS)
        prompts = prompts.assign(split="prompt", value=0.0, subsets=[[]] * len(prompts))
        frame = pd.concat([frame, prompts], ignore_index=True)
    data = digest(frame[["split", "text", "value", "subsets"]].to_numpy().tolist())
    write_frame(out, "splits", frame, {"benchmark": corpus.name, "data": data})


def write_vocabulary(inputs: Inputs, out: str) -> None:
    frames = (read_frame(path, "splits")[0] for path in inputs["corpora"])
    train = (words for frame in frames for words in frame["words"][frame["split"] == "train"])
    write_json(out, "vocabulary", {"words": build_vocabulary(train)})
