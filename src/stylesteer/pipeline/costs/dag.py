"""The jobs that Snakemake would run, from its own DAG."""

import io
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.pipeline.plan import Plan
from stylesteer.pipeline.planning import PLANNED


@dataclass(eq=False)
class Job:
    rule: str
    wildcards: dict[str, str] = field(default_factory=dict)
    has_script: bool = True  # A target's name has none.
    threads: int = 1
    gpus: int = 0  # that it would ask a cluster for
    local: bool = False  # It asks a cluster for nothing.
    done: bool = False
    memory_mb: int = 0  # that it would ask for
    minutes: int = 0
    needs: list["Job"] = field(default_factory=list)


@dataclass(frozen=True)
class Dag:
    plan: Plan
    jobs: list[Job]
    cores: int | None  # None on a cluster


def read_dag(snakefile: Path, arguments: list[str]) -> Dag:
    """`arguments` are Snakemake's. Nothing is run."""
    from snakemake import api, cli  # type: ignore[import-untyped]
    from snakemake.exceptions import CliException, RuleException  # type: ignore[import-untyped]
    from snakemake.settings import types  # type: ignore[import-untyped]
    from snakemake_interface_common.exceptions import WorkflowError

    _, given = cli.parse_args([*arguments, "--snakefile", str(snakefile)])
    on_cluster = given.executor not in (None, "local")
    cores = None if on_cluster else given.cores or given.jobs or cli.parse_cores("all")
    resources = types.ResourceSettings(
        cores=cores,
        nodes=given.jobs if on_cluster else None,
        overwrite_threads=given.set_threads,
        overwrite_resources=given.set_resources,
    )
    wanted = types.DAGSettings(
        targets=given.targets,
        forcetargets=given.force,
        forceall=given.forceall,
        forcerun=given.forcerun,
        until=given.until,
        omit_from=given.omit_from,
        rerun_triggers=given.rerun_triggers,
        print_dag_as="dot",
    )
    quiet = types.OutputSettings(quiet={types.Quietness.ALL}, dryrun=True)
    unread = io.StringIO()
    with redirect_stdout(unread), redirect_stderr(unread), api.SnakemakeApi(quiet) as snakemake:
        try:
            config = types.ConfigSettings(cli.parse_config(given.config), given.configfile or [])
            opened = snakemake.workflow(
                resources, config, snakefile=snakefile, workdir=given.directory
            )
            opened.dag(wanted).printdag()  # The one public call that builds it and runs nothing.
        except (CliException, WorkflowError, RuleException, ValueError) as error:
            raise UserError(" ".join(str(error).split())) from None
        workflow, plan = PLANNED[-1]
        return Dag(plan, _jobs(workflow.dag), cores)


def _jobs(dag: Any) -> list[Job]:
    jobs = {
        each: Job(
            each.rule.name,
            dict(each.wildcards.items()),
            bool(each.rule.script),
            each.threads,
            each.resources.get("gpu", 0),
            each.resources.get("runtime") is None,
            not dag.needrun(each),
            _number(each.resources.get("mem_mb")),
            _number(each.resources.get("runtime")),
        )
        for each in dag.jobs
    }
    for each, job in jobs.items():
        job.needs = [jobs[other] for other in dag.dependencies[each]]
    return list(jobs.values())


def _number(resource: object) -> int:
    """Snakemake has a placeholder for one that depends on inputs that do not exist yet."""
    return resource if isinstance(resource, int) else 0
