from stylesteer.pipeline.job import run

run(snakemake)
