from pathlib import Path

from stylesteer.pipeline.job import job
from stylesteer.pipeline.tables import write_metrics

with job(snakemake.log[0]):
    write_metrics(Path(snakemake.input[0]).parent, snakemake.output[0])
