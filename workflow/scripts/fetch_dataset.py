from pathlib import Path

from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.data.sources import Dataset
    from stylesteer.fetching.corpora import download_dataset

    started()
    download_dataset(
        Dataset.model_validate_json(snakemake.params.source), Path(snakemake.output[0])
    )
