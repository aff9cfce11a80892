"""Compare the `beyond` methods on validation sentences of the `open` corpora."""

import argparse
from functools import partial
from pathlib import Path

import pandas as pd
import yaml
from workload import ROOT, read_benchmark, texts_of

from stylesteer.base.progress import progress
from stylesteer.base.storage import Header
from stylesteer.corpora.benchmark import Benchmark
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
from stylesteer.rewriting.teaching import Teacher
from stylesteer.scores.judge import calibration, trained
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.significance import estimate, estimate_difference
from stylesteer.scores.summary import values

CONFIG = Config.model_validate(yaml.safe_load((ROOT / "config/open.yaml").read_text()))
OUT = ROOT / "results/benchmark"
_KEYS = ["method", "target", "input"]


def judge_for(benchmark: Benchmark, rows: pd.DataFrame, scorer: Scorer) -> Header:
    train, judging, validation = (
        {style: texts_of(rows, split, style) for style in benchmark.styles}
        for split in ("train", "judge", "validation")
    )
    if classifier := benchmark.classifier:
        judge = {"classifier": {"name": classifier.model}, "labels": classifier.labels}
    else:
        encoder = fetch(CONFIG.scorers.judge_encoder)
        judge = trained(judging, validation, encoder, benchmark.cased, dtype=CONFIG.scorers.dtype)
    judge |= {"opposite": benchmark.opposite, "dtype": CONFIG.scorers.dtype}
    return judge | calibration(train, scorer)


def run(
    name: str, arguments: argparse.Namespace, models: Models, rewriter: Rewriter, scorer: Scorer
) -> pd.DataFrame:
    """The scored outputs of one benchmark, in both directions."""
    benchmark, rows = read_benchmark(name, arguments.data_dir)
    part = slice(arguments.skip, arguments.skip + arguments.sentences)
    train = {style: texts_of(rows, "train", style) for style in benchmark.styles}
    words = [*map(benchmark.describe, train)]
    model = StyleModel([*train], words, [*train.values()], sentences=CONFIG.sentences.model_dump())
    methods = {each: built_in_methods()[each] for each in arguments.methods}
    if any(each.needs_adapter for each in methods.values()):
        opinions = model.styles if benchmark.opposite else []
        Teacher(model, models, CONFIG.generation, CONFIG.seed, opinions, OUT).teach()
    inputs, records = [], []
    for _, source, target in benchmark.directions:
        places = model.place(source), model.place(target)
        pair = model.pair(*places, models, CONFIG.seed, benchmark.opposite)
        for text in texts_of(rows, "validation", source)[part]:
            for label, method in methods.items():
                inputs.append(Input(text, method, pair))
                records.append({"target": target, "method": label, "input": text})
    with progress(sum(len(each.method.attempts) for each in inputs), name, "outputs") as bar:
        outputs = pd.DataFrame(each.record() for each in rewrite_all(rewriter, inputs, bar.update))
    if name not in scorer.judges:
        scorer.judges = {**scorer.judges, name: judge_for(benchmark, rows, scorer)}
    return scorer.score_texts(pd.DataFrame(records).join(outputs), name)


def run_all(dtype: str, arguments: argparse.Namespace, scorer: Scorer) -> pd.DataFrame:
    snapshot = fetch(CONFIG.models[0])
    model = load(snapshot, dtype)
    encoder, checker = (partial(fetch, name) for name in (CONFIG.selector, CONFIG.checker))
    models = Models(snapshot.identity, lambda: model, encoder, checker, snapshot)
    saved = SavedCompletions(OUT / "completions", [snapshot.revision, model.precision])
    rewriter = Rewriter(Engine(model), CONFIG.generation, saved)
    records = pd.concat(run(e, arguments, models, rewriter, scorer) for e in arguments.benchmarks)
    records.to_parquet(OUT / f"methods.{model.precision}.parquet")
    return records


def pooled(found: pd.Series) -> float:
    return estimate(dict(list(found.groupby("target"))), CONFIG.seed).value


def difference(found: pd.Series) -> str:
    result = estimate_difference(dict(list(found.groupby("target"))), CONFIG.seed)
    return f"{result.value:+.1f} [{result.low:+.1f}, {result.high:+.1f}]"


def report(records: pd.DataFrame) -> None:
    records = records.set_index(_KEYS)
    faithful = values(records, "faithful")
    scores = "accuracy", "meaning", "copy_rate", "flag_rate", "tokens", "joint", "faithful"
    print(f"| Method | {' | '.join(scores)} | less prompt's |\n{'|---' * (len(scores) + 2)}|")
    for method in records.index.unique("method"):
        cells = [f"{pooled(values(records, score)[method]):.1f}" for score in scores]
        cells += [difference(faithful[method] - faithful["prompt"])]
        print(f"| `{method}` | {' | '.join(cells)} |")
    if {"adaptive", "best-of-n"} <= {*records.index.unique("method")}:
        gain = difference(faithful["adaptive"] - faithful["best-of-n"])
        print(f"\nadaptive less best-of-n: {gain}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--skip", type=int, default=15, help="those that chose the settings")
    parser.add_argument("--sentences", type=int, default=25)
    parser.add_argument("--dtype", default=CONFIG.generation.dtype)
    parser.add_argument("--methods", nargs="+", default=TARGETS["beyond"].methods)
    parser.add_argument("--against", metavar="DTYPE", help="a number format to compare with")
    names = [each.removeprefix("open/") for each in CONFIG.benchmarks]
    parser.add_argument("--benchmarks", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()

    scorer = Scorer(fetch, **CONFIG.scorers.standard)
    records = run_all(arguments.dtype, arguments, scorer)
    report(records)
    if arguments.against:
        other = run_all(arguments.against, arguments, scorer)
        ours, theirs = (values(e.set_index(_KEYS), "faithful") for e in (records, other))
        print(f"\nfaithful in {arguments.dtype}, less that in {arguments.against}:")
        for method in arguments.methods:
            print(f"{method}: {difference(ours[method] - theirs[method])}")


if __name__ == "__main__":
    main()
