from pathlib import Path

from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.download import download
    from stylesteer.corpora.sources import File

    started()
    download(File.model_validate_json(snakemake.params.source), Path(snakemake.output[0]))
