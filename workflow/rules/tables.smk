# Tables, figures and the report.


rule write_table:
    input:
        unpack(table_inputs),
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
        call=lambda w: calls.table(plan, w.table),
    script:
        "../scripts/job.py"


use rule write_table as write_figure with:
    output:
        **TABLE_FILES,
        **FIGURE_FILES,
    wildcard_constraints:
        table=one_of(FIGURES),
    localrule: True


rule write_report:
    input:
        summaries=summaries,
        figures=lambda w: expand(
            FIGURE_FILES["png"], table=[e for e in FIGURES if e in requested()]
        ),
        scores=lambda w: scores_of([slug(plan.config.models[0])], plan.groups_shown(requested())),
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
        call=lambda w: calls.report(plan),
    script:
        "../scripts/job.py"


rule gather_metrics:
    input:
        summaries=summaries,
    output:
        f"{RUN}/metrics.csv",
    log:
        f"{RUN}/logs/gather_metrics.log",
    benchmark:
        f"{RUN}/timings/gather_metrics.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=lambda w: call("tables.write_metrics"),
    script:
        "../scripts/job.py"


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
        call=lambda w: call("config.save_config", text=calls.resolved_config(plan)),
    script:
        "../scripts/job.py"
