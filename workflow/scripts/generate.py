from stylesteer.pipeline.job import job
from stylesteer.pipeline.config import Jobs
from stylesteer.pipeline.generate import write_outputs
from stylesteer.pipeline.snapshots import read_snapshot
from stylesteer.pipeline.specs import GenerateSpec
from stylesteer.pipeline.splits import Splits

with job(snakemake.log[0]):
    write_outputs(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.input.statistics,
        snakemake.input.choices,
        snakemake.input.stores,
        # Not a param, since a new batch size must not re-run anything.
        Jobs.model_validate(snakemake.config["jobs"]),
        snakemake.params.saved,
        snakemake.output[0],
    )
