from pathlib import Path

from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.download import download_dataset
    from stylesteer.corpora.sources import Dataset

    started()
    download_dataset(
        Dataset.model_validate_json(snakemake.params.source), Path(snakemake.output[0])
    )
