from stylesteer.pipeline.job import job
from stylesteer.pipeline.collect import write_statistics
from stylesteer.pipeline.snapshots import read_snapshot
from stylesteer.pipeline.specs import StatisticsSpec
from stylesteer.pipeline.splits import Splits

with job(snakemake.log[0]):
    write_statistics(
        StatisticsSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
