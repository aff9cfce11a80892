from stylesteer.pipeline.job import job
from stylesteer.pipeline.controls import write_controls
from stylesteer.pipeline.specs import GenerateSpec
from stylesteer.pipeline.splits import Splits

with job(snakemake.log[0]):
    write_controls(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
