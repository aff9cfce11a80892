"""Compare the `beyond` methods on validation sentences of the `open` corpora."""

import argparse
from pathlib import Path

import pandas as pd
import yaml
from workload import ROOT, read_benchmark, texts_of

from stylesteer.base.progress import progress
from stylesteer.engine.loop import Engine
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.loaded import Models
from stylesteer.pipeline.config import Config
from stylesteer.report.targets import TARGETS
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.candidates import Input, rewrite_all
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.scores.judge import ceilings, trained
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.significance import estimate
from stylesteer.scores.summary import values

CONFIG = Config.model_validate(yaml.safe_load((ROOT / "config/open.yaml").read_text()))
OUT = ROOT / "results/benchmark"


def run(
    name: str, arguments: argparse.Namespace, models: Models, rewriter: Rewriter, scorer: Scorer
) -> pd.DataFrame:
    """The scored outputs of one benchmark, in both directions."""
    benchmark, rows = read_benchmark(name, arguments.data_dir)
    part = slice(arguments.skip, arguments.skip + arguments.sentences)
    train = {style: texts_of(rows, "train", style) for style in benchmark.styles}
    words = [*map(benchmark.describe, train)]
    model = StyleModel([*train], words, [*train.values()], sentences=CONFIG.sentences.model_dump())
    inputs, records = [], []
    for _, source, target in benchmark.directions:
        pair = model.pair(model.place(source), model.place(target), models, CONFIG.seed)
        for text in texts_of(rows, "validation", source)[part]:
            for method in arguments.methods:
                inputs.append(Input(text, built_in_methods()[method], pair))
                records.append({"target": target, "method": method, "input": text})
    with progress(sum(len(each.method.attempts) for each in inputs), name, "outputs") as bar:
        outputs = pd.DataFrame(e.record() for e in rewrite_all(rewriter, inputs, bar.update))

    if classifier := benchmark.classifier:
        judge = {"classifier": {"name": classifier.model}, "labels": classifier.labels}
    else:
        texts = ({e: texts_of(rows, split, e) for e in train} for split in ("judge", "validation"))
        encoder = fetch(CONFIG.scorers.judge_encoder)
        judge = trained(*texts, encoder, benchmark.cased, dtype=CONFIG.scorers.dtype)
    judge |= {"opposite": benchmark.opposite, "dtype": CONFIG.scorers.dtype}
    scorer.judges = {name: judge | ceilings(train, scorer.perplexities)}
    return scorer.score_texts(pd.DataFrame(records).join(outputs), name)


def report(records: pd.DataFrame) -> None:
    records = records.set_index(["method", "target", "input"])

    def pooled(method: str, score: str, less: str = "") -> str:
        found = values(records, score)
        found = found[method] - found[less] if less else found[method]
        result = estimate(dict(list(found.groupby("target"))), CONFIG.seed)
        interval = f" [{result.low:+.1f}, {result.high:+.1f}]"
        return f"{result.value:+.1f}{interval}" if less else f"{result.value:.1f}"

    scores = "accuracy", "meaning", "copy_rate", "flag_rate", "tokens", "joint", "faithful"
    print(f"| Method | {' | '.join(scores)} | less prompt's |\n{'|---' * (len(scores) + 2)}|")
    for method in records.index.unique("method"):
        cells = [*(pooled(method, score) for score in scores), pooled(method, "faithful", "prompt")]
        print(f"| `{method}` | {' | '.join(cells)} |")
    if {"adaptive", "best-of-n"} <= {*records.index.unique("method")}:
        print(f"\nadaptive less best-of-n: {pooled('adaptive', 'faithful', 'best-of-n')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--skip", type=int, default=15, help="those that chose the settings")
    parser.add_argument("--sentences", type=int, default=25)
    parser.add_argument("--dtype", default=CONFIG.generation.dtype)
    parser.add_argument("--methods", nargs="+", default=TARGETS["beyond"].methods)
    arguments = parser.parse_args()

    snapshot = fetch(CONFIG.models[0])
    model = load(snapshot, arguments.dtype)
    models = Models(snapshot.identity, lambda: model, lambda: fetch(CONFIG.selector))
    saved = SavedCompletions(OUT / "completions", [snapshot.revision, model.precision])
    rewriter = Rewriter(Engine(model), CONFIG.generation, saved)
    scorer = Scorer(fetch, **CONFIG.scorers.standard)
    names = (each.removeprefix("open/") for each in CONFIG.benchmarks)
    records = pd.concat(run(name, arguments, models, rewriter, scorer) for name in names)
    records.to_parquet(OUT / f"methods.{model.precision}.parquet")
    report(records)


if __name__ == "__main__":
    main()
