# stylesteer's workflow. config/README.md explains its settings and docs/ its targets.

import sys

from snakemake.utils import min_version

min_version("9.27")

# A checkout runs its own library, whichever one is installed. Jobs inherit this path.
sys.path.insert(0, f"{workflow.basedir}/src")


# The quick preset. `--configfile` and `--config` go on top of it.
configfile: f"{workflow.basedir}/config/config.yaml"
configfile: f"{workflow.basedir}/slurm/site.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/steering.smk"
include: "workflow/rules/generation.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/others.smk"
include: "workflow/rules/knn.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/preflight.smk"


rule all:
    default_target: True
    input:
        f"{RUN}/report.html",
        [target_files(name) for name in plan.default_targets],


include: "workflow/rules/targets.smk"
