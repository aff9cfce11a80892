# The plan of the run, and what its jobs run on.

import inspect
import re
import shutil
import sys

from stylesteer.base.errors import UserError, explain
from stylesteer.base.plugins import plugin_digests, plugin_errors
from stylesteer.models.hub import folder_stamp
from stylesteer.pipeline import params as settings, resources as scheduling
from stylesteer.pipeline.gpus import visible_gpus
from stylesteer.pipeline.params import plain
from stylesteer.pipeline.plan import slug
from stylesteer.pipeline.planning import plan_for
from stylesteer.pipeline.starting import hold_lock, keep_old_results, result_version

# The executor is not known yet, but a cluster's has a limit on submitted jobs.
ON_CLUSTER = workflow.remote_exec or bool(workflow.nodes and shutil.which("sbatch"))

try:
    with plugin_errors():
        plan = plan_for(workflow, config)
    if workflow.is_main_process:
        for warning in [*plan.warnings, *(scheduling.misfits(plan) if ON_CLUSTER else [])]:
            logger.warning(f"Warning: {warning}\n")
except UserError as error:
    sys.exit(explain(error))

config = plan.resolved
RUN = plan.root
ENVIRONMENT = f"../../envs/{'gpu' if plan.config.cluster.gpu_memory else 'cpu'}.yaml"
THREADS = plan.config.jobs.threads
if THREADS == "auto":
    # At least two model jobs at a time, so that one computes while the other starts up.
    AT_ONCE = max(2, len(visible_gpus()))
    THREADS = 2 if ON_CLUSTER else max(1, (workflow.resource_settings.cores or 2) // AT_ONCE)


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
            hold_lock(RUN)
            keep_old_results(workflow, plan)
    except (UserError, OSError) as error:
        sys.exit(explain(error))


def version(stage):
    return lambda w: result_version(workflow, plan, stage)


def one_of(names):
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


def resources_of(rule):
    def asking(key):
        return lambda w, attempt: scheduling.resources(plan, rule, dict(w), attempt)[key]

    cluster = plan.config.cluster
    varying = {key: asking(key) for key in scheduling.varying(cluster, rule)}
    return scheduling.placement(cluster, rule) | varying
