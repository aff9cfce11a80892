from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.collect import write_statistics
    from stylesteer.pipeline.snapshots import read_snapshot
    from stylesteer.pipeline.specs import StatisticsSpec
    from stylesteer.pipeline.splits import Splits

    started()
    write_statistics(
        StatisticsSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
