from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.pipeline.knn.generate import write_continuations
    from stylesteer.pipeline.knn.specs import UnitsSpec

    started()
    write_continuations(
        UnitsSpec.model_validate_json(snakemake.params.spec),
        next(map(read_snapshot, snakemake.input.base), None),
        Splits(snakemake.input.corpora),
        snakemake.input.models,
        snakemake.input.stores,
        snakemake.output[0],
    )
