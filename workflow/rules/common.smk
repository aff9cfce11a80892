# The plan of the run, and the inputs that several rules share.

import re
import sys
from pathlib import Path

from stylesteer.errors import UserError
from stylesteer.models.hub import folder_stamp
from stylesteer.pipeline import params as spec
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.rewriting.method import EMBEDDING

try:
    plan = Plan(config, Path(workflow.basedir, "config", "benchmarks"))
    # Each cluster job reads this file again, perhaps with no network.
    if workflow.is_main_process:
        plan.check_models()
        for warning in plan.warnings:
            logger.warning(f"Warning: {warning}\n")
except UserError as error:
    sys.exit(f"Error: {error}")

RUN = plan.root
# Two model jobs at a time, so that one computes while the other starts up.
THREADS = plan.config.jobs.threads
if THREADS == "auto":
    THREADS = max(1, (workflow.cores or 2) // 2)


wildcard_constraints:
    benchmark=r"[^/]+",
    corpus=r"[^/]+",
    group=r"[^/]+",
    model=r"[^/]+",
    scorer=r"[^/]+",
    selector=r"[^/]+",
    shard=r"[^/]+",


def one_of(names):
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


def snapshots(*names):
    return [f"{RUN}/models/{slug(name)}.json" for name in names]


def splits(wildcards):
    return [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks_of(wildcards.shard)]


def classifiers(shard):
    benchmarks = [plan.benchmarks[name] for name in plan.benchmarks_of(shard)]
    return [each.classifier.model for each in benchmarks if each.classifier]
