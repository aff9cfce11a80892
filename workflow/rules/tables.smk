# Tables, figures and the report, and a target for each by its name.

FIGURES = [name for name, target in plan.targets.items() if target.figure]
TABLE_FILES = {
    "csv": f"{RUN}/tables/{{table}}.csv",
    "markdown": f"{RUN}/tables/{{table}}.md",
    "latex": f"{RUN}/tables/{{table}}.tex",
    "summary": f"{RUN}/summaries/{{table}}.parquet",
}
FIGURE_FILES = {"png": f"{RUN}/figures/{{table}}.png", "svg": f"{RUN}/figures/{{table}}.svg"}


def target_files(name):
    files = TABLE_FILES | FIGURE_FILES if name in FIGURES else TABLE_FILES
    return [*expand(list(files.values()), table=name), f"{RUN}/metrics.csv", f"{RUN}/config.yaml"]


def scores_of(model, groups):
    return expand(
        f"{RUN}/scores/{model}/{{group}}/{{shard}}.parquet", group=groups, shard=plan.shards()
    )


def evidence(w):
    target, model = plan.targets[w.table], plan.model_of(w.table)
    if target.unavailable:
        return {}
    if target.layout == "knn":
        return knn_evidence(target)
    by_shard = {
        "judges": f"{RUN}/judges/{{shard}}.json",
        "statistics": f"{RUN}/statistics/{model}/{{shard}}.safetensors",
        "choices": f"{RUN}/tuning/{model}/sneuron/{{shard}}.json",
    }
    groups = ["sweep.sneuron"] if "sweep" in target.needs else plan.groups_of(w.table)
    uses_model = groups or {"statistics", "trace"} & set(target.needs)
    return {
        "filters": [f"{RUN}/data/{name}/filters.json" for name in plan.benchmarks],
        "model": [f"{RUN}/models/{model}.json"] if uses_model else [],
        "scores": scores_of(model, groups),
        "measures": [
            f"{RUN}/measures/{w.table}/{each}.parquet" for each in plan.measures_of(w.table)
        ],
        "trace": [f"{RUN}/traces/{model}.json"] if "trace" in target.needs else [],
        **{
            kind: expand(by_shard[kind], shard=plan.shards())
            for kind in by_shard
            if kind in target.needs
        },
    }


def requested_summaries(wildcards):
    """Only of the tables that were asked for, so that one table does not build all the others."""
    asked = [str(target) for target in workflow.dag_settings.targets]
    named = [name for name in plan.targets if name in asked]
    everything = not named or {"all", "report"} & set(asked)
    return expand(TABLE_FILES["summary"], table=plan.default_targets if everything else named)


rule write_table:
    input:
        unpack(evidence),
    output:
        **TABLE_FILES,
    log:
        f"{RUN}/logs/write_table/{{table}}.log",
    benchmark:
        f"{RUN}/timings/write_table/{{table}}.tsv"
    wildcard_constraints:
        table=one_of({*plan.targets} - {*FIGURES}),
    localrule: True
    params:
        spec=lambda w: spec.table(plan, w.table),
    script:
        "../scripts/write_table.py"


use rule write_table as write_figure with:
    output:
        **TABLE_FILES,
        **FIGURE_FILES,
    wildcard_constraints:
        table=one_of(FIGURES),


rule write_report:
    input:
        summaries=expand(TABLE_FILES["summary"], table=plan.default_targets),
        figures=expand(
            FIGURE_FILES["png"], table=[name for name in FIGURES if name in plan.default_targets]
        ),
        scores=scores_of(slug(plan.config.models[0]), plan.groups_shown),
    output:
        f"{RUN}/report.html",
    log:
        f"{RUN}/logs/write_report.log",
    benchmark:
        f"{RUN}/timings/write_report.tsv"
    localrule: True
    params:
        spec=lambda w: spec.report(plan),
    script:
        "../scripts/write_report.py"


rule gather_metrics:
    input:
        requested_summaries,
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


rule report:
    input:
        f"{RUN}/report.html",
        f"{RUN}/metrics.csv",
        f"{RUN}/config.yaml",


for target in plan.targets:

    rule:
        name:
            target
        input:
            target_files(target),
