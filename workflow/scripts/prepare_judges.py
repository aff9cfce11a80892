from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.pipeline.judges import write_judges
    from stylesteer.pipeline.specs import JudgesSpec

    started()
    write_judges(
        JudgesSpec.model_validate_json(snakemake.params.spec),
        read_snapshots(snakemake.input.models),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
