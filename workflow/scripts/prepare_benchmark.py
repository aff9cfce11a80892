from stylesteer.pipeline.job import job
from stylesteer.pipeline.specs import PrepareSpec
from stylesteer.pipeline.splits import write_splits

with job(snakemake.log[0]):
    write_splits(
        PrepareSpec.model_validate_json(snakemake.params.spec),
        snakemake.params.data_dir,
        snakemake.params.download_dir,
        **snakemake.output,
    )
