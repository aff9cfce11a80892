from pathlib import Path

from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.data.sources import File
    from stylesteer.fetching.corpora import download

    started()
    download(File.model_validate_json(snakemake.params.source), Path(snakemake.output[0]))
