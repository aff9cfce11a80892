from stylesteer.pipeline.job import job
from stylesteer.storage import write_text

with job(snakemake.log[0]):
    write_text(snakemake.output[0], snakemake.params.text)
