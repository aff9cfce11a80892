"""What is checked after a run is planned, and before Snakemake deletes or makes any result."""

import atexit
import logging
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from stylesteer.base.errors import UserError
from stylesteer.base.versions import VERSIONS
from stylesteer.pipeline.plan import Plan

log = logging.getLogger(__name__)

# Version 0.1.0 gave each job one param, which Snakemake recorded with this start.
_OLD_PARAM = '{"function": '
_CHANGE_NO_RESULT = ("jobs", "cluster", "data_dir", "plugins", "targets", "tables", "extra")
# Settings that 0.1.0 lacked or had other defaults for. Their stages run again anyway.
_NEW_DEFAULTS = {"fluency", "contrast"}


def hold_lock(run: str) -> None:
    """Until this process ends. Unlike Snakemake's own lock, it dies with its holder."""
    lock = FileLock(Path(run, ".lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another Snakemake is working in {run}. Wait for it, or give this run another name "
            "with --config run=NAME."
        ) from None
    atexit.register(lock.release)


def result_version(workflow: Any, plan: Plan, stage: str) -> str:
    """A job's param. It is text, since Snakemake compares a set of values, in which a number could
    hide behind another.

    `--touch` adopts a run of 0.1.0, which wrote no provenance, at the versions that made it. The
    stages that have changed since then run again.
    """
    adopting = workflow.touch and not Path(plan.root, "provenance.yaml").exists()
    return f"{stage} {1 if adopting else VERSIONS[stage]}"


def keep_old_results(workflow: Any, plan: Plan) -> None:
    """Snakemake would take the results of 0.1.0 for outdated, until `--touch` has adopted them."""
    old = [
        path
        for job in workflow.dag.needrun_jobs()
        for path in job.output
        if Path(path).exists() and _OLD_PARAM in str(workflow.persistence.params(path))
    ]
    if old and workflow.touch:
        _check_config(plan, {Path(path).stem for path in old})
    elif old and not workflow.dag_settings.forceall:
        raise UserError(
            f"stylesteer 0.1.0 made {len(old)} of these results, such as {min(old)}. To keep them, "
            "give the command that made them once more, with --touch. To make everything anew, "
            "add --forceall."
        )


def _check_config(plan: Plan, names: set[str]) -> None:
    """`--touch` must not pass results off as those of another config."""
    if not (saved := Path(plan.root, "config.yaml")).exists():
        log.warning("Warning: there is no %s, so this config is taken to be the run's.", saved)
        return
    then, now = yaml.safe_load(saved.read_bytes()), plan.resolved
    keys = [key for key in then if key not in _CHANGE_NO_RESULT and _differs(then[key], now[key])]
    keys += ["tables" for name in names if then["tables"].get(name) != now["tables"].get(name)]
    if keys:
        raise UserError(
            f"{plan.root} was made with other `{keys[0]}` than this config has. Copy {saved} to "
            "kept.yaml, and give --configfile kept.yaml, both with --touch and in later commands."
        )


def _differs(then: Any, now: Any) -> bool:
    if isinstance(then, dict) and isinstance(now, dict):
        keys = (then.keys() | now.keys()) - _NEW_DEFAULTS
        return any(_differs(then.get(key), now.get(key)) for key in keys)
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return any(map(_differs, then, now))
    return bool(then != now)
