from stylesteer.pipeline.job import job
from stylesteer.pipeline.snapshots import read_snapshot
from stylesteer.pipeline.specs import TraceSpec
from stylesteer.pipeline.splits import Splits
from stylesteer.pipeline.trace import write_trace

with job(snakemake.log[0]):
    write_trace(
        TraceSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
