from stylesteer.pipeline.job import job
from stylesteer.pipeline.tables import write_metrics

with job(snakemake.log[0]):
    write_metrics(snakemake.input, snakemake.output[0])
