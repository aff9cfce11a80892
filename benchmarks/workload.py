"""Real sentences, a real mask, and the requests that the workflow would make of them."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stylesteer.corpora.benchmark import Benchmark, load_benchmark
from stylesteer.corpora.download import download
from stylesteer.corpora.files import locate
from stylesteer.corpora.prepare import prepare
from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation

ROOT = Path(__file__).parent.parent
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SOURCE, TARGET = "modern", "shakespeare"


@dataclass(frozen=True)
class Corpus:
    source: list[str]
    target: list[str]


def read_benchmark(name: str, data_dir: Path) -> tuple[Benchmark, pd.DataFrame]:
    benchmark = load_benchmark(f"open/{name}", ROOT / "config/benchmarks")
    downloads = ROOT / "results/benchmark/downloads"
    for file in benchmark.files():
        if not (path := locate(file, data_dir, downloads)).exists():
            download(file, path)
    return benchmark, prepare(benchmark, data_dir, downloads, seed=0)[0]


def texts_of(rows: pd.DataFrame, split: str, style: str) -> list[str]:
    return rows[(rows["split"] == split) & (rows["style"] == style)]["text"].tolist()


def read_corpus(data_dir: Path) -> Corpus:
    _, rows = read_benchmark("authorship", data_dir)
    return Corpus(*(texts_of(rows, "train", style) for style in (SOURCE, TARGET)))


def requests_for(model: LanguageModel, texts: list[str], mask: Mask | None) -> list[Request]:
    rewriter = Rewriter(Engine(model), Generation())
    return [rewriter.request(Task(text, SOURCE, TARGET, Greedy(), mask)) for text in texts]
