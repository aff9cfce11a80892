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
        table=lambda w: plain(settings.table(plan, w.table)),
        version=version("tables"),
    script:
        "../scripts/write_table.py"


rule write_figure:
    input:
        unpack(table_inputs),
    output:
        **TABLE_FILES,
        **FIGURE_FILES,
    log:
        f"{RUN}/logs/write_table/{{table}}.log",
    benchmark:
        f"{RUN}/timings/write_table/{{table}}.tsv"
    wildcard_constraints:
        table=one_of(FIGURES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        table=lambda w: plain(settings.table(plan, w.table)),
        version=version("tables"),
    script:
        "../scripts/write_figure.py"


rule write_report:
    input:
        summaries=summaries,
        figures=lambda w: expand(
            FIGURE_FILES["png"], table=[e for e in FIGURES if e in requested()]
        ),
        scores=lambda w: scores_of([slug(plan.config.models[0])], plan.groups_shown(requested())),
        provenance=f"{RUN}/provenance.yaml",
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
        offensive=plan.offensive,
        methods={"own": [*plan.config.methods]},
        seed=plan.config.seed,
        version=version("tables"),
    script:
        "../scripts/write_report.py"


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
        version=version("tables"),
    script:
        "../scripts/gather_metrics.py"


rule write_provenance:
    input:
        summaries=summaries,
    output:
        f"{RUN}/provenance.yaml",
    log:
        f"{RUN}/logs/write_provenance.log",
    benchmark:
        f"{RUN}/timings/write_provenance.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        version=version("tables"),
    script:
        "../scripts/write_provenance.py"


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
        config=config,
    script:
        "../scripts/save_config.py"
