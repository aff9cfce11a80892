from stylesteer.pipeline.job import job
from stylesteer.pipeline.snapshots import pin

with job(snakemake.log[0]):
    pin(snakemake.params.name, snakemake.output[0])
