from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.pipeline.measure import write_measure
    from stylesteer.pipeline.specs import MeasureSpec

    started()
    write_measure(
        MeasureSpec.model_validate_json(snakemake.params.spec),
        read_snapshots(snakemake.input.models),
        snakemake.input.outputs,
        snakemake.output[0],
    )
