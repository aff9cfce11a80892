"""Download one file of a corpus, or the needed columns of a Hub dataset."""

from stylesteer.pipeline.job import job

with job(snakemake):
    from pathlib import Path

    from stylesteer.base.settings import parse
    from stylesteer.corpora.download import download, download_dataset
    from stylesteer.corpora.sources import Dataset, File

    source = parse(File | Dataset, snakemake.params.source, "source")
    (download if isinstance(source, File) else download_dataset)(source, Path(snakemake.output[0]))
