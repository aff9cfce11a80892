# Tables, and a target for each by its name.


def requested_metrics(wildcards):
    """Only of the tables that were asked for, so that one table does not build all the others."""
    named = [name for name in plan.targets if name in workflow.dag_settings.targets]
    return [f"{RUN}/metrics/{name}.parquet" for name in named or plan.targets]


def target_files(name):
    tables = [f"{RUN}/tables/{name}.{suffix}" for suffix in ("csv", "md", "tex")]
    return [*tables, f"{RUN}/metrics.csv", f"{RUN}/config.yaml"]


rule write_table:
    input:
        scores=lambda w: [
            f"{RUN}/scores/{slug(plan.config.models[0])}/{group}/{shard}.parquet"
            for group in plan.groups_of(w.table)
            for shard in plan.shards()
        ],
    output:
        csv=f"{RUN}/tables/{{table}}.csv",
        markdown=f"{RUN}/tables/{{table}}.md",
        latex=f"{RUN}/tables/{{table}}.tex",
        metrics=f"{RUN}/metrics/{{table}}.parquet",
    log:
        f"{RUN}/logs/write_table/{{table}}.log",
    benchmark:
        f"{RUN}/timings/write_table/{{table}}.tsv"
    wildcard_constraints:
        table=one_of(plan.targets),
    localrule: True
    params:
        spec=lambda w: spec.table(plan, w.table),
    script:
        "../scripts/write_table.py"


rule gather_metrics:
    input:
        requested_metrics,
    output:
        f"{RUN}/metrics.csv",
    log:
        f"{RUN}/logs/gather_metrics.log",
    benchmark:
        f"{RUN}/timings/gather_metrics.tsv"
    localrule: True
    script:
        "../scripts/gather_metrics.py"


rule save_config:
    output:
        f"{RUN}/config.yaml",
    log:
        f"{RUN}/logs/save_config.log",
    benchmark:
        f"{RUN}/timings/save_config.tsv"
    localrule: True
    params:
        text=lambda w: spec.resolved_config(plan),
    script:
        "../scripts/save_config.py"


for target in plan.targets:

    rule:
        name:
            target
        input:
            target_files(target),
