"""What a run has learnt with its first model. The run is in English, with one shard."""

from pathlib import Path

import yaml
from workload import ROOT

from stylesteer.base.storage import Inputs
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.rewriting.benchmark_models import BenchmarkModels, StylesSpec


def plan_of(run: Path) -> Plan:
    return Plan(yaml.safe_load((run / "config.yaml").read_bytes()), ROOT / "config/benchmarks")


def inputs_of(run: Path, plan: Plan) -> Inputs:
    config, model = plan.config, slug(plan.config.models[0])
    patterns = {
        "model": f"models/{model}.json",
        "selector": f"models/{slug(config.selector)}.json",
        "checker": f"models/{slug(config.checker)}.json",
        "models": "models/*.json",
        "splits": "data/*/splits.parquet",
        "judges": "judges/all.json",
        "choices": f"tuning/{model}/*/all.json",
    }
    learnt = {f"learnt_{name}": f"{name}/{model}/all*" for name in plan.artefacts}
    found = {key: [*map(str, run.glob(each))] for key, each in (patterns | learnt).items()}
    return {key: paths for key, paths in found.items() if paths or key in patterns}


def style_models(run: Path, plan: Plan, dtype: str) -> BenchmarkModels:
    spec = params.styles(plan, [*plan.benchmarks], *plan.artefacts.values()) | {"dtype": dtype}
    return BenchmarkModels(StylesSpec(**spec), inputs_of(run, plan))
