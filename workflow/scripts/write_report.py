from stylesteer.pipeline.job import job
from stylesteer.pipeline.report import write_report
from stylesteer.pipeline.specs import ReportSpec

with job(snakemake.log[0]):
    write_report(
        ReportSpec.model_validate_json(snakemake.params.spec),
        snakemake.input.summaries,
        snakemake.input.figures,
        snakemake.input.scores,
        snakemake.output[0],
    )
