from stylesteer.pipeline.job import job
from stylesteer.pipeline.knn.prepare import write_vocabulary

with job(snakemake.log[0]):
    write_vocabulary(snakemake.input, snakemake.output[0])
