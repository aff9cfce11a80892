"""Compare the `beyond` methods on validation sentences of the `open` corpora."""

import argparse
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import yaml
from workload import ROOT, read_benchmark, texts_of

from stylesteer.base.progress import progress
from stylesteer.engine.loop import Engine
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import LanguageModel, load
from stylesteer.models.perplexity import perplexities
from stylesteer.pipeline.config import Config
from stylesteer.pipeline.targets import TARGETS
from stylesteer.rewriting.candidates import Order, fulfil
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.method import Method, built_in_methods
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.selector import Embedder, Selector
from stylesteer.scores.classifier import PretrainedJudge
from stylesteer.scores.form import perplexity_ceiling
from stylesteer.scores.judge import train_judge
from stylesteer.scores.metrics import values
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.sentences import Standard
from stylesteer.scores.significance import estimate
from stylesteer.steering.collect import collect

CONFIG = Config.model_validate(yaml.safe_load((ROOT / "config/open.yaml").read_text()))
OUT = ROOT / "results/benchmark"


class Styles:
    """One benchmark, ready to be rewritten in both directions and scored."""

    def __init__(self, name: str, data_dir: Path, model: LanguageModel, embedder: Embedder) -> None:
        benchmark, self.rows = read_benchmark(name, data_dir)
        train = {style: texts_of(self.rows, "train", style) for style in benchmark.styles}
        statistics = collect(
            model, *(each[: CONFIG.sentences.statistics] for each in train.values())
        )
        statistics = dict(zip(train, statistics, strict=True))
        self.guides = {}
        for pair in (benchmark.styles, benchmark.styles[::-1]):
            sources, targets = (train[style][: CONFIG.sentences.selector] for style in pair)
            self.guides[pair] = Guide(
                tuple(map(benchmark.describe, pair)),
                CONFIG.seed,
                tuple(statistics[style] for style in pair),
                examples=targets,
                embedder=embedder,
                selector=Selector.train(embedder(sources), embedder(targets)),
            )

        if classifier := benchmark.classifier:
            judge = PretrainedJudge(fetch(classifier.model), classifier.labels)
        else:
            judging = {style: texts_of(self.rows, "judge", style) for style in train}
            judge = train_judge(judging, benchmark.cased)
        scorer = load(fetch(CONFIG.scorers.perplexity), "float32")
        ceilings = {s: perplexity_ceiling(perplexities(scorer, t[:200])) for s, t in train.items()}
        self.standard = Standard(judge, ceilings)

    def run(
        self, rewriter: Rewriter, scorer: Scorer, methods: dict[str, Method], part: slice
    ) -> pd.DataFrame:
        orders, records = [], []
        for (source, target), guide in self.guides.items():
            for text in texts_of(self.rows, "validation", source)[part]:
                for name, method in methods.items():
                    orders.append(Order(text, method, guide))
                    records.append({"target": target, "method": name, "input": text})
        most = sum(len(order.method.attempts) for order in orders)
        with progress(most, " and ".join(self.standard.ceilings), "outputs") as bar:
            outcomes = pd.DataFrame(map(asdict, fulfil(rewriter, orders, bar.update)))
        return scorer.score(pd.DataFrame(records).join(outcomes), self.standard)


def report(records: pd.DataFrame) -> None:
    records = records.set_index(["method", "target", "input"])

    def pooled(method: str, score: str, less: str = "") -> str:
        found = values(records, score)
        found = found[method] - found[less] if less else found[method]
        result = estimate(dict(list(found.groupby("target"))), CONFIG.seed)
        interval = f" [{result.low:+.1f}, {result.high:+.1f}]"
        return f"{result.value:+.1f}{interval}" if less else f"{result.value:.1f}"

    scores = "accuracy", "similarity", "copy_rate", "flag_rate", "tokens", "joint"
    print(f"| Method | {' | '.join(scores)} | less prompt's |\n{'|---' * (len(scores) + 2)}|")
    for method in records.index.unique("method"):
        cells = [*(pooled(method, score) for score in scores), pooled(method, "joint", "prompt")]
        print(f"| `{method}` | {' | '.join(cells)} |")
    print(f"\nJoint of adaptive less best-of-n's: {pooled('adaptive', 'joint', 'best-of-n')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--skip", type=int, default=15, help="those that chose the settings")
    parser.add_argument("--sentences", type=int, default=25)
    arguments = parser.parse_args()
    part = slice(arguments.skip, arguments.skip + arguments.sentences)

    snapshot = fetch(CONFIG.models[0])
    model, embedder = load(snapshot, "float32"), Embedder(fetch(CONFIG.selector))
    saved = SavedCompletions(OUT / "completions", snapshot.revision)
    rewriter = Rewriter(Engine(model), CONFIG.generation, saved)
    scorer = Scorer(fetch(CONFIG.scorers.similarity), fetch(CONFIG.scorers.perplexity))
    methods = {name: built_in_methods()[name] for name in TARGETS["beyond"].methods}
    names = (each.removeprefix("open/") for each in CONFIG.benchmarks)
    styles = (Styles(name, arguments.data_dir, model, embedder) for name in names)
    records = pd.concat(each.run(rewriter, scorer, methods, part) for each in styles)
    records.to_parquet(OUT / "methods.parquet")
    report(records)


if __name__ == "__main__":
    main()
