"""From the config that Snakemake was given to a plan, on the submitting host and in each job."""

import json
import os
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml
from snakemake.utils import update_config  # type: ignore[import-untyped]

from stylesteer.base.storage import digest, write_text
from stylesteer.pipeline.plan import Plan
from stylesteer.pipeline.root import ROOT
from stylesteer.pipeline.split_sizes import check_splits

# Each Snakemake workflow that this process has planned for. A module may be used several times.
PLANNED: list[tuple[Any, Plan]] = []
_SAVED = "STYLESTEER_PLAN_{}"


def plan_for(workflow: Any, given: Mapping[str, Any]) -> Plan:
    """A cluster job reads the Snakefile again, perhaps days later. It then takes the config that
    the submitting process saved, whatever the config files say by that time."""
    library, variable = ROOT / "config" / "benchmarks", _SAVED.format(len(PLANNED))
    if not workflow.is_main_process and variable in os.environ:
        saved, left_out = json.loads(Path(os.environ[variable]).read_bytes())
        plan = Plan(saved, library)
        plan.left_out |= left_out
    else:
        # Not by `configfile:`, which Snakemake skips in a module that is given a config.
        defaults = [ROOT / "config" / "config.yaml", ROOT / "slurm" / "site.yaml"]
        config: dict[str, Any] = {}
        for each in (*(yaml.safe_load(path.read_bytes()) for path in defaults), given):
            update_config(config, each)
        for setting in workflow.config_settings.config_args:
            # Snakemake reads run=2025_01_31 as a number.
            if setting.startswith("run=") and isinstance(config["run"], int | float):
                config["run"] = setting.removeprefix("run=").strip("\"'")
        plan = Plan(config, library, [*defaults, *workflow.configfiles])
    if workflow.is_main_process:
        plan.check_models()
        plan.warnings += check_splits(plan)
        os.environ[variable] = _save(plan)
    PLANNED.append((workflow, plan))
    return plan


def _save(plan: Plan) -> str:
    config = deepcopy(plan.resolved)
    config["agreement"]["sets"] = [e.model_dump(mode="json") for e in plan.rated_sets.values()]
    for each in config["benchmarks"]:
        if systems := plan.systems.get(each["name"]):
            each["systems"] = systems.model_dump(mode="json")
    text = json.dumps([config, plan.left_out])
    path = Path(".snakemake", "plans", f"{digest(text)}.json").absolute()
    if not path.exists():
        write_text(path, text)
    return str(path)
