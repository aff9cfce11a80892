# Tables, figures and the report, and a target for each by its name.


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
    conda:
        ENVIRONMENT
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
    conda:
        ENVIRONMENT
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
    conda:
        ENVIRONMENT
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
    conda:
        ENVIRONMENT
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
