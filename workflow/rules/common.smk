# The plan of the run, and what its jobs run on.

import re
import shutil
import sys
from pathlib import Path

from stylesteer.base.errors import UserError, explain
from stylesteer.base.plugins import plugin_errors
from stylesteer.models.hub import folder_stamp
from stylesteer.pipeline import lock, params as calls, resources as scheduling
from stylesteer.pipeline.call import call, download
from stylesteer.pipeline.gpus import visible_gpus
from stylesteer.pipeline.plan import Plan, needs_checker, slug
from stylesteer.pipeline.split_sizes import check_splits
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.steering.artefact import FolderArtefact

# The executor is not known yet, but a cluster's has a limit on submitted jobs.
ON_CLUSTER = workflow.remote_exec or bool(workflow.nodes and shutil.which("sbatch"))

try:
    with plugin_errors():
        plan = Plan(config, Path(workflow.basedir, "config", "benchmarks"), workflow.configfiles)
        # Each cluster job reads this file again, perhaps with no network.
        if workflow.is_main_process:
            plan.check_models()
            plan.warnings += check_splits(plan)
    if workflow.is_main_process:
        for warning in [*plan.warnings, *(scheduling.misfits(plan) if ON_CLUSTER else [])]:
            logger.warning(f"Warning: {warning}\n")
except UserError as error:
    sys.exit(explain(error))

config["job_context"] = plan.job_context
RUN = plan.root
GPUS = len(visible_gpus())
THREADS = plan.config.jobs.threads
if THREADS == "auto":
    # At least two model jobs at a time, so that one computes while the other starts up.
    THREADS = 2 if ON_CLUSTER else max(1, (workflow.resource_settings.cores or 2) // max(2, GPUS))
DEVICE = "gpu" if plan.config.cluster.gpu_memory and (ON_CLUSTER or GPUS) else "cpu"
ENVIRONMENT = f"{workflow.basedir}/envs/{DEVICE}.yaml"


wildcard_constraints:
    benchmark=r"[^/]+",
    corpus=r"[^/]+",
    group=r"[^/]+",
    model=r"[^/]+",
    scorer=r"[^/]+",
    ranking=r"[^/]+",
    shard=r"[^/]+",


onstart:
    try:
        if workflow.is_main_process:
            lock.hold(RUN)
    except (UserError, OSError) as error:
        sys.exit(explain(error))


def one_of(names):
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


def resources_of(rule):
    def asking(key):
        return lambda w, attempt: scheduling.resources(plan, rule, dict(w), attempt)[key]

    cluster = plan.config.cluster
    varying = {key: asking(key) for key in scheduling.varying(cluster, rule)}
    return scheduling.placement(cluster, rule) | varying
