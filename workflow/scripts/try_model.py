from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.preflight.model import try_model
    from stylesteer.pipeline.snapshots import read_snapshot
    from stylesteer.pipeline.specs import GenerateSpec
    from stylesteer.pipeline.splits import Splits

    started()
    try_model(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
