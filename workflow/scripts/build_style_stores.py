from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.pipeline.specs import StyleStoresSpec
    from stylesteer.pipeline.style_stores import write_style_stores

    started()
    write_style_stores(
        StyleStoresSpec.model_validate_json(snakemake.params.spec),
        read_snapshot(snakemake.input.model),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
