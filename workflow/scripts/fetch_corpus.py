from pathlib import Path

from stylesteer.pipeline.job import job
from stylesteer.data.files import download
from stylesteer.data.sources import File

with job(snakemake.log[0]):
    download(File.model_validate_json(snakemake.params.file), Path(snakemake.output[0]))
