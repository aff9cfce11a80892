"""Compare methods on the validation sentences of a run, with what that run has learnt."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import yaml
from finished import inputs_of, plan_of, style_models

from stylesteer.corpora.benchmark import Direction
from stylesteer.corpora.stored import Splits
from stylesteer.engine.loop import Engine
from stylesteer.pipeline.plan import Plan
from stylesteer.report.targets import TARGETS
from stylesteer.rewriting.generating import output_records
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.records import Record, RecordsSpec
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.scores.records import open_scorer, score_records
from stylesteer.scores.significance import estimate, estimate_difference
from stylesteer.scores.summary import values

_KEYS = ["method", "target", "id"]
_SHOWN = "accuracy", "meaning", "fluency", "copy_rate", "flag_rate", "tokens", "faithful"


class LaterRecords(RecordsSpec):
    skip: int

    def blank_records(
        self, splits: Splits, direction: Direction
    ) -> Iterator[tuple[Method, Record]]:
        skipped = {*splits.rows(direction[0], self.split, direction[1])["id"][: self.skip]}
        return (e for e in super().blank_records(splits, direction) if e[1]["id"] not in skipped)


def scored(run: Path, plan: Plan, spec: RecordsSpec, dtype: str) -> pd.DataFrame:
    benchmarks = style_models(run, plan, dtype)
    model = benchmarks.models.language
    saved = SavedCompletions(run / "completions", [benchmarks.snapshot.revision, model.precision])
    rewriter = Rewriter(Engine(model), plan.config.generation, saved)
    records = pd.DataFrame(output_records(spec, benchmarks, rewriter))
    scorer = open_scorer(plan.config.scorers.standard, inputs_of(run, plan))
    return score_records(scorer, records, []).set_index(_KEYS)


def pooled(found: pd.Series) -> float:
    return estimate(dict(list(found.groupby("target"))), 0).value


def difference(found: pd.Series) -> str:
    result = estimate_difference(dict(list(found.groupby("target"))), 0)
    return f"{result.value:+.1f} [{result.low:+.1f}, {result.high:+.1f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/open")
    parser.add_argument("--methods", nargs="+", help="each is tested against the first")
    parser.add_argument("--yaml", type=Path, help="more methods, as under `methods` in config")
    parser.add_argument("--skip", type=int, default=16, help="those that chose the settings")
    parser.add_argument("--sentences", type=int, default=24, help="in each direction")
    parser.add_argument("--dtype")
    parser.add_argument("--against", metavar="DTYPE", help="a number format to compare with")
    parser.add_argument("--csv", type=Path, help="where to write the means")
    arguments = parser.parse_args()

    plan = plan_of(arguments.run)
    own = yaml.safe_load(arguments.yaml.read_bytes()) if arguments.yaml else {}
    names, known = arguments.methods or [*own] or TARGETS["beyond"].methods, plan.methods | own
    spec = LaterRecords(
        model=plan.config.models[0],
        directions=plan.directions,
        methods={name: known[name] for name in names},
        split="validation",
        skip=arguments.skip,
        sentences=arguments.skip + arguments.sentences,
        seed=plan.config.seed,
    )
    records = scored(arguments.run, plan, spec, arguments.dtype or plan.config.generation.dtype)
    faithful = values(records, "faithful")
    table = pd.DataFrame(
        {score: [pooled(values(records, score)[name]) for name in names] for score in _SHOWN},
        pd.Index(names, name="method"),
    ).round(1)
    if arguments.csv:
        table.to_csv(arguments.csv)
    table["difference"] = ["", *(difference(faithful[e] - faithful[names[0]]) for e in names[1:])]
    if arguments.against:
        change = faithful - values(scored(arguments.run, plan, spec, arguments.against), "faithful")
        table[f"less {arguments.against}"] = [difference(change[name]) for name in names]
    print(table.to_string())


if __name__ == "__main__":
    main()
