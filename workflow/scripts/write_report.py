from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.report import write_report
    from stylesteer.pipeline.specs import ReportSpec

    started()
    write_report(
        ReportSpec.model_validate_json(snakemake.params.spec),
        snakemake.input.summaries,
        snakemake.input.figures,
        snakemake.input.scores,
        snakemake.output[0],
    )
