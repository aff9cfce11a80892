from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.pipeline.knn.evaluate import write_perplexity
    from stylesteer.pipeline.knn.specs import UnitsSpec

    started()
    write_perplexity(
        UnitsSpec.model_validate_json(snakemake.params.spec),
        next(map(read_snapshot, snakemake.input.base), None),
        Splits([*snakemake.input.corpora, *snakemake.input.pretraining]),
        snakemake.input.parents,
        snakemake.input.models,
        snakemake.output[0],
    )
