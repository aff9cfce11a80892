from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.pipeline.preflight.model import try_model
    from stylesteer.pipeline.specs import GenerateSpec

    started()
    try_model(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
