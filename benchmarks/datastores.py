"""Print the datastore figures of docs/performance.md. Needs Linux, and 3 GB of temporary disk."""

import argparse
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from measure import alone, peak_bytes, status_bytes, timed
from workload import read_benchmark, texts_of

from stylesteer.knnlm.evaluation import document_scores
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.steering.datastore.build import build, read_texts
from stylesteer.steering.datastore.interpolation import losses, target_shares
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.states import TokenStates, target_log_probabilities
from stylesteer.steering.datastore.store import Datastore, writing

MODEL = "openai-community/gpt2"
SENTIMENTS = ("positive", "negative")
STYLES = [("authorship", "shakespeare"), *(("sentiment", style) for style in SENTIMENTS)]
RANDOM = {"name": "random", "revision": "random"}
PAPER_WIDTH, PAPER_KEYS = 1120, 100_000_000


class Benchmark:
    def __init__(self, data_dir: Path, folder: Path) -> None:
        self.folder, self.snapshot = folder, fetch(MODEL)
        self.model = load(self.snapshot, "float32")
        self.corpora = {name: read_benchmark(name, data_dir) for name in dict(STYLES)}

    def texts(self, name: str, split: str, style: str) -> list[str]:
        return texts_of(self.corpora[name][1], split, style)

    def store(self, texts: list[str], name: str, style: str) -> Datastore:
        validation, out = self.texts(name, "validation", style), f"{style}{len(texts)}"
        identity = self.snapshot.identity
        return build(self.model, identity, texts, validation, Search(), self.folder / out)[0]

    @cached_property
    def stores(self) -> dict[str, Datastore]:
        return {
            style: self.store(self.texts(name, "train", style)[:2000], name, style)
            for name, style in STYLES
        }

    def perplexity(self) -> Iterator[str]:
        for name, style in STYLES:
            passes = read_texts(self.model, self.texts(name, "test", style))
            scores = document_scores(self.model, passes, {"store": self.stores[style]})
            sums = scores.groupby("store").sum()
            plain, mixed = np.exp(sums["loss"] / sums["tokens"])[["none", "store"]]
            yield (
                f"Perplexity, {style}: {plain:.1f} to {mixed:.1f}, {mixed / plain - 1:+.0%}; "
                f"{self.stores[style].header['retrieval']}"
            )

    def index(self) -> Iterator[str]:
        rows = self.corpora["authorship"][1].query("split in ('train', 'judge')")
        store = self.store(rows["text"].tolist()[:17_000], *STYLES[0])
        passes = list(read_texts(self.model, self.texts("authorship", "test", "shakespeare")))
        log_lm = torch.cat([target_log_probabilities(self.model, each) for each in passes])
        queries = torch.cat([each.keys for each in passes])
        targets = torch.cat([each.targets for each in passes])
        first = torch.cat([each.first for each in passes])
        settings = store.header["retrieval"]
        yield f"{store.header['count']:,} keys, {len(queries):,} queries; {settings}"
        for name, exact in [("Exact search", True), ("IVF-PQ, rescored", False)]:
            found, seconds = timed(lambda e=exact: store.search(queries, settings["neighbours"], e))
            hits = store.tokens(found) == targets[:, None]
            shares = target_shares(found, hits, [settings["T"]], first)
            perplexity = losses(log_lm, shares, settings["lambda"]).mean().exp()
            yield f"{name}: perplexity {perplexity:.1f}, {len(queries) / seconds:.0f} queries/s"

    def memory(self) -> Iterator[str]:
        sizes, held = (250_000, 750_000), []
        for count in sizes:
            peak = alone(_build_random, self.folder / str(count), count)
            held.append(alone(_search_random, self.folder / str(count)))
            yield f"{count:,} keys: {peak / 1e9:.2f} GB to build, {held[-1] / 1e9:.3f} GB to search"
        each = (held[1] - held[0]) / (sizes[1] - sizes[0])
        yield f"{each:.0f} bytes a key, so {each * PAPER_KEYS / 1e9:.1f} GB more at 100M keys"


def _build_random(folder: Path, count: int) -> int:
    with writing(folder, RANDOM, Search()) as writer:
        for _ in range(count // 1000):
            keys, zeros = torch.randn(1000, PAPER_WIDTH), torch.zeros(1000)
            writer.add(TokenStates(keys, keys, zeros, zeros, zeros, zeros.bool()))
    return peak_bytes()


def _search_random(folder: Path) -> int:
    """Mapped keys are left out: the system drops those pages when it needs the room."""
    store = Datastore(folder, RANDOM)
    store.search(torch.randn(16, PAPER_WIDTH), 1024)
    return status_bytes("RssAnon")


def main() -> None:
    parts = ["perplexity", "index", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.data_dir, Path(folder))
        for part in arguments.only:
            for line in getattr(benchmark, part)():
                print(line, flush=True)


if __name__ == "__main__":
    main()
